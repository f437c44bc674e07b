"""The options that a call lists: after emoji, letters, numbers or bullets, or joined by "or"."""

import re
from functools import lru_cache
from itertools import pairwise

from core.text.emoji import NUMBERS
from core.text.mood import AUXILIARIES, WH_WORDS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import PREPOSITIONS, is_content
from core.text.tokens import Shape

_MOST_OPTIONS = 26
_LONGEST_LABEL = 60
_MARKER = re.compile(
    r"(?<![\w.$:#-])(?:option\s+([a-z]|\d\d?)\b\**\s*(?:[:.)=(–—-]|is\b)"
    r"|\(?([a-z]|\d\d?)(?:\)|\s*=|[.:](?=\s)|(?<=(?-i:[A-H])) (?:[(–—-]|for )))\**\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+(.+)", re.MULTILINE)
_LABEL_END = re.compile(r"\n|[.?!;](?:\s|$)|\s[-–—(]|\)|`\d")
_TRIM = re.compile(r"^(?:[\s*_`=:,–—-]|for\b|or\b|if\b|means\b)+|(?:[\s*_`,;/|=:(]|\b(?:or|and|vs)\b)+$", re.IGNORECASE)
_COUNT = re.compile(r"`(\d{1,6})`|[(\[](\d{1,6})(?: votes?)?[)\]]|\b(\d{1,6}) votes?\b")
_LISTING = Phrases("options|candidates|choices|nominees|shortlist are|is|:, between")
_ASKING = words_in(
    "we i you it they is are vote votes voting say reply answer pick choose use prefer want go get order have either "
    "please try rather"
)
_OF_THE_CALL = words_in("vote votes voting poll please now go all everyone team folks options this one question thing")
_AFTER_A_LIST = words_in("for by before please pls as this today tonight tomorrow")


def _label(text: str) -> str:
    return _TRIM.sub("", _LABEL_END.split(_TRIM.sub("", text[: 4 * _LONGEST_LABEL]))[0])[:_LONGEST_LABEL]


@lru_cache(maxsize=256)
def marked_options(text: str) -> tuple[tuple[str, str], ...]:
    """Markers that run A, B, C or 1, 2, 3, each with its label."""
    marks = [(found, (found[1] or found[2]).lower()) for found in _MARKER.finditer(text)]
    for sequence in ("abcdefghijklmnopqrstuvwxyz", [str(number + 1) for number in range(_MOST_OPTIONS)]):
        run: list[re.Match[str]] = []
        for found, marker in marks:
            if len(run) < _MOST_OPTIONS and marker == sequence[len(run)]:
                run.append(found)
        ends = [*(found.start() for found in run[1:]), len(text)]
        labels = [_label(text[found.end() : end]) for found, end in zip(run, ends, strict=False)]
        if len(labels) > 1 and all(labels):
            return tuple(zip(sequence, labels, strict=False))
    return ()


def bulleted_options(text: str) -> list[str]:
    return [label for line in _BULLET.findall(text)[:_MOST_OPTIONS] if (label := _label(line))]


def emoji_options(text: str) -> list[tuple[str, str, int | None]]:
    """Each emoji's name, with its label and the count that a poll bot shows beside it."""
    tokens = (token for sentence in sentences_of(text) for token in sentence.tokens)
    marks = [token for token in tokens if token.shape is Shape.EMOJI][: _MOST_OPTIONS + 1]
    if len(marks) > 2 and marks[1].word.strip(":") in ("one", "a"):
        del marks[0]
    if len(marks) < 2:
        return []
    after = [text[mark.end : following.start] for mark, following in pairwise(marks)] + [text[marks[-1].end :]]
    if not _label(after[-1].split("\n")[0]):
        after = [re.split(r"[:?,\n]", text[: marks[0].start])[-1], *after[:-1]]
    found = []
    for mark, words in zip(marks, after, strict=True):
        count = _COUNT.search(words.split("\n")[0])
        label = _label(words[: count.start()] if count else words).split(",")[0]
        if label:
            found.append((mark.word.strip(":"), label, int(count[count.lastindex or 0]) if count else None))
    return found if len({name for name, _, _ in found}) == len(found) > 1 else []


def is_numbered(names: list[str]) -> bool:
    return len(names) > 1 and names in (list(NUMBERS[1 : len(names) + 1]), list("abcdefghij"[: len(names)]))


def alternatives(sentence: Sentence) -> list[str]:
    """ "MIT, Apache or MPL", "Redis vs Postgres", "the candidates are Will and Yasmin"."""
    words = sentence.words
    if listing := _LISTING.find(words):
        return _listed(sentence, listing[1])
    units = sentence.clauses
    position = next((at for at, unit in enumerate(units) if {"or", "vs"} & set(unit.words)), None)
    if position is None:
        # "Vote: Oslo, Rome, Bern" and "vote: oslo / rome"
        start = next((at + 1 for at, word in enumerate(words) if word in (":", "-")), 0)
        if "/" in words[start:] and "," in words[start : words.index("/", start)]:  # a comma only leads up to these
            start = words.index(",", start) + 1
        labels = _listed(sentence, start)
        is_list = ((start and len(labels) > 2) or "/" in words[start:]) and all(each.count(" ") < 3 for each in labels)
        return labels if is_list else []
    unit = units[position]
    edges = [at for at, word in enumerate(unit.words) if word in ("or", "vs")]
    parts = [unit.part(start + 1, end) for start, end in pairwise([-1, *edges, len(unit.words)])]
    parts = [part for part in parts if part.words]
    is_series = unit.words[0] == "or" and position > 0
    # The list goes back over commas for as long as its items are whole clauses of much the same length.
    for earlier in reversed(units[:position]) if parts else ():
        is_whole = len(parts) == 1 or _first_item(parts[0], parts[-1]) == _item(parts[0])
        if (
            words[earlier.offset + len(earlier.words)] != ","
            or not is_whole
            or not (is_series or _is_item(earlier, parts[-1]))
        ):
            break
        parts.insert(0, earlier)
        is_series = is_series and len(parts) < 3
    labels = [_first_item(parts[0], parts[-1]), *map(_item, parts[1:])] if len(parts) > 1 else []
    return labels if all(labels) and len(set(labels)) == len(labels) else []


def _listed(sentence: Sentence, first: int) -> list[str]:
    edges = [at for at, word in enumerate(sentence.words) if at >= first and word in (",", "and", "or", "/")]
    parts = (sentence.part(start + 1, end) for start, end in pairwise([first - 1, *edges, len(sentence.words)]))
    labels = [_item(part) for part in parts if part.word(0) != "who" and not _OF_THE_CALL.issuperset(part.words)]
    return labels if len(labels) > 1 and all(labels) else []


def _is_item(clause: Clause, last: Clause) -> bool:
    """In "lunch, ramen or tacos?" the first word is the subject. It does no harm as an option that nobody chooses."""
    is_alike = (
        clause.tokens[-1].capital == last.tokens[-1].capital or clause.tokens[-1].capital == last.tokens[0].capital
    )
    is_short = len(clause.words) <= (3 if len(last.words) > 1 else 2) or clause.tokens[-1].capital
    return is_alike and is_short and _OF_THE_CALL.isdisjoint(clause.words) and is_content(clause.tokens[-1])


def _item(clause: Clause) -> str:
    end = next((at for at, word in enumerate(clause.words) if at and word in _AFTER_A_LIST), len(clause.words))
    start = 0
    while start < end - 1 and (clause.words[start] in _ASKING | AUXILIARIES or clause.words[start] == "the"):
        start += 1
    return clause.text(start, end)[:_LONGEST_LABEL] if end - start <= 8 else ""


def _first_item(clause: Clause, last: Clause) -> str:
    """The end of the words before the first "or", without the question that leads up to it."""
    start, is_name = len(clause.words) - 1, clause.tokens[-1].capital and any(token.capital for token in last.tokens)
    is_short = len(_item(last).split()) <= 2
    while start > 0 and len(clause.words) - start < 8:
        before = clause.tokens[start - 1]
        is_stop = before.word in _ASKING | AUXILIARIES | WH_WORDS or (is_short and before.word in PREPOSITIONS)
        if (
            is_stop
            or (is_name and is_short and not before.capital)
            or not (before.is_wordlike or before.word in "$£€/")
        ):
            break
        start -= 1
    return _item(clause.part(start))
