"""A channel's record as people read it: plain values for reports and chat commands."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.events import Gap, Person
from core.findings import Evidence, Finding

# It records a formal vote's result, and is not one of a channel's people.
TELLER = Person(id="onrecord:teller", name="OnRecord", bot=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class BallotSummary:
    option: str
    source: Evidence  # its sender is the voter
    doubt: str | None  # why it may not count; None for a certain ballot


@dataclass(frozen=True, slots=True, kw_only=True)
class OptionSummary:
    option: str
    certain: int
    possible: int  # the certain ballots and the doubtful ones


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteSummary:
    call: Evidence  # the message that opened the vote; its quote is the question
    thread: str | None
    options: tuple[OptionSummary, ...]  # most votes first
    ballots: tuple[BallotSummary, ...]
    whole: bool  # False when a gap in the record may hide ballots
    outcome: str = ""  # such as "passed"; empty where the ballots do not settle it


@dataclass(frozen=True, slots=True, kw_only=True)
class AttendeeSummary:
    source: Evidence  # their join, or their first words; its sender is the attendee
    seconds: float | None  # None where joins and leaves were not timed


@dataclass(frozen=True, slots=True, kw_only=True)
class MeetingSummary:
    title: str
    start: float
    end: float | None
    url: str | None
    attendees: tuple[AttendeeSummary, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class MentionSummary:
    source: Evidence  # the message with the mention
    person: str
    person_id: str
    asks: bool  # whether it asks the person for something
    answer: Evidence | None

    @property
    def waiting(self) -> bool:
        return self.asks and self.answer is None


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionSummary:
    text: str  # its own words, or those of the proposal that it accepted; this is what to show
    source: Evidence  # the message that made or sealed it
    part: int = 0  # which of that message's decisions it is, for an `Amendment`
    sure: bool = True  # False is shown as "unconfirmed"
    corrected: bool = False  # by a person, so that it may differ from its message
    question: Evidence | None = None  # the question that it answered
    proposal: Evidence | None = None  # the proposal or motion that it accepted
    subject: str = ""  # short labels for programs, such as "launch" and "March 10"
    value: str = ""
    earlier: tuple["DecisionSummary", ...] = ()  # those that it replaced, oldest first


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionSummary:
    text: str  # its own words, or those of the request that it accepted; this is what to show
    source: Evidence  # the message that gave, took on or last changed it
    part: int = 0  # which of that message's tasks it is, for an `Amendment`
    sure: bool = True  # False is shown as "unconfirmed"
    corrected: bool = False
    request: Evidence | None = None  # the request that it accepted
    owner: str | None = None
    owner_id: str | None = None  # None also where the name fits several people
    due: str = ""  # as it was said: "by Thursday"
    due_date: str | None = None  # as 2027-03-10, where the day can be placed
    done: bool = False
    done_in: Evidence | None = None  # where the owner said so

    @property
    def status(self) -> str:
        return "done" if self.done else "open"


@dataclass(frozen=True, slots=True, kw_only=True)
class Minutes:
    meeting: MeetingSummary
    said: frozenset[str]  # the ids of its messages
    votes: tuple[VoteSummary, ...]
    decisions: tuple[DecisionSummary, ...]  # as they stood at its end
    actions: tuple[ActionSummary, ...]
    questions: tuple[Evidence, ...]  # those that nobody answered

    def corrections(self, findings: Iterable[Finding]) -> list[Finding]:
        return [each for each in findings if each.is_contradiction and each.message_id in self.said]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """Each list is oldest first."""

    messages: int = 0
    people: frozenset[str] = frozenset()  # the ids of those who spoke
    votes: tuple[VoteSummary, ...] = ()
    meetings: tuple[MeetingSummary, ...] = ()
    mentions: tuple[MentionSummary, ...] = ()
    decisions: tuple[DecisionSummary, ...] = ()
    actions: tuple[ActionSummary, ...] = ()
    gaps: tuple[Gap, ...] = ()
