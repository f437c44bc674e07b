"""What a stretch of words states: its subject, its typed values, what it chooses, and whether it is negated."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from core.acts.base import Span
from core.readers.rules.decisions.forms import MOVES
from core.text.mood import CONDITIONS, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence
from core.text.subjects import term_of, terms_for
from core.text.tokens import Token
from core.text.values import Sort, Value

MOST_IN_A_SUBJECT = 7  # terms; with more, a clause is talk, and states no one thing
APPROVE, DONE = term_of("approve"), "done"
# They may be added to a statement, or left out, and it is still about the same thing.
WEAK = terms_for("""
    scheduled set happen date time day run take make put hold keep stay remain come need want use move change switch
    push slip bump new week team thing stick call slot sharp each able give work current duration long length number
    amount version scope happy expect postpone reschedule slide shift morning afternoon evening moving drop aim person
    month year hour minute all-in effective ahead increase raise lower size
""")
NOT_UNTIL = re.compile(r"\bnot (?:(?:start|be|due|ready) (?:\w+ )?)?until\b").search  # it gives the day
UNSURE = Phrases("""
    if|unless|once|provided|assuming|pending|except|maybe|might|perhaps|probably|possibly|hopefully|whether|either|or,
    hope|hoping|try|trying|tentatively|tentative, as long as, subject to, not sure|certain, i guess|wish|wonder
""")
_HEDGES = Phrases.of(UNSURE, Phrases("only|almost|nearly|mostly|partly|partially|half|halfway"))
_NOT_A_HEDGE = Phrases("if anyone|someone asks|wonders, if i recall|remember, or so")
_BOUNDS = Phrases("at least|most, more|less|fewer than, up to, under, over, after, before, until, within, since")
TAKING_EFFECT = words_in("from starting effective beginning")
_POINTING = words_in("it them that those")
_PLACES = {"in": "in", "at": "in", "into": "in", "under": "in", "to": "to", "is": "is", "are": "is", "be": "is"}


@dataclass(slots=True)
class Fact:
    """Positions are in the sentence."""

    clause: Clause  # the part that states it
    whole: Clause  # with what leans on it: "As agreed, ...", "..., not Friday"
    values: list[Value] = field(default_factory=list)
    terms: dict[str, Token] = field(default_factory=dict)  # in order, apart from the values
    choice: list[str] = field(default_factory=list)  # the terms that name what is chosen: "go with SQS"
    old_values: list[Value] = field(default_factory=list)  # "from Monday", "instead of Monday"
    old_terms: set[str] = field(default_factory=set)
    aside: set[str] = field(default_factory=set)  # terms said in passing: "printing flyers with the agreed date"
    negated: bool = False
    dropped: bool = False  # it is negative in its meaning, with no "not": "we're cutting the wizard"

    @property
    def subject(self) -> set[str]:
        return self.terms.keys() - WEAK - set(self.choice)

    def is_hedged(self, hedges: Phrases = _HEDGES) -> bool:
        words = self.clause.sentence.words[self.whole.offset : self.whole.offset + len(self.whole.words)]
        after = self.whole.after[self.whole.after[:1] == [","] :]
        words += after if after[:1] == ["but"] or CONDITIONS.length_at(after, after[:1] == ["only"]) else []
        idle = _NOT_A_HEDGE.positions(words)
        return any(start not in idle for start, _ in hedges.spans(words))

    @property
    def label(self) -> str:
        """Its value in a few words; empty where it has none."""
        if not self.values:
            return self.text_of(self.choice)
        value, part = self.values[0], self.clause.sentence.part
        return part(value.start, value.end + 1).text() if value.sort is Sort.COUNT and value.unit else value.text

    @property
    def date(self) -> str | None:
        """The last day that it may mean, unless that recurs or is only when it takes effect."""
        words = self.clause.sentence.words
        days = [
            value.soonest()
            for value in self.values
            if value.sort is Sort.DAY
            and value.unit != "recurring"
            and TAKING_EFFECT.isdisjoint(words[: value.start][-2:])
        ]
        last = max((int(reading) for day in days for reading in day.readings), default=0)
        return date.fromordinal(last).isoformat() if last > date(1972, 1, 1).toordinal() else None

    @property
    def leans_back(self) -> bool:
        """Whether it takes words from what came before: "I approve it", "the filters are not"."""
        words = self.clause.words
        return words[-1:] == ["not"] or not _POINTING.isdisjoint(words) or list(self.terms) in ([APPROVE], [DONE])

    @property
    def is_fragment(self) -> bool:
        """Whether it names no subject before it makes its point, as an answer need not: "220 at round tables"."""
        tokens, words = self.clause.sentence.tokens, self.clause.sentence.words
        firsts = (x.start for x in self.values[:1] if words[x.end : x.end + 1] not in (["is"], ["for"], ["i"]))
        is_first = any(all(self.terms[term] not in tokens[:start] for term in self.subject) for start in firsts)
        return is_first or self.leans_back or self.clause.word(0) == "not"

    @property
    def place(self) -> tuple[str, set[str]]:
        """How it is completed, and by which terms: "the fair is in the gym", "vitest for unit tests"."""
        clause, by_token = self.clause, {token: term for term, token in self.terms.items()}
        shape = "".join("T" if token in by_token else " " for token in clause.tokens)
        runs = [match.span() for match in re.finditer("T+", shape)] or [(0, 0)]
        is_for = runs[0][0] == lead_in(clause) and clause.word(runs[0][1]) == "for"
        start, end = runs[0 if is_for else -1]
        is_definite = clause.word(start - 1) in ("the", "a", "our")
        word = "for" if is_for else _PLACES.get(clause.word(start - 1 - is_definite), "")
        terms = {by_token[token] for token in clause.tokens[start:end]}
        return (word + " the" * is_definite, terms) if word and len(runs) > 1 and len(terms) <= 3 else ("", set())

    def text_of(self, terms: Collection[str]) -> str:
        source = self.clause.sentence.source
        return " ".join(source[token.start : token.end] for term, token in self.terms.items() if term in terms)

    def bound(self, value: Value) -> str:
        """The word that makes a value a limit, as in "at least 5"."""
        words = self.clause.sentence.words
        start = value.start - (words[value.start - 1 : value.start] == ["the"])
        if value.sort is Sort.MONEY and words[value.end : value.end + 1] in (["of"], ["off"], ["towards"]):
            return "part"
        lead = words[max(0, start - 4) : start]
        if MOVES.occur_in(lead) or not {"going", "have", "has"}.isdisjoint(lead[-3:]) or NOT_UNTIL(" ".join(lead)):
            return ""
        return " ".join(words[start - _BOUNDS.length_before(words, start) : start])

    def compounds(self) -> set[tuple[str, str]]:
        """Terms that stand side by side, or as in "the team's loop"."""
        source, pairs = self.clause.sentence.source, pairwise(self.terms.items())
        return {(one, other) for (one, first), (other, second) in pairs if not source[first.end : second.start].strip()}


def whole(sentence: Sentence) -> Span:
    return span_to_end(sentence.part(0, len(sentence.words)))


def span_to_end(clause: Clause) -> Span:
    """With any closing bracket or quotation mark, which a clause leaves out."""
    sentence, start = clause.sentence, clause.span()[0]
    start -= start > sentence.start and sentence.source[start - 1] in "\"“'`"
    return start, start + len(sentence.source[start : sentence.end].rstrip(" \t\n.,;"))
