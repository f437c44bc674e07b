"""Cut a message into sentences and clauses, leaving out what is not the sender's own prose."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from core.text.phrases import words_in
from core.text.tokens import Shape, Token, tokenise
from core.text.words import trigger_words

# A longer one is cut into pieces, so that reading takes time in proportion to length. No piece is surely understood.
_LONGEST_SENTENCE = 1000
_MARK = Shape.MARK

_NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z) | `[^`\n]+` | ~~[^~\n]+~~ | ^[ \t]*>>>.* | ^[ \t]*>[^\n]*",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_NAME_IN_CODE = re.compile(r"`[^`\s@]+`")
# These two begin with a set of characters, which the engine skips to.
_QUOTED = re.compile(
    r"""["“'‘] (?: (?<=["“]) [^"“”\n]{1,400}["”] | (?<=['‘])(?<!\w.) (?:[^'‘’\n]|['’](?=\w)){1,400}['’](?!\w) )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[!?.\n](?:(?<=\n)|(?<!\.\.)[\"”')*_]{0,3}(?=\s))")
_ABBREVIATION = re.compile(r"\b(?:vs|e\.g|i\.e|etc|approx|mrs?|dr|jan|feb|aug|sept?|oct|nov|dec)\Z", re.IGNORECASE)

_BREAKS = words_in(", ; : ( ) -- ... | -> =>")
CONJUNCTIONS = words_in("so but because since though although which while whereas tho cuz bc otherwise")
_SUBJECTS = words_in("i we he she they it nobody everyone that there you")
# Before "that", these introduce something which the speaker asserts.
_INTRODUCING = words_in("note noting shame pity reminder reminded remember forget notice noticed glad sad")
_MAY_BREAK = _BREAKS | CONJUNCTIONS | words_in("- and i we that")
_NOT_A_BREAK = {("so", "far"), ("or", "so"), ("think", "so"), ("anything", "but"), ("everyone", "but")}


class Sentence:
    def __init__(self, source: str, start: int, end: int, quotations: list[tuple[int, int]], is_cut: bool) -> None:
        self.is_cut = is_cut  # whether it is only a piece of a very long sentence
        self.source = source  # the whole message, with what is not prose blanked
        self.start = start
        self.end = end
        self.text = source[start:end]
        self.trigger_words = trigger_words(self.text)
        self._quotations = quotations
        self._clause_spans: list[tuple[int, int]] = []

    @cached_property
    def tokens(self) -> list[Token]:
        tokens = tokenise(self.source, self.start, self.end)
        for start, end in self._quotations:
            for token in tokens:
                token.quoted |= start <= token.start < end
        return [token for token in tokens if token.word != '"' and not (token.word == "'" and token.quoted)]

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @property
    def clauses(self) -> list["Clause"]:
        """The stretches between punctuation and conjunctions. A conjunction begins its clause."""
        # They are not kept: each points back here, and a long run would fill up with such cycles.
        if not self._clause_spans:
            words, start = self.words, 0
            for edge in [at for at, word in enumerate(words) if word in _MAY_BREAK and at and self._breaks_at(at)]:
                self._clause_spans.append(self._trimmed(start, edge))
                start = edge + (words[edge] == "that")
            self._clause_spans.append(self._trimmed(start, len(words)))
        return [Clause(self, start, end) for start, end in self._clause_spans if start < end]

    def part(self, start: int, end: int) -> "Clause":
        """Some of the tokens, without the punctuation at either end."""
        return Clause(self, *self._trimmed(start, end))

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        tokens = self.tokens
        while start < end and tokens[start].shape is _MARK and tokens[start].word not in "$€£~":
            start += 1
        while start < end and tokens[end - 1].shape is _MARK and tokens[end - 1].word != "%":
            end -= 1
        return start, end

    def _breaks_at(self, position: int) -> bool:
        words, token = self.words, self.tokens[position]
        following = words[position + 1] if position + 1 < len(words) else ""
        if token.word == "-":
            return self.source[token.start - 1] == " " and self.source[token.end : token.end + 1] == " "
        if token.word == "and":
            return following in _SUBJECTS and not (following == "i" and position <= 2)
        if token.word in ("i", "we") and following in ("have", "will", "am", "'d") and position > 3:
            # "Since Redis won I'll start on it" has no comma at its seam.
            return words[0] in ("since", "as", "now") or "since" in words[position - 8 : position]
        if token.word == "that":
            is_introduced = not _INTRODUCING.isdisjoint(words[max(0, position - 4) : position])
            return is_introduced and following not in ("", ",", "on")
        if token.word in CONJUNCTIONS:
            return {(token.word, following), (words[position - 1], token.word)}.isdisjoint(_NOT_A_BREAK)
        return token.word in _BREAKS


class Clause:
    """A run of a sentence's tokens. Positions given to and by a clause count from its own start."""

    __slots__ = ("offset", "sentence", "tokens", "words")

    def __init__(self, sentence: Sentence, start: int, end: int) -> None:
        self.sentence = sentence
        self.offset = start
        self.tokens = sentence.tokens[start:end]
        self.words = sentence.words[start:end]

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def part(self, start: int, end: int | None = None) -> "Clause":
        end = len(self.words) if end is None else min(end, len(self.words))
        return self.sentence.part(self.offset + min(start, end), self.offset + end)

    def span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        tokens = self.tokens[start:end] or self.tokens
        return (tokens[0].start, tokens[-1].end) if tokens else (self.sentence.start, self.sentence.start)

    def text(self, start: int = 0, end: int | None = None) -> str:
        return self.sentence.source[slice(*self.span(start, end))]

    @property
    def before(self) -> list[str]:
        """The sentence's words up to this clause."""
        return self.sentence.words[: self.offset]

    @property
    def after(self) -> list[str]:
        return self.sentence.words[self.offset + len(self.words) :]


def _blanked(match: re.Match[str]) -> str:
    """One word in backticks is a name, such as an option's, and is kept."""
    return match.group() if _NAME_IN_CODE.fullmatch(match.group()) else " " * len(match.group())


@lru_cache(maxsize=256)
def sentences_of(text: str) -> tuple[Sentence, ...]:
    """Cheap: a sentence is tokenised only when its tokens are asked for."""
    source = _NOT_PROSE.sub(_blanked, text) if "`" in text or ">" in text or "~~" in text else text
    quotations = [match.span() for match in _QUOTED.finditer(source)]

    def quotations_in(start: int, end: int) -> list[tuple[int, int]]:
        near = quotations[max(0, bisect_left(quotations, (start,)) - 1) : bisect_left(quotations, (end,))]
        return [span for span in near if span[1] > start]

    edges = [0]
    for match in _SENTENCE_END.finditer(source):
        is_short_form = match.group() == "." and _ABBREVIATION.search(source[max(0, match.start() - 7) : match.start()])
        if not is_short_form and not (quotations and quotations_in(match.end(), match.end())):
            edges.append(match.end())
    if len(edges) == 1 and len(source) <= _LONGEST_SENTENCE:
        return (Sentence(source, 0, len(source), quotations, False),) if source.strip() else ()
    return tuple(
        Sentence(source, start, end, quotations_in(start, end) if quotations else [], (start, end) != whole)
        for whole in pairwise([*edges, len(source)])
        for start, end in _pieces(source, *whole)
        if source[start:end].strip()
    )


def _pieces(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _LONGEST_SENTENCE:
        limit = start + _LONGEST_SENTENCE
        cut = next((at for mark in (", ", " ") if (at := source.rfind(mark, start + 1, limit) + 1)), limit)
        yield start, cut
        start = cut
    yield start, end
