"""Calls, ballots, and claims about them.

A vote is known by the id of the message that opened it. An option is a string: one of the call's labels, YES, NO or
ABSTAIN, or `option_for` a person.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from core.acts.base import Act, Claim, Topic, Who
from core.findings import Verdict
from core.text.periods import DAY

YES, NO, ABSTAIN = "yes", "no", "abstain"
PERSON_MARK = "@"

VOTES = Topic("votes", count=8, seconds=14 * DAY)  # calls and closings
VOTE_RULES = "vote-rules"  # rules stated for all of a channel's votes


def option_for(person_id: str) -> str:
    return PERSON_MARK + person_id


def vote_key(vote: str) -> str:
    """What happened in a vote after its call."""
    return f"vote:{vote}"


def vote_term_key(term: str) -> str:
    """The calls that are about a term."""
    return f"vote-on:{term}"


class Threshold(StrEnum):
    MAJORITY = "majority"  # more yes than no
    TWO_THIRDS = "two_thirds"  # of those who voted yes or no
    UNANIMOUS = "unanimous"  # nobody against and, where the voters are named, all of them in favour
    UNKNOWN = "unknown"  # a rule was named that cannot be applied


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteRules:
    voters: tuple[Who, ...] = ()  # the only ones whose ballots bind; empty for everyone
    unknown_voters: bool = False  # only some may vote ("maintainers only"), and we do not know who
    quorum: int | None = None  # the fewest who must take part, those who abstain included
    threshold: Threshold | None = None  # None where none is named, which means a majority
    needed: int | None = None  # the fewest yes ballots with which it passes
    veto: bool = False  # any binding no defeats it
    deadline: float | None = None  # in seconds since 1970; a ballot after it is late


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenVote(Act):
    """A call to vote; its span is the question. A message opens at most one vote."""

    options: tuple[str, ...] = ()  # short labels in the call's order; (YES, NO) for a motion; empty if it names none
    any_person: bool = False  # the options are people, as in an election or a game
    emoji: tuple[str, ...] = ()  # for each option, the name of the emoji that stands for it, or ""
    multiple: bool = False  # each voter may choose several options
    rules: VoteRules = VoteRules()
    informal: bool = False  # nobody called a vote: people just answer a question or a proposal
    proposal: str | None = None  # the earlier message that is voted on, where this one only says "+1" or "let's vote"
    hidden: bool = False  # ballots are cast out of our sight, as in a secret ballot or another app's poll
    counts: tuple[int, ...] = ()  # for each option, the count that another app's poll shows
    terms: tuple[str, ...] = ()  # what it is about, as `core.text.subjects.terms_of` gives them; lookups go by these

    def keys(self) -> Iterable[str]:
        return (VOTES.key, *map(vote_term_key, self.terms))


@dataclass(frozen=True, slots=True, kw_only=True)
class CloseVote(Act):
    """Voting is declared over, or its result announced. A ballot after it is late."""

    vote: str

    def keys(self) -> Iterable[str]:
        return (VOTES.key, vote_key(self.vote))


@dataclass(frozen=True, slots=True, kw_only=True)
class SetVoteRules(Act):
    """A rule that is stated apart from a call, such as "quorum is 5"."""

    vote: str | None = None  # None for all the channel's votes from here on
    rules: VoteRules

    def keys(self) -> Iterable[str]:
        return (vote_key(self.vote) if self.vote else VOTE_RULES,)


class Doubt(StrEnum):
    """Why a ballot is only a possible one."""

    UNCLEAR = "unclear"  # the words may cast or change a ballot
    CONDITIONAL = "conditional"  # "+1 if it has tests"
    RELAYED = "relayed"  # "Ana is +1"
    OTHERS = "others"  # it may tell of any number of ballots that we cannot see: "+1 from all of us in Oslo"
    REMARK = "remark"  # it only names an option, or is in the vote's thread; a ballot of that person's outranks it


@dataclass(frozen=True, slots=True, kw_only=True)
class Ballot(Act):
    """A tally, a result or a recollection ("I voted for Redis") is never one."""

    vote: str
    # If sure, what was chosen: one option, unless the vote allows several. If not, what may be meant; empty for any.
    options: tuple[str, ...] = ()
    withdraws: bool = False  # takes back the voter's ballot, and chooses nothing
    voter: Who = ()  # where it is not the sender: a relayed ballot, or one that a poll bot lists
    binding: bool = True  # False where the voter says so: "+1 (non-binding)"
    doubt: Doubt = Doubt.UNCLEAR  # only where it is not sure
    heard_as: str = ""  # the voter's word for an option that was misheard in a spoken call

    def keys(self) -> Iterable[str]:
        return (vote_key(self.vote),)

    def author(self, sender_id: str) -> str | None:
        return self.voter[0] if self.voter else sender_id


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteClaim(Claim):
    votes: tuple[str, ...]  # every vote that may be meant, the likeliest first; empty if none here is


class Measure(StrEnum):
    OPTION = "option"  # the ballots for one option
    TURNOUT = "turnout"  # how many voted
    NET = "net"  # a signed tally, "+3": yes minus no, or the yes count
    MARGIN = "margin"  # "won by two": the lead of the first option over the second
    SCORE = "score"  # "4-2", with no option named: the counts in some order


class Bound(StrEnum):
    EXACT = "exact"
    AT_LEAST = "at_least"
    AT_MOST = "at_most"
    ABOUT = "about"


@dataclass(frozen=True, slots=True, kw_only=True)
class Count(VoteClaim):
    """One figure of a tally: "Redis 4, Postgres 2" makes two claims."""

    kind: ClassVar[str] = "vote_count"
    measure: Measure = Measure.OPTION
    option: str | None = None  # for OPTION; for SCORE, the option that has `number`, if it is named
    number: int
    others: tuple[int, ...] = ()  # for SCORE, the figures after the first
    bound: Bound = Bound.EXACT


@dataclass(frozen=True, slots=True, kw_only=True)
class Voted(VoteClaim):
    """How someone voted, or that they did."""

    kind: ClassVar[str] = "vote_target"
    people: tuple[Who, ...]  # it is said of each of them
    option: str | None = None  # None for voting at all
    negated: bool = False
    only: bool = False  # and nobody else did
    earlier: bool = False  # about a ballot at any time, in any of the votes: "Bo first voted no", "I never voted no"


class Result(StrEnum):
    WON = "won"  # also "passed", for YES, and "failed", for NO
    AHEAD = "ahead"  # has the most ballots, whatever the rules ask for
    LOST = "lost"
    MAJORITY = "majority"  # more than half of those who voted chose it
    TIE = "tie"
    UNANIMOUS = "unanimous"
    UNOPPOSED = "unopposed"  # "nobody objected"


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome(VoteClaim):
    kind: ClassVar[str] = "vote_outcome"
    result: Result
    options: tuple[str, ...] = ()  # the option that it is said of, or those that are tied; empty if none is named
    negated: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Declared(VoteClaim):
    """OnRecord's own statement of a formal vote's result. No reader of words yields one."""

    kind: ClassVar[str] = "vote_result"

    def rests_on_evidence_alone(self, verdict: Verdict) -> bool:
        return True
