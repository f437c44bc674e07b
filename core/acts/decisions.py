"""Proposals, decisions, tasks, and recollections of them or of what someone said."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from core.acts.base import Act, Claim, Span, Topic, Who
from core.text.periods import DAY

PROPOSALS = Topic("proposals", count=8, seconds=2 * DAY)  # and their acceptances
DECISIONS = Topic("decisions", count=12, seconds=30 * DAY)
TASKS = Topic("tasks", count=16, seconds=30 * DAY)


@dataclass(frozen=True, slots=True)
class Ref:
    """One decision or task. A message may hold several of each."""

    message: str
    part: int = 0


def term_key(term: str) -> str:
    """The decisions and tasks that are about a term."""
    return f"about:{term}"


def sequel_key(message_id: str) -> str:
    """What replaced or finished a message's decisions and tasks."""
    return f"sequel:{message_id}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Propose(Act):
    """A suggestion that others may accept. On its own it settles nothing."""

    def keys(self) -> Iterable[str]:
        return (PROPOSALS.key,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Accept(Act):
    """Agreement with a proposal. Where that settles the matter, the message has a `Decide` too."""

    proposal: str  # the proposal's message

    def keys(self) -> Iterable[str]:
        return (PROPOSALS.key,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Item(Act):
    """A decision or a task. Its span is its own words."""

    adopts: str | None = None  # the proposal, motion or request whose words it takes over, as "agreed" or "on it" does
    adopted: Span | None = None  # those words, in that message; None for all of it
    replaces: Ref | None = None  # the earlier one on the same matter
    date: str | None = None  # as 2027-03-10: the day that a decision sets, or on which a task is due
    terms: tuple[str, ...] = ()  # what it is about, as `core.text.subjects.terms_of` gives them; lookups go by these
    part: int = 0  # its place among the message's decisions, or tasks; set after reading, never by a reader
    text: str | None = None  # a person's correction, which stands in for its words; never set by a reader
    corrected: bool = False  # a person changed its words, owner or day; never set by a reader
    removed: bool = False  # a person took it off the record, with those that it restates; never set by a reader

    def author(self, sender_id: str) -> str | None:
        return sender_id

    def keys(self) -> Iterable[str]:
        yield from map(term_key, self.terms)
        if self.replaces:
            yield sequel_key(self.replaces.message)


class Basis(StrEnum):
    SETTLED = "settled"  # it was declared, agreed, changed or voted for
    ANNOUNCED = "announced"  # a plain statement ("tickets are $85"): claims are held to it, but it is not listed
    INFERRED = "inferred"  # only the classifier found it, so it is not sure


@dataclass(frozen=True, slots=True, kw_only=True)
class Decide(Item):
    """Makes, seals or changes a decision. Only the first "we decided X" on a subject is one; a later one `Recalls`."""

    subject: str = ""  # a short label, such as "launch"
    value: str = ""  # a short label, such as "March 10"; empty where it has no value apart from its words
    question: str | None = None  # the message whose question it answers
    restates: bool = False  # it seals the one that it `replaces`, with the same value
    basis: Basis = Basis.SETTLED

    def keys(self) -> Iterable[str]:
        yield from Item.keys(self)
        if self.basis is not Basis.ANNOUNCED:
            yield DECISIONS.key


@dataclass(frozen=True, slots=True, kw_only=True)
class Task(Item):
    """Someone is given, or takes on, something to do. Accepting, handing over or postponing one `replaces` it."""

    owner: Who = ()  # empty where nobody is named
    due: str = ""  # as it was said: "by Thursday"
    done: bool = False  # a person marked it done; never set by a reader

    def keys(self) -> Iterable[str]:
        return (*Item.keys(self), TASKS.key)


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskDone(Act):
    """The owner says that it is done."""

    task: Ref

    def keys(self) -> Iterable[str]:
        return (sequel_key(self.task.message),)


class Fit(StrEnum):
    """How a claim's words compare with those that it points at."""

    SAME = "same"
    PARTLY = "partly"  # it adds, drops or blurs something, or code cannot tell
    DIFFERENT = "different"  # the same matter, and both cannot be true


@dataclass(frozen=True, slots=True, kw_only=True)
class Recalls(Claim):
    """States what was decided, or who is to do a task and by when."""

    kind: ClassVar[str] = "decision"
    item: Ref | None = None  # None where nothing on record is about that
    is_task: bool = False
    fit: Fit = Fit.PARTLY
    actual: str | None = None  # a short label for the item's value that the claim is about
    explicit: bool = True  # "we agreed ...", "reminder: ..."; False for a plain statement
    typed: bool = False  # code compared two dates, amounts or the like
    history: bool = False  # said of the past: "we first said the 10th"
    outlasts: tuple[str, ...] = ()  # later messages that replace the item, but change only other parts of it
    unsettled_by: str | None = None  # a later message that may have changed the matter, though it is no decision


@dataclass(frozen=True, slots=True, kw_only=True)
class Quotes(Claim):
    """States what someone said, promised or approved."""

    kind: ClassVar[str] = "quote"
    person: Who
    message: str | None = None  # theirs that comes closest; None where they said nothing on the matter
    words: Span = (0, 0)  # in that message
    fit: Fit = Fit.PARTLY  # of the reported words, leaving `negated` aside
    actual: str | None = None  # a short label for the value that they gave
    negated: bool = False  # "I never said ..."
    elsewhere: bool = False  # "... on the phone"
    unsettled_by: str | None = None  # a later message of theirs that says otherwise, or may
