"""Mentions, meetings, requests, and claims about them.

A request, or a meeting that was opened in words, is known by the id of its message. A huddle or call is known by the
id in its `MeetingStart`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from core.acts.base import Act, Claim, Topic, Who
from core.findings import Verdict
from core.text.periods import DAY, HOUR, Period

MEETINGS = Topic("meetings", count=4, seconds=4 * HOUR)  # openings and closings
REQUESTS = Topic("requests", count=8, seconds=4 * DAY)
MENTIONS = "mentions"  # of people
GROUP_PINGS = "group-pings"


def mention_key(person_id: str) -> str:
    return f"mention:{person_id}"


def attendance_key(meeting: str) -> str:
    """Its closing, and what was said of who came."""
    return f"attendance:{meeting}"


def attendee_key(person_id: str) -> str:
    """Where others listed them as present or absent."""
    return f"attendee:{person_id}"


def asked_key(person_id: str) -> str:
    return f"asked:{person_id}"


def answer_key(request: str) -> str:
    return f"answers:{request}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention(Act):
    """An @-mention. A bare name is none, nor is the one in "@Bo wasn't mentioned"."""

    who: Who = ()  # empty for a group, such as @here

    def keys(self) -> Iterable[str]:
        return (MENTIONS, *map(mention_key, self.who)) if self.who else (GROUP_PINGS,)


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenMeeting(Act):
    """A meeting starts now. Whoever writes in it attends, with no act of their own."""

    title: str  # a few of the message's words, such as "sprint planning"
    elsewhere: bool = False  # it is held in a room or on a call, so to write here is not to attend

    def keys(self) -> Iterable[str]:
        return (MEETINGS.key,)


@dataclass(frozen=True, slots=True, kw_only=True)
class CloseMeeting(Act):
    meeting: str

    def keys(self) -> Iterable[str]:
        return (MEETINGS.key, attendance_key(self.meeting))


@dataclass(frozen=True, slots=True, kw_only=True)
class Attend(Act):
    """An answer to a roll call, apologies, or a bot's notice of who joined."""

    meeting: str
    who: Who = ()  # where it is not the sender
    absent: bool = False  # "can't make it today"

    def keys(self) -> Iterable[str]:
        return (attendance_key(self.meeting), *map(attendee_key, self.who))


@dataclass(frozen=True, slots=True, kw_only=True)
class Request(Act):
    """A question, or a request to do something. A message makes at most one."""

    asked: tuple[Who, ...] = ()  # empty where it is put to the room

    def keys(self) -> Iterable[str]:
        return (REQUESTS.key, *(asked_key(person_id) for who in self.asked for person_id in who))


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Act):
    """A reply to someone else's request, however good or bad."""

    request: str
    holding: bool = False  # it only puts the answer off ("will check") or asks back

    def keys(self) -> Iterable[str]:
        return (answer_key(self.request),)


class Place(StrEnum):
    """Where a claim puts what happened."""

    UNSTATED = "unstated"
    HERE = "here"  # "above", "in this thread", "in this channel"
    ELSEWHERE = "elsewhere"  # "by email", "on the ticket", "in #ops"


@dataclass(frozen=True, slots=True, kw_only=True)
class PeopleClaim(Claim):
    people: tuple[Who, ...]  # it is said of each of them
    negated: bool = False
    place: Place = Place.UNSTATED

    def rests_on_evidence_alone(self, verdict: Verdict) -> bool:
        """A mention, an attendance or a reply that is on record refutes a denial, and bears out an assertion."""
        return verdict is (Verdict.CONTRADICTED if self.negated else Verdict.SUPPORTED)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mentioned(PeopleClaim):
    """That people were tagged. In a thread it is about that thread, unless `whole_channel` is set."""

    kind: ClassVar[str] = "mention"
    by: Who = ()  # who is said to have tagged them; empty for anyone
    # Where it names a subject or a message: the messages about that, which may be none. None where it names neither.
    messages: tuple[str, ...] | None = None
    period: Period | None = None  # where it names a time
    whole_channel: bool = False  # "in this channel"


@dataclass(frozen=True, slots=True, kw_only=True)
class Present(PeopleClaim):
    """That people attended. To have been late, or to have left early, is no such claim."""

    kind: ClassVar[str] = "presence"
    meetings: tuple[str, ...]  # every meeting that may be meant, the likeliest first; empty if none here is
    unnamed: bool = False  # it names no meeting and no time: "Bo wasn't present"


@dataclass(frozen=True, slots=True, kw_only=True)
class Replied(PeopleClaim):
    """That people replied or, with no `people`, that anyone did. "That's not an answer" is no such claim."""

    kind: ClassVar[str] = "response"
    # Every request that may be meant, the likeliest first; empty if none here is. For "replied in this thread", where
    # nothing was asked of them, the thread's root.
    requests: tuple[str, ...]
