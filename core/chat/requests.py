"""What people ask of the bot: commands and presses of its buttons."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from core.events import Channel, Message, Person

ASK = "ask"
RECORD = "put on record"  # the name of the command that a message's menu gives; it cannot be typed

_ASKS = re.compile(r"(who|what|when|where|which|why|how)(s|se|m)?\b\S* \S|\S+ [^?]+\?", re.IGNORECASE | re.DOTALL)
_NEAR_MISS = 0.75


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
    mentions: tuple[Person, ...] = ()  # everyone whom it mentions or picks out, where the platform resolved them
    options: tuple[tuple[str, str], ...] = ()  # the typed options by name, where the platform has them
    message: Message | None = None  # what "Check this" was used on, or what a mention replies to
    public: bool = False  # whether everyone there will see the answer, as with a mention on Discord
    said_in: str | None = None  # the id of that mention


@dataclass(frozen=True, slots=True, kw_only=True)
class Press(Request):
    action: str
    value: str


def is_question(said: str) -> bool:
    return _ASKS.match(said.strip()[:1000]) is not None


def split_command(said: str) -> tuple[str, str]:
    name, argument, *_ = [*said.split(maxsplit=1), "", ""]
    return name.lower().rstrip(".,:;!?"), argument.strip()


def is_command(said: str, commands: Iterable[CommandSpec]) -> bool:
    """Whether the words after an opening "@OnRecord" are for the bot alone, and so stay off the record.

    Any other message that mentions the bot is recorded, and answered as a question too.
    """
    name, argument = split_command(said)
    known = ["", "tally", *(command.name for command in commands)]
    is_misspelt = not argument and bool(get_close_matches(name[:40], known, cutoff=_NEAR_MISS))
    return name in known or is_misspelt or is_question(said)
