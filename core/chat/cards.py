"""What the bot says, before a platform gives it its own markup.

Every string here is plain text. An adapter escapes all of it, so that nothing quoted can ping, format or unfurl.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from core.findings import Verdict


@dataclass(frozen=True, slots=True)
class Strong:
    text: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Moment:
    """A time, shown in each reader's own zone."""

    at: float
    with_date: bool = False


Span: TypeAlias = str | Strong | Code | Link | Moment
Line: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    heading: str | None = None
    lines: tuple[Line, ...]

    @property
    def with_heading(self) -> tuple[Line, ...]:
        return ((Strong(self.heading),), *self.lines) if self.heading else self.lines


@dataclass(frozen=True, slots=True, kw_only=True)
class Button:
    """Action and value together stay within 90 characters, and a press must make sense after a restart."""

    label: str
    action: str
    value: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """One message from the bot. An adapter cuts what its platform cannot show, and sends the whole as a file."""

    title: str | None = None
    sections: tuple[Section, ...]
    buttons: tuple[Button, ...] = ()
    file: File | None = None
    verdict: Verdict | None = None  # gives the card its colour, where the platform has colours
    # On a pending answer: show this card, then await the one that takes its place. It does not raise.
    sequel: "Callable[[], Awaitable[Card]] | None" = field(default=None, compare=False, repr=False)

    @classmethod
    def saying(cls, *spans: Span) -> "Card":
        return cls(sections=(Section(lines=(spans,)),))
