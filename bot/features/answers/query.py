"""What a question asks for, as far as its words tell."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from core.errors import InputError
from core.events import Person
from core.readers.names import Names
from core.summary import ActionSummary, DecisionSummary, VoteSummary
from core.text.periods import MONTHS, WEEKDAYS, Period, period_in, time_positions
from core.text.subjects import compounds, is_akin, term_of, terms, terms_for, terms_of
from core.text.tokens import Token, tokenise

LONGEST_QUESTION = 500

_MOST_TERMS = 12
_RELATED = 0.7  # what a related word, or a longer or shorter form, counts for
_WORD = re.compile(r"[^\W_]+")
# Words that frame a question, and say nothing of its subject.
_FRAME = terms_for("""
    decide decision agree settle pick choose chosen end land go went gone plan outcome result conclusion verdict final
    say said tell told mention think thought remind remember know happen happened miss missed catch latest last recent
    recently now current today new news status update many much long often anybody somebody handle own owner
    responsible charge deal work working look take take suppose need allow want use thing stuff happening task action
    item open todo vote poll win won turn come came give show list onrecord let able hey hi hello ok okay make
""")
VAGUE_TERMS = terms_for("new next old oldest first big people soon day time year week month long early late care run")
_KINDS = (
    (VoteSummary, re.compile(r"\b(vot(e[ds]?|ing)|polls?|ballots?|motions?|tally)\b")),
    (ActionSummary, re.compile(r"\b(who(se)?|any(one|body)|some(one|body)|tasks?|actions?|to-?dos?|working on)\b")),
    (DecisionSummary, re.compile(r"\b(deci[ds]|agree|settl|pick|cho[os]|end(ed)? up|go(ing)? with|land(ed)? on)")),
)
_SPELT = r"\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six)ty)\b"
_MONTH = "|".join(MONTHS)
_NUMBER = rf"{_SPELT}|(?<![\d:])\d+(?!\d|:|st|nd|rd|th| ?[ap]m)"
_DAY = (
    rf"\b({'|'.join(WEEKDAYS)}|({_MONTH}) \d+|(in|of|until) ({_MONTH})|tomorrow|tonight|weekend|\d+(st|nd|rd|th))s?\b"
)
_CLOCK = r"\d[:.]\d\d|\d ?[ap]m\b|\b(noon|midnight|o'clock|half past|at (\d+|" + _SPELT + r"))\b"
_MONEY = r"[$€£%]|\d[,.]\d\d|\d ?k\b|\b(dollars?|euros?|pounds?|bucks|quid|grand|cents?|free)\b|ty-"
# What is asked, the words that only ask it, and what an answer to it holds.
_VALUES = tuple(
    (re.compile(rf"\b({asks})\b"), terms_for(words), re.compile(holds))
    for asks, words, holds in (
        ("what time|how (early|late)", "time early late", _CLOCK),
        ("when|(what|which) (day|date|night)|deadline", "day date", rf"{_DAY}|{_CLOCK}|\bthe [\w-]+(st|nd|th)\b"),
        ("cost|price|budget|spend|pay|charge|charging|fee|how much (is|are)", "", _MONEY),
        ("how (many|much|long|often|big|far|old)", "big", _NUMBER),
    )
)
_MISSED = re.compile(r"\b(miss(ed)?|catch (me )?up|what('s|s| is) new|what happened|recap|summar(y|i[sz]e))\b")
_SPEAKS = re.compile(r"\b(sa(y|ys|id)|think|thought|mention(ed)?|wr[io]te|suggest(ed)?|propose[d]?|opinion|view)\b")
_MINE = re.compile(r"\b(my|mine|am i|do i|i have|i owe|for me|to me)\b")


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    text: str
    asker: Person | None
    terms: frozenset[str]  # its subject
    compounds: frozenset[tuple[str, str]]  # its terms that stand side by side
    kind: type | None  # of the summary that would answer it best
    value: re.Pattern[str] | None  # what an answer must hold, such as a day for "when"
    people: frozenset[str]  # the ids of those whom it names
    period: Period | None  # of a question with no other subject: "what did we decide this week"
    wants_words: bool  # "what did Ana say"
    wants_news: bool  # "what did I miss"

    def matches(self, text: str, *, loosely: bool = False) -> dict[str, float]:
        """The terms that a text has, each with how closely."""
        held = terms_of(text)
        parts = held | set(map(term_of, _WORD.findall(" ".join(held))))
        return {term: fit for term in self.terms if (fit := _fit(term, parts, loosely))}


def _fit(term: str, held: frozenset[str], loosely: bool) -> float:
    if is_akin(term, held):
        return 1
    is_part = len(term) > 3 and any(len(each) > 3 and (each.startswith(term) or term.startswith(each)) for each in held)
    return _RELATED if is_part or not held.isdisjoint(_related(term, loosely)) else 0


@lru_cache(maxsize=4096)
def _related(term: str, loosely: bool) -> frozenset[str]:
    return frozenset().union(*(group for group in _groups(loosely) if term in group))


@cache
def _groups(loosely: bool) -> list[frozenset[str]]:
    lines = files(__package__).joinpath("related.txt").read_text("utf-8").splitlines()[1:]
    return [terms_for(line.replace("|", "") if loosely else line.partition("|")[0]) for line in lines]


def checked(question: str) -> str:
    question = " ".join(question.split())
    if not 0 < len(question) <= LONGEST_QUESTION:
        raise InputError(f"a question has from 1 to {LONGEST_QUESTION} characters, and this has {len(question):,}")
    return question


def read_query(text: str, asker: Person | None, names: Names) -> Query:
    lower, tokens = text.lower().replace("’", "'"), tokenise(text)
    named = [name for name in names.names_in(tokens) if tokens[name.start].word != "onrecord"]
    plain = [token for place, token in enumerate(tokens) if not any(n.start <= place < n.end for n in named)]
    asking, value = next(((words, holds) for asks, words, holds in _VALUES if asks.search(lower)), (frozenset(), None))
    subject = [term for term in terms(plain) if term not in _FRAME and term not in asking][:_MOST_TERMS]
    period = _period_alone(plain, asker)
    subject = [] if period else subject
    people = {person_id for name in named for person_id in name.who}
    kind = next((kind for kind, pattern in _KINDS if pattern.search(lower)), None)
    wants_news = not subject and not people and bool(_MISSED.search(lower))
    wants_words = bool(people and _SPEAKS.search(lower))
    if asker and not (subject or people or wants_news) and _MINE.search(lower):
        people = {asker.id}
    return Query(
        text=text,
        asker=asker,
        terms=frozenset(subject),
        compounds=frozenset(pair for pair in compounds(tokens) if set(pair) <= set(subject) - VAGUE_TERMS),
        kind=kind or (ActionSummary if people and not wants_words else None),
        value=value,
        people=frozenset(people),
        period=period,
        wants_words=wants_words,
        wants_news=wants_news,
    )


def _period_alone(tokens: Sequence[Token], asker: Person | None) -> Period | None:
    words = [token.word for token in tokens]
    times = time_positions(words)
    rest = terms(token for place, token in enumerate(tokens) if place not in times)
    if not _FRAME.issuperset(rest) or any(words[place - 1] in ("about", "for") for place in times):
        return None
    period = period_in(words, time.time(), asker.utc_offset if asker else None)
    return period if period and period.end else None
