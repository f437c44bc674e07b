"""What the record holds, and the keys under which each thing is filed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf
from operator import attrgetter, itemgetter
from typing import Generic, Literal, TypeAlias, TypeVar

from core.acts.base import Act, Span
from core.acts.catalogue import TOPICS
from core.events import (
    NO_TIME,
    Amendment,
    Attendance,
    Deletion,
    Edit,
    Event,
    Gap,
    Join,
    Leave,
    Message,
    OptOut,
    Reaction,
    Strike,
)
from core.findings import Evidence
from core.text.emoji import emoji_name

# An event's place in its channel: the platform's time, then the order of arrival.
Order: TypeAlias = tuple[float, int]
Placed: TypeAlias = tuple[Order, Event]
Role: TypeAlias = Literal["message", "ballot", "decision", "attendance"]

START: Order = (-inf, 0)
END: Order = (inf, 0)
LAST_ARRIVAL = 2**62  # after everything else that has the same time

LONGEST_QUOTE = 240
ELLIPSIS = "…"
RECORDING_EMOJI = "scroll"  # 📜

ALL = "all"  # every message that has not been deleted
REVISED = "revised"  # those that were edited, deleted, struck or amended
FORGOTTEN = "forgotten"  # those whose sender had them erased
GAPS = "gaps"
OPT_OUTS = "opt-outs"
CALLS = "calls"  # the starts and ends of huddles and calls
MEMBERS = "members"  # people joining and leaving the channel itself


@dataclass(slots=True)
class Turn:
    """A message in its last wording, at the place where it was first posted, with what was read in it."""

    message: Message
    order: Order
    acts: tuple[Act, ...] = ()
    revised_at: float = (
        -inf
    )  # when it was last edited, deleted, struck or amended; infinity if its sender was forgotten
    deleted: bool = False

    @property
    def id(self) -> str:
        return self.message.id

    @property
    def root(self) -> str:
        return self.message.thread or self.message.id

    def words(self, span: Span) -> str:
        """For showing to people."""
        return self.message.text[span[0] : span[1]]

    def cite(self, role: Role = "message", span: Span = (0, 0)) -> Evidence:
        return cite(self.message, role, span)


@dataclass(frozen=True, slots=True)
class Notice:
    """A platform event that belongs to no message."""

    event: Attendance | Gap | OptOut
    order: Order


Entry: TypeAlias = Turn | Notice
ActT_co = TypeVar("ActT_co", bound=Act, covariant=True)


@dataclass(slots=True)
class Filed(Generic[ActT_co]):
    turn: Turn
    act: ActT_co

    def cite(self, role: Role = "message") -> Evidence:
        return self.turn.cite(role, self.act.span)


def cite(message: Message, role: Role = "message", span: Span = (0, 0)) -> Evidence:
    """A message as evidence; of a long one, the part around the span."""
    text = message.text
    lead = max(0, LONGEST_QUOTE - (span[1] - span[0])) // 3
    start = max(0, min(span[0] - lead, len(text) - LONGEST_QUOTE))
    end = start + LONGEST_QUOTE
    return Evidence(
        message_id=message.id,
        sender=message.sender.name,
        sender_id=message.sender.id,
        quote=ELLIPSIS * (start > 0) + text[start:end] + ELLIPSIS * (end < len(text)),
        url=message.url,
        at=None if message.at == NO_TIME else message.at,
        role=role,
    )


def quoted(words: str) -> str:
    """For an explanation: on one line, cut short, and in quotation marks."""
    words = " ".join(words.split()).rstrip(".")
    return f'"{words[: LONGEST_QUOTE // 2]}{ELLIPSIS * (len(words) > LONGEST_QUOTE // 2)}"'


def puts_on_record(event: Event) -> bool:
    """Whether it adds or takes back the emoji that makes a message a decision or a task."""
    return isinstance(event, Reaction) and not event.person.bot and emoji_name(event.emoji) == RECORDING_EMOJI


def last_wording(events: Iterable[Placed]) -> Turn | None:
    """The turn, with no acts yet, that the events about one message add up to. None until the message itself is in."""
    turn, changes = None, list[Event]()
    for order, event in events:
        if isinstance(event, Message):
            turn = Turn(event, order, revised_at=-inf if event.edited_at is None else event.edited_at)
        elif (
            isinstance(event, Edit | Deletion | Strike)
            or (isinstance(event, Amendment) and event.action != "done")
            or (isinstance(event, Reaction) and puts_on_record(event))
        ):
            changes.append(event)
    if turn is None:
        return None
    for change in changes:
        message = turn.message
        turn.revised_at = max(turn.revised_at, change.at)
        if isinstance(change, Deletion):
            turn.message = replace(message, text="", poll=None, mentions=(), unread=None, tool=None)
            turn.deleted = True
            # Forgetting dates a deletion at the message itself, so that nothing ever saw the words.
            turn.revised_at = inf if change.at <= message.at else turn.revised_at
        elif isinstance(change, Edit) and not turn.deleted and change.at >= (message.edited_at or change.at):
            turn.message = replace(
                message,
                text=change.text,
                mentions=change.mentions,
                pings_group=change.pings_group,
                unread=change.unread,
                edited_at=change.at,
            )
    return turn


def wordings(events: Iterable[Event]) -> list[Turn]:
    """The same for the events about any number of messages, in order of arrival. Deleted messages are included."""
    about: dict[str, list[Placed]] = {}
    for arrival, event in enumerate(events):
        if message_id := event.id if isinstance(event, Message) else getattr(event, "message_id", None):
            about.setdefault(message_id, []).append(((event.at, arrival), event))
    turns = (last_wording(sorted(placed, key=itemgetter(0))) for placed in about.values())
    return sorted(filter(None, turns), key=attrgetter("order"))


def line_key(thread: str | None) -> str:
    """The replies in a thread or, for None, the messages outside threads."""
    return f"line:{thread}" if thread else "line:"


def sender_key(person_id: str) -> str:
    return f"by:{person_id}"


def in_thread_key(topic_key: str, thread: str) -> str:
    return f"{topic_key}@{thread}"


def meeting_key(meeting: str) -> str:
    """Who joined and left a huddle or call, and what was said aloud in it."""
    return f"call:{meeting}"


def keys_of(entry: Entry) -> set[str]:
    if isinstance(entry, Notice):
        return _keys_of_notice(entry.event)
    message = entry.message
    if entry.deleted:
        return {REVISED, FORGOTTEN} if entry.revised_at == inf else {REVISED}
    keys = {ALL, line_key(message.thread), sender_key(message.sender.id)}
    if entry.revised_at > -inf:
        keys.add(REVISED)
    if message.meeting:
        keys.add(meeting_key(message.meeting))
    for act in entry.acts:
        for key in act.keys():  # noqa: SIM118
            keys.add(key)
            if message.thread and key in TOPICS:
                keys.add(in_thread_key(key, message.thread))
    return keys


def _keys_of_notice(event: Attendance | Gap | OptOut) -> set[str]:
    if isinstance(event, Gap):
        return {GAPS}
    if isinstance(event, OptOut):
        return {OPT_OUTS}
    if isinstance(event, Join | Leave):
        return {meeting_key(event.meeting) if event.meeting else MEMBERS}
    return {CALLS, meeting_key(event.meeting)}
