"""What the bot, a platform's audio and the speech engine say to each other.

Sound is always mono, 16-bit, in the machine's byte order, at RATE samples a second. It is never stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Protocol, runtime_checkable

from core.chat.cards import Card
from core.events import Channel, Gap, Message, Person

RATE = 16_000
BYTES_A_SECOND = 2 * RATE

# `/meeting start` and `/meeting stop` reach the bot as presses of these.
START_MEETING = "meeting_start"
STOP_MEETING = "meeting_stop"


@dataclass(frozen=True, slots=True, kw_only=True)
class Utterance:
    """One speaker's sound from one pause to the next."""

    speaker: Person
    at: float
    sound: bytes = field(repr=False)
    damaged: bool = False  # so much of it was lost on the way that a word may be missing
    phrases: tuple[tuple[float, float], ...] = ()  # where the voice starts and stops, in seconds into the sound

    @property
    def seconds(self) -> float:
        return len(self.sound) / BYTES_A_SECOND

    @property
    def until(self) -> float:
        return self.at + self.seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class Spoken:
    """An utterance in words."""

    speaker: Person
    at: float
    until: float
    text: str
    unsure: bool = False
    gaps: tuple[Gap, ...] = ()  # within it, where a voice gave no words

    def as_message(
        self, message_id: str, *, at: float, meeting: str | None, thread: str | None = None, url: str | None = None
    ) -> Message:
        return Message(
            id=message_id,
            at=at,
            sender=self.speaker,
            text=self.text,
            thread=thread,
            url=url,
            meeting=meeting,
            spoken=True,
            unsure=self.unsure,
            unread=self.gaps[0].reason if self.gaps else None,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class VoiceMessage(Message):
    """A message with a recording that is not transcribed yet. The bot records a plain Message in its place."""

    source: str  # where the platform keeps the recording
    size: int = 0  # in bytes, where the platform says

    @classmethod
    def of(cls, message: Message, *, source: str, size: int) -> "VoiceMessage":
        return cls(**_fields_of(message), source=source, size=size)

    def plain(self) -> Message:
        return Message(**_fields_of(self))


def _fields_of(message: Message) -> dict[str, Any]:
    return {each.name: getattr(message, each.name) for each in fields(Message)}


@runtime_checkable
class ClipSource(Protocol):
    """A platform that has voice messages."""

    async def download(self, clip: VoiceMessage, *, most_bytes: int) -> bytes:
        """Raises InputError where the recording is larger than that, or is not to be had."""


class Ear(Protocol):
    """The bot, as a call sees it. Nothing here may block."""

    def may_hear(self, person: Person) -> bool:
        """Asked for each packet, before it is decoded."""

    def hear(self, person: Person, at: float, sound: bytes, *, lost: bool = False) -> None:
        """The next few milliseconds from one speaker. `lost` marks sound that stands in for what never arrived."""

    def joined(self, person: Person, at: float) -> None: ...

    def left(self, person: Person, at: float) -> None: ...

    def missed(self, at: float, until: float, reason: str) -> None:
        """Something was said in this stretch that cannot be heard."""

    def deafened(self, at: float) -> None:
        """Nothing is heard from then until `restored`."""

    def restored(self, at: float) -> None: ...

    def ended(self, reason: str) -> None:
        """The call is over for the bot."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Posted:
    """A message of the bot's. Words that it shows take its id, a dot and a number as their own."""

    id: str
    url: str


class Call(Protocol):
    """A voice channel, tied to the text channel that keeps its record."""

    @property
    def meeting(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def thread(self) -> str | None:
        """Where the transcript goes, once `announce` has opened it; None where there can be no thread."""

    @property
    def people(self) -> Sequence[Person]: ...

    def now(self) -> float:
        """The platform's time."""

    async def join(self, ear: Ear) -> None:
        """From now until `leave`, the call's attendance in that channel is the ear's to record. Raises InputError."""

    async def announce(self, card: Card) -> Posted:
        """Post in the text channel, and open the transcript's thread there."""

    async def show(self, card: Card) -> Posted:
        """Post where the transcript goes."""

    async def tell(self, card: Card) -> None:
        """Post where those in the call can read it, who may not see the text channel."""

    async def leave(self) -> None: ...


@runtime_checkable
class CallSource(Protocol):
    """A platform whose calls can be heard."""

    async def call_of(self, channel: Channel, person_id: str, *, thread: str | None) -> Call:
        """The call that a person is in, not joined yet. Raises InputError with what to tell them."""
