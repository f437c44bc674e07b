"""Split text into words, with contractions spelt out and numbers read."""

import re
from enum import Enum, auto
from functools import cache

from core.text.emoji import emoji_name
from core.text.numbers import NUMBER_WORDS, SCALES, spelt_number
from core.text.words import trigger_words


class Shape(Enum):
    WORD = auto()
    NUMBER = auto()
    SIGNED = auto()  # +1, -1
    ORDINAL = auto()  # 12th
    FIGURES = auto()  # 9:30, 3/4, 2026-03-02, 1.2.3
    MENTION = auto()
    EMOJI = auto()
    URL = auto()
    MARK = auto()


# Looking a member up on its enum is slow, and these are needed for every token.
_WORD, _NUMBER, _MARK, _EMOJI = Shape.WORD, Shape.NUMBER, Shape.MARK, Shape.EMOJI


class Token:
    __slots__ = ("capital", "end", "is_wordlike", "number", "quoted", "shape", "start", "word")

    def __init__(self, word: str, shape: Shape, start: int, end: int, number: float | None = None) -> None:
        self.word = word  # in lower case; a mention's is without its "@", an emoji's is ":name:"
        self.shape = shape
        self.start = start
        self.end = end
        self.number = number
        self.capital = False
        self.quoted = False
        self.is_wordlike = shape is not _MARK and shape is not _EMOJI


_TOKEN = re.compile(
    r"""(?=\S)(?:(?P<plain>[a-z]+(?=[ ,.?!]|\Z))
      | (?P<url>https?://[^\s<>)\]]+)
      | (?P<tagged>@-?(?:['’]?e?d|mention(?:ed)?)\b)
      | (?P<mention>(?<!\w)@\w+(?:[.-]\w+)*)
      | (?P<word>(?:[^\W\d]|\#(?=\w))\w*(?:(?:['’&-]|\#(?=\d)|(?<=\d)\.(?=\d))\w+)*)
      | (?P<emoji>(?<!\w):(?:[a-z][\w+-]*|[+-]1|100):(?::skin-tone-\d:)? | \d\ufe0f?\u20e3
          | [\u2300-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]*)
      | (?P<signed>(?<![\w%)])[+−-]\d{1,9}(?![\w]|[.,:]\d)(?!['’]\w) | (?<!\w)[+-]1['’]?(?:s|e?d)\b)
      | (?P<figures>\d{4}-\d\d-\d\d | \d{1,2}:\d\d(?::\d\d)? | \d{1,2}/\d{1,2}(?:/\d{2,4})?\b
          | \d+(?:\.(?:\d+|x)){2,} | \d+x\d+s?\b)
      | (?P<ordinal>\d{1,2}(?:st|nd|rd|th)\b)
      | (?P<number>\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?(?!\d) | \d{1,15}(?:\.\d{1,9})?)
      | (?P<mark>--+|\.\.+|->|=>|[^\s*_`\ufe0f\u200d]))""",
    re.VERBOSE,
)
_SHAPES = {"url": Shape.URL, "figures": Shape.FIGURES, "mark": Shape.MARK}
_MARKS = {"–": "-", "—": "--", "…": "...", "’": "'", "‘": "'", "“": '"', "”": '"', "→": "->", "×": "x"}
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "'d", "'s": "'s"}
_JOINED = {("no", "one"): "nobody", ("plus", "ones"): "plus-ones"}
_NEGATED = "is are was were do does did has have had would could should"
_RESPELT = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATED.split()},
    **{f"{word}s": (word, "'s") for word in ("that", "there", "what", "who", "she", "he", "nobody")},
    "can't": ("can", "not"), "cant": ("can", "not"), "cannot": ("can", "not"), "won't": ("will", "not"),
    "wont": ("will", "not"), "ain't": ("is", "not"), "aint": ("is", "not"), "im": ("i", "am"), "ive": ("i", "have"),
    "id": ("i", "'d"), "shed": ("she", "'d"), "theyre": ("they", "are"), "youre": ("you", "are"),
    "tmrw": ("tomorrow",), "ppl": ("people",), "let's": ("lets",),
    "gonna": ("going", "to"), "u": ("you",), "noone": ("nobody",), "no-one": ("nobody",), "favor": ("favour",),
    "pls": ("please",), "plz": ("please",), "&": ("and",), "versus": ("vs",), "till": ("until",), "til": ("until",),
    "stand-up": ("standup",), "re-vote": ("revote",), "run-off": ("runoff",), "mtg": ("meeting",),
    "everybody": ("everyone",), "anybody": ("anyone",), "somebody": ("someone",), "okay": ("ok",),
    "cc'd": ("cced",), "ok'd": ("okayed",), "dm'd": ("dmed",), "at-mentioned": ("tagged",), "check-in": ("checkin",),
}  # fmt: skip
_SPECIAL = frozenset({*_RESPELT, *NUMBER_WORDS, *(second for _, second in _JOINED)})
_SOURCES = {
    **_RESPELT, **{clitic[-2:]: (word,) for clitic, word in _CLITICS.items()}, "no": ("nobody",), "×": ("x",),
    **dict.fromkeys(["d", "ed", "mention", "mentioned"], ("tag", "tagged")),
}  # fmt: skip


@cache
def written_as(words: frozenset[str]) -> frozenset[str]:
    """`trigger_words` of which a text has one if it has any of these tokens. Empty where one of them may leave none."""
    spellings = words.union(raw for raw, parts in _SOURCES.items() if not words.isdisjoint(parts))
    if any(raw[0] == ":" or not trigger_words(raw) for raw in spellings):
        return frozenset()
    return frozenset(trigger_words(raw)[-1] + ending for raw in spellings for ending in ("", "n"))


def tokenise(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    tokens: list[Token] = []
    has_numbers = False
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        raw, kind, (start, end) = match[0], match.lastgroup, match.span()
        if kind == "plain" and raw not in _SPECIAL:
            tokens.append(Token(raw, _WORD, start, end))
            continue
        if kind in ("plain", "word"):
            _add_word(tokens, raw, start, end)
        else:
            tokens.append(_other_token(raw, kind or "", start, end))
        has_numbers = has_numbers or kind == "number" or raw.lower().partition("-")[0] in NUMBER_WORDS
    return _with_numbers_joined(tokens, text) if has_numbers else tokens


def _add_word(tokens: list[Token], raw: str, start: int, end: int) -> None:
    word = raw.lower().replace("’", "'")
    parts = _RESPELT.get(word) or (_without_clitic(word) if "'" in word else (word,))
    if tokens and (joined := _JOINED.get((tokens[-1].word, parts[0]))):
        tokens[-1].word, tokens[-1].end = joined, end
        tokens.extend(Token(part, _WORD, start, end) for part in parts[1:])
        return
    for part in parts:
        tokens.append(Token(part, _WORD, start, end))
    tokens[-len(parts)].capital = not raw.islower() and raw.lower() != raw


def _without_clitic(word: str) -> tuple[str, ...]:
    for clitic, spelt in _CLITICS.items():
        if word.endswith(clitic) and len(word) > len(clitic):
            host = word[: -len(clitic)]
            return (*_RESPELT.get(host, (host,)), spelt)
    return (word,)


def _other_token(raw: str, kind: str, start: int, end: int) -> Token:
    if kind == "number":
        return Token(raw, Shape.NUMBER, start, end, float(raw.replace(",", "")))
    if kind == "ordinal":
        return Token(raw, Shape.ORDINAL, start, end, float(raw[:-2]))
    if kind == "signed":
        word = raw.replace("−", "-")
        if word[-1].isdigit():
            return Token(word, Shape.SIGNED, start, end, float(word))
        return Token(word[:2] + ("s" if word[-1] == "s" else "ed"), Shape.WORD, start, end)
    if kind == "mention":
        return Token(raw[1:].lower(), Shape.MENTION, start, end)
    if kind == "emoji":
        return Token(f":{emoji_name(raw)}:", Shape.EMOJI, start, end)
    if kind == "tagged":
        return Token("tagged" if raw.endswith("d") else "tag", Shape.WORD, start, end)
    if raw == "&":
        return Token("and", Shape.WORD, start, end)
    return Token(_MARKS.get(raw, raw), _SHAPES[kind], start, end)


def _with_numbers_joined(tokens: list[Token], text: str) -> list[Token]:
    """Make one token of "forty-five", "3.2 million" and "40k"."""
    words = [token.word for token in tokens]
    joined: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.shape is _WORD and token.word.partition("-")[0] in NUMBER_WORDS:
            number, length = spelt_number(words, position - 1)
            if length:
                position += length - 1
                token.shape, token.number, token.end = Shape.NUMBER, number, tokens[position - 1].end
        elif token.shape is _NUMBER and token.number and position < len(tokens) and words[position] in SCALES:
            scale = tokens[position]
            # A small "m" is as likely to be minutes.
            if scale.word != "m" or scale.capital or text[token.start - 1 : token.start] in ("$", "€", "£"):
                token.number, token.end = round(token.number * SCALES[scale.word], 6), scale.end
                token.word += scale.word
                position += 1
        joined.append(token)
    return joined
