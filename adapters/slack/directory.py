"""The names behind Slack's ids, looked up once and never waited for past a deadline."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import TypeVar

from cachetools import TTLCache

from adapters.slack.api import Api, RefusedError
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import Record, part, parts, string
from adapters.slack.translation.people import Names, person_from_user
from core.events import Person

T = TypeVar("T")

_PRELOADED_PEOPLE = 4_000
_LOOKUPS_AT_ONCE = 8
_ASK_AGAIN_AFTER = 3_600


class Directory:
    def __init__(self, api: Api, tasks: Tasks) -> None:
        self._api = api
        self._tasks = tasks
        self._people: dict[str, Person] = {}
        self._bots: dict[str, Person] = {}
        self._channels: dict[str, str] = {}
        self._groups: dict[str, str] = {}
        self._lookups: dict[str, asyncio.Task[object]] = {}
        self._asked: TTLCache[str, bool] = TTLCache(inf, _ASK_AGAIN_AFTER)
        self._slots = asyncio.Semaphore(_LOOKUPS_AT_ONCE)

    def names(self) -> Names:
        return Names(people=self._people, bots=self._bots, channels=self._channels, groups=self._groups)

    def note_user(self, user: Record) -> Person:
        """Take in a user record. Events about people from other organisations can leave out their names."""
        person = person_from_user(user)
        if person.name != person.id:
            self._people[person.id] = person
        return self._people.get(person.id, person)

    def note_channel(self, channel_id: str, name: str) -> None:
        self._channels[channel_id] = name

    async def preload(self) -> None:
        """Learn most names ahead of need, so that an event seldom waits for one."""
        async for page in self._api.pages("users.list"):
            for user in parts(page, "members"):
                self.note_user(user)
            if len(self._people) >= _PRELOADED_PEOPLE:
                return

    def if_known(self, translate: Callable[[Names], T]) -> T | None:
        """The translation, unless it needs names that are still to come. Their look-ups are started."""
        translated = translate(names := self.names())
        return None if self._ask_for(names.unknown) else translated

    async def with_names(self, translate: Callable[[Names], T], *, wait: float) -> T:
        """Translate with the names that can be had in time; an id stands in for any other."""
        translated = translate(names := self.names())
        if lookups := self._ask_for(names.unknown):
            await asyncio.wait(lookups, timeout=max(wait, 0))
            return translate(self.names())
        return translated

    def _ask_for(self, unknown: set[str]) -> list[asyncio.Task[object]]:
        for slack_id in unknown - self._lookups.keys():
            if slack_id not in self._asked:
                self._lookups[slack_id] = self._tasks.start(self._look_up(slack_id))
        return [self._lookups[slack_id] for slack_id in unknown & self._lookups.keys()]

    async def _look_up(self, slack_id: str) -> None:
        try:
            async with self._slots:
                with suppress(RefusedError):
                    await self._fetch(slack_id)
            self._asked[slack_id] = True
        finally:
            del self._lookups[slack_id]

    async def _fetch(self, slack_id: str) -> None:
        match slack_id[:1]:
            case "U" | "W":
                self.note_user(part(await self._api.call("users.info", user=slack_id), "user"))
            case "B":
                bot = part(await self._api.call("bots.info", bot=slack_id), "bot")
                name = string(bot, "name") or slack_id
                self._bots[slack_id] = Person(id=string(bot, "user_id") or slack_id, name=name, bot=True)
            case "C" | "G":
                channel = part(await self._api.call("conversations.info", channel=slack_id), "channel")
                if not channel.get("is_private"):
                    self.note_channel(slack_id, string(channel, "name") or slack_id)
            case "S":
                for group in parts(await self._api.call("usergroups.list"), "usergroups"):
                    self._groups[string(group, "id")] = string(group, "handle", "name")
