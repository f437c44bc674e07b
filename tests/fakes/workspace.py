"""What each loopback platform offers, so that one suite of dialogues can run against all of them."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass
class Shown:
    """Something that the bot put before people."""

    id: str
    channel: str  # by name; for a thread, its parent's; for a direct message, "@" and the person's name
    thread: str | None  # the id of the thread's root
    text: str  # all that a reader sees, without markup or escapes
    links: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)  # their labels
    files: dict[str, bytes] = field(default_factory=dict)
    only_for: str | None = None  # the one person who can see it
    pings: list[str] = field(default_factory=list)  # whom the real platform would have notified
    edits: int = 0


class Workspace(Protocol):
    """An async context manager. People and channels go by name; an unknown person is created on first use.

    "@name" and "@OnRecord" in what people say become the platform's real mentions. What happens while the bot is not
    connected stays in the history and is not delivered. Requests that the real platform would refuse are refused, and
    noted in `violations`.
    """

    environment: dict[str, str]  # the settings that point `onrecord run` here, with the channel "general" switched on
    shown: list[Shown]  # oldest first, as they now read; deleted ones are gone
    violations: list[str]

    def add_person(self, name, *, admin=False, bot=False): ...
    def add_group(self, name, *members): ...  # a user group or a role
    async def add_channel(self, name, *, with_bot=True, members=None): ...  # `members` makes it private to them
    async def connected(self): ...  # returns once the bot is listening
    async def until(self, condition): ...  # returns the condition's first true value

    async def say(self, sender, text, *, channel="general", thread=None) -> str: ...  # the message's id
    async def edit(self, message_id, text): ...
    async def delete(self, message_id): ...
    async def react(self, person, message_id, emoji, *, added=True): ...  # "+1" and "-1" work everywhere
    async def join_call(self, person, *, channel="general"): ...  # its huddle, or the voice channel that goes with it
    async def leave_call(self, person, *, channel="general"): ...

    # These return the bot's answer, once it is complete.
    async def command(self, person, text, *, channel="general") -> Shown: ...  # `/audit TEXT`
    async def check_this(self, person, message_id, item="Check this") -> Shown: ...  # or another item of its menu
    async def press(self, person, shown, label) -> Shown | None: ...
