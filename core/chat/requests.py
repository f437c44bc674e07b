"""What people ask of the bot: commands and presses of its buttons."""

from dataclasses import dataclass
from typing import Literal

from core.events import Channel, Message, Person


@dataclass(frozen=True, slots=True, kw_only=True)
class OptionSpec:
    name: str
    description: str
    type: Literal["text", "person"] = "text"
    choices: tuple[str, ...] = ()
    required: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class CommandSpec:
    """One `/audit` command, for platforms that want them declared."""

    name: str
    description: str
    options: tuple[OptionSpec, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    channel: Channel
    person: Person
    thread: str | None = None
    bot_is_member: bool = True  # False where the bot cannot read the channel in which it was asked


@dataclass(frozen=True, slots=True, kw_only=True)
class Command(Request):
    """`/audit NAME ARGUMENT`, the same said to the bot by a mention, or the "Check this" action."""

    name: str  # as typed, so possibly empty or misspelt
    argument: str = ""  # typed options arrive joined by spaces, in their declared order
    named: Person | None = None  # the person whom the argument picks out, where the platform resolved one
    mentions: tuple[Person, ...] = ()  # everyone who is mentioned in it
    options: tuple[tuple[str, str], ...] = ()  # the typed options by name, where the platform has them
    message: Message | None = None  # what "Check this" was used on, or what a mention replies to
    public: bool = False  # whether everyone there will see the answer, as with a mention on Discord


@dataclass(frozen=True, slots=True, kw_only=True)
class Press(Request):
    action: str
    value: str
