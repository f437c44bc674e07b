"""What happens in a channel, in a form that no platform owns.

Times are the platform's, in seconds since 1970. An event's `key` is unique within its channel and made only from what
the platform says, so that the same happening has the same key whether it arrives live, twice, or by backfill.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from core.findings import Ruling
from core.statement import Statement

# For transcripts without times. Events with equal times keep the order in which they arrived.
NO_TIME = 0.0
# Later than anything, yet a number that JSON and SQL can hold: the last second of the year 9999.
END_OF_TIME = 253_402_300_799.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Channel:
    """A room whose evidence stays its own. The name is for display and may change."""

    platform: str
    workspace: str
    id: str
    name: str = field(default="", compare=False)

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.workspace}:{self.id}"

    @property
    def label(self) -> str:
        return self.name or self.id


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    """A person or a bot. The id holds across the channel's platform and workspace."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    bot: bool = False
    utc_offset: int | None = None  # seconds east of UTC


# Speaks the lines that a transcript gives to nobody. They may be anyone's, so they are never pinned on a person.
UNKNOWN_SPEAKER = Person(id="?", name="Unknown speaker")


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """The rules of a formal vote."""

    id: str  # its buttons carry this
    deadline: float
    voters: tuple[Person, ...] = ()  # empty for everyone
    quorum: int = 0
    threshold: str = "majority"  # or "most", "two_thirds" or "unanimous"
    needed: int = 0  # the fewest votes with which an option wins
    veto: bool = False
    early: bool = False  # it closes once the result is certain
    request: str = ""  # on a request for approval: how many are needed, and a digest of the caller and the approvers
    valid_for: float = 0  # how long an approval may be used


@dataclass(frozen=True, slots=True, kw_only=True)
class Closing:
    """How a formal vote ended."""

    counts: tuple[int, ...]  # for each of its poll's options
    winner: int | None
    early: bool = False
    cancelled_by: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Poll:
    """A platform's own poll or, with `terms`, a formal vote. Its question is its message's text."""

    options: tuple[str, ...]
    multiple: bool = False
    terms: Terms | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolRun:
    """A tool that an agent used, and what came of it."""

    command: str  # empty where the log has only the result
    output: str = ""
    exit_status: int | None = None
    edits: tuple[str, ...] = ()  # the files that it changed


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """Something that a person or a bot said.

    The text is free of platform markup but for what changes its meaning: `@Display Name`, `@here`, `:emoji:`, code in
    backticks, `> ` before quoted lines, and `~~` around struck-out words.
    """

    id: str
    at: float
    sender: Person
    text: str
    thread: str | None = None  # the id of the thread's root; None on the root itself
    reply_to: str | None = None  # the message that this one answers, where the platform says so
    mentions: tuple[Person, ...] | None = None  # who was pinged directly; None where only the text can tell
    pings_group: bool = False  # @here, a role or a user group
    url: str | None = None
    poll: Poll | None = None
    edited_at: float | None = None  # set when we first see the message after an edit, and so lack its first wording
    meeting: str | None = None  # set on words that were spoken aloud in that meeting
    spoken: bool = False  # transcribed from audio, so names may be misspelt
    unsure: bool = False  # transcribed with low confidence
    unread: str | None = None  # why some of it is missing from `text`, such as an unknown block or an open stream
    tool: ToolRun | None = None  # what the sender ran just before any `text`; its output is nobody's words
    closes: Closing | None = None  # on OnRecord's own statement of the result of the vote whose thread this is

    @property
    def key(self) -> str:
        return f"message:{self.id}"

    @property
    def terms(self) -> Terms | None:
        """Set on the card of a formal vote."""
        return self.poll.terms if self.poll else None

    def as_edit(self, at: float) -> "Edit":
        """The edit that gave it this wording."""
        return Edit(
            at=at,
            message_id=self.id,
            text=self.text,
            mentions=self.mentions,
            pings_group=self.pings_group,
            unread=self.unread,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    at: float
    message_id: str
    text: str
    mentions: tuple[Person, ...] | None = None
    pings_group: bool = False
    unread: str | None = None

    @property
    def key(self) -> str:
        return f"edit:{self.message_id}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Deletion:
    at: float
    message_id: str

    @property
    def key(self) -> str:
        return f"deletion:{self.message_id}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reaction:
    """A reaction added or taken back. The emoji is a character or a short name without colons; tones may stay.

    History and exports give reactions no time. Then `at` is the message's time, and `seen_at` is when the reaction is
    known to have been there (END_OF_TIME for an export): a claim made in between cannot be held to it.
    """

    at: float
    message_id: str
    person: Person
    emoji: str
    added: bool = True
    seen_at: float | None = None

    @property
    def key(self) -> str:
        return f"reaction:{self.message_id}:{self.person.id}:{self.emoji}:{self.added:d}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReactionsCleared:
    """A moderator removed all of a message's reactions, or all of one emoji."""

    at: float
    message_id: str
    emoji: str | None = None

    @property
    def key(self) -> str:
        return f"cleared:{self.message_id}:{self.emoji or ''}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class PollVote:
    """An answer to a poll, given or taken back. `seen_at` is as for a reaction."""

    at: float
    message_id: str
    person: Person
    option: int  # a position in the poll's options, from 0
    added: bool = True
    seen_at: float | None = None

    @property
    def key(self) -> str:
        return f"poll-vote:{self.message_id}:{self.person.id}:{self.option}:{self.added:d}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteCall:
    """A formal vote was asked for. Once its card is posted, that is logged as a message with the same poll."""

    at: float
    message_id: str  # the id of its terms, which is no message's
    person: Person
    text: str
    poll: Poll

    @property
    def key(self) -> str:
        return f"vote-call:{self.message_id}"

    @property
    def terms(self) -> Terms:
        assert self.poll.terms
        return self.poll.terms


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestStep:
    """An approval was "used" or "revoked", its caller was "declined" a go-ahead, or a card "failed" to be posted."""

    at: float
    message_id: str  # as for its call
    action: str
    by: str = ""
    text: str = ""  # why it failed

    @property
    def key(self) -> str:
        return f"request-step:{self.message_id}:{self.action}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Join:
    """Someone entered the channel or, where `meeting` is set, that huddle or call."""

    at: float
    person: Person
    meeting: str | None = None
    timed: bool = True  # False when we learn only that they took part; `at` is then the meeting's start

    @property
    def key(self) -> str:
        return f"join:{self.meeting or ''}:{self.person.id}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Leave:
    at: float
    person: Person
    meeting: str | None = None

    @property
    def key(self) -> str:
        return f"leave:{self.meeting or ''}:{self.person.id}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class MeetingStart:
    """A huddle or call began. We know who attends it and, only if it is `heard`, what they say."""

    at: float
    meeting: str  # unique to this occasion
    title: str
    message_id: str | None = None  # the notice that stands for it in the channel
    url: str | None = None
    heard: bool = False

    @property
    def key(self) -> str:
        return f"meeting-start:{self.meeting}"


@dataclass(frozen=True, slots=True, kw_only=True)
class MeetingEnd:
    at: float
    meeting: str

    @property
    def key(self) -> str:
        return f"meeting-end:{self.meeting}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap:
    """A stretch in which we were not listening. It starts at NO_TIME for all that came before the history we read."""

    at: float
    until: float
    reason: str
    thread: str | None = None  # set when only this thread is affected

    @property
    def key(self) -> str:
        return f"gap:{self.thread or ''}:{self.at!r}:{self.until!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class OptOut:
    """Someone stopped being recorded here, or came back. While out, they may have voted, answered or attended."""

    at: float
    person: Person
    out: bool = True

    @property
    def key(self) -> str:
        return f"opt-out:{self.person.id}:{self.out:d}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Objection:
    """Someone pressed "Not right" on a finding about `message_id`, which withdraws it for good."""

    at: float
    message_id: str
    finding_id: str
    person: Person

    @property
    def key(self) -> str:
        return f"objection:{self.finding_id}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Strike:
    """What was read into a message, or into a reaction to it, as `author_id`'s ballot or decision was a misreading."""

    at: float
    message_id: str
    author_id: str
    person: Person  # who struck it

    @property
    def key(self) -> str:
        return f"strike:{self.message_id}:{self.author_id}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Amendment:
    """A person's word on a decision or a task in a message. It outranks every reader."""

    at: float
    message_id: str
    person: Person
    item: Literal["decision", "task"]
    action: Literal["record", "confirm", "correct", "remove", "done"]
    part: int = 0  # which of the message's decisions or tasks, as its summary gives it
    text: str = ""  # to record or correct: the words, where they are not the message's own
    owner: Person | None = None  # likewise, for a task
    due: str | None = None  # likewise, as 2027-03-10

    @property
    def key(self) -> str:
        return f"amendment:{self.message_id}:{self.item}:{self.part}:{self.action}:{self.person.id}:{self.at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """What a model read in one wording of a message, as far as code could bear it out. A replay never asks again."""

    at: float  # the message's own time, so that the two leave the record together
    message_id: str
    edited_at: float | None = None  # which wording it is about
    person: Person  # who wrote the message
    model: str = ""
    statements: tuple[Statement, ...] = ()
    complete: bool = True  # False if the model gave no usable answer, so that the rules' reading stands

    @property
    def key(self) -> str:
        return f"reading:{self.message_id}:{self.edited_at!r}"


@dataclass(frozen=True, slots=True, kw_only=True)
class WebCheck:
    """What the web said of some words of one wording of a message. The first four fields are as for a reading."""

    at: float
    message_id: str
    edited_at: float | None = None
    person: Person
    span: tuple[int, int]
    ruling: Ruling | None = None  # None where the check did not run
    reason: str = ""  # why it did not
    pending: bool = False  # the search has begun, and another event will give its outcome

    @property
    def key(self) -> str:
        words = f"{self.message_id}:{self.edited_at!r}:{self.span[0]}:{self.span[1]}"
        return f"web-check:{words}" + ":pending" * self.pending


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkCheck:
    """A claim that a check passes: logged as pending, with all that running it takes, and again with the outcome.

    The first four fields are as for a reading.
    """

    at: float
    message_id: str
    edited_at: float | None = None
    person: Person
    span: tuple[int, int]
    check: str
    pending: bool = False
    commits: tuple[str, ...] = ()  # those that the claim may mean; one that it names may be a hash's start
    branches: tuple[str, ...] = ()  # for each, the branch whose tip it was, or "" if it was named
    doubt: str = ""  # why a failure would not contradict the claim
    ruling: Ruling | None = None  # None where the check has not run
    reason: str = ""  # why it could not

    @property
    def key(self) -> str:
        return f"work-check:{self.message_id}:{self.edited_at!r}:{self.check}" + ":pending" * self.pending


# What a slow witness added to a message. It holds from the message's own time on, however much later it came.
Remark: TypeAlias = Reading | WebCheck | WorkCheck
# Events about one message, which matter for as long as that message does.
Annotation: TypeAlias = Edit | Deletion | Reaction | ReactionsCleared | PollVote | Objection | Strike | Amendment
Attendance: TypeAlias = Join | Leave | MeetingStart | MeetingEnd
Event: TypeAlias = Message | Annotation | Remark | Attendance | Gap | OptOut | VoteCall | RequestStep


def is_standing(event: Event) -> bool:
    """Whether an event still matters after the messages around it have expired."""
    if isinstance(event, Join | Leave):
        return event.meeting is None
    return isinstance(event, Gap | OptOut | Strike)
