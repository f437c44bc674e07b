"""The little that code knows of languages other than English: enough to notice them, and to check a model's reading."""

import re
import unicodedata

from core.text.numbers import NUMBER_WORDS
from core.text.phrases import words_in

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = words_in(
    "the and is are was were to of in it that this for with you i we not have has be on at but what can if my or"
)
# Common words of languages that can go a whole sentence without an accent, none of them common in English chat.
_FOREIGN = words_in("""
    el los las una que por para pero yo nadie nunca hay dijo fue voto votos votamos prefiero tambien estuvo mejor
    le les une des est pas pour je nous avec dans sur aussi moi oui mais voix ont qui jamais
    der das und ist nicht ich wir auch ein eine mit oder bin habe haben nein nie stimme stimmen gesagt dagegen
    il che della sono anche io voti hanno detto uma nao eu foi pelo pela sim disse
    het een niet ik voor wij zijn ook stem stemmen och att inte jag ikke jeg
    yang dan tidak saya untuk pilih suara kami bir ve icin evet jest tak ang mga hindi hai nahi
""")
_VOTE_ROOTS = words_in("""
    vot ballot poll stimm voix stem głos hlas glas röst ään szavaz suara phiếu oy голос ψηφ ψήφ
    票 표 صوت أصوات קול הצבע رای رأی वोट मत ভোট โหวต คะแนน
""")
_COUNTING = """
    cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce
    zéro un deux trois quatre cinq six sept huit neuf dix onze douze
    null eine zwei drei vier fünf sechs sieben acht neun zehn elf zwölf
    zero um dois três quatro cinco seis sete oito nove dez onze doze
    zero una due tre quattro cinque sei sette otto nove dieci undici dodici
    nul een twee drie vier vijf zes zeven acht negen tien elf twaalf
    ноль один два три четыре пять шесть семь восемь девять десять
"""
_NUMBERS = {word: value for line in _COUNTING.splitlines() for value, word in enumerate(line.split())} | NUMBER_WORDS


def is_foreign(text: str) -> bool:
    """Whether there is some sign that a text is not in English. A few plain words may show none."""
    words = _WORD.findall(text[:600].lower())
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    return foreign > sum(word in _ENGLISH for word in words)


def speaks_of_voting(text: str) -> bool:
    words = _WORD.findall(lowered := text.lower())
    return any(
        any(word.startswith(root) for word in words) if len(root) < 4 and root.isascii() else root in lowered
        for root in _VOTE_ROOTS
    )


def numbers_in(text: str) -> set[int]:
    """In digits of any script, in Chinese numerals up to ten, and in the words of some languages."""
    numbers = {int(digits) for digits in re.findall(r"(?<!\d)\d{1,6}(?!\d)", text)}
    numbers.update(_NUMBERS[word] for word in _WORD.findall(text.lower()) if word in _NUMBERS)
    numerals = re.findall("[零一二三四五六七八九十两兩百]+", text)
    return numbers | {int(unicodedata.numeric(numeral, 2)) for numeral in numerals if len(numeral) == 1}


def occurs(part: str, text: str) -> bool:
    """Whatever the case, and not as a piece of a longer Latin word or number."""
    pattern = rf"(?<![a-z0-9]){re.escape(part.strip().casefold())}(?![a-z0-9])"
    return bool(part.strip()) and re.search(pattern, text.casefold()) is not None
