"""Who is calling, what their token lets them do, and how much it may ask of this process."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from adapters.store.state.agent_tokens import Grant
from bot.features.scope import PUBLIC, ChannelScope
from bot.pipeline.service import Service
from bot.surfaces.http.platform import api_channel, api_person
from core.events import Channel, Person

LARGEST_BODY = 1024 * 1024
BODY_PATIENCE = 30.0  # seconds
MOST_OPEN = {"requests": 64, "event streams": 8, "reports": 2}


class Allowance:
    """A bucket that holds a minute's requests, and fills at that rate."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._left = float(per_minute)
        self._filled_at = time.monotonic()
        self._open = Counter[str]()

    def spend_one(self) -> None:
        now, rate = time.monotonic(), self._per_minute / 60
        self._left, self._filled_at = min(self._per_minute, self._left + (now - self._filled_at) * rate), now
        if self._left < 1:
            cause = f"a token may make {self._per_minute:,} requests a minute (ONRECORD_API_REQUESTS_PER_MINUTE)"
            raise HTTPException(429, cause, {"Retry-After": str(ceil((1 - self._left) / rate))})
        self._left -= 1

    def owe(self, count: int) -> None:
        """For the rest of a batch, which is let in whole even if it is larger than the bucket."""
        self._left -= count

    @contextmanager
    def holding(self, kind: str) -> Iterator[None]:
        if self._open[kind] >= MOST_OPEN[kind]:
            raise HTTPException(429, f"a token may have {MOST_OPEN[kind]} {kind} open at once", {"Retry-After": "1"})
        self._open[kind] += 1
        try:
            yield
        finally:
            self._open[kind] -= 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    service: Service

    grant: Grant | None  # None for the operator
    allowance: Allowance

    @property
    def scope(self) -> ChannelScope:
        """The operator's token is in the dashboard's link, so it reads no more than the pages show."""
        if self.grant:
            return ChannelScope(self.service.store, frozenset(self.grant.channels))
        return ChannelScope(self.service.store, None if self.service.settings.show_private_channels else PUBLIC)

    async def is_revoked(self) -> bool:
        return self.grant is not None and not await self.service.store.tokens.stands(self.grant)

    def must_be_the_operator(self) -> None:
        if self.grant:
            raise HTTPException(403, "this needs the operator's token")

    def own_name(self, given: str | None) -> str | None:
        """An agent goes by the name on its token, and the operator by any."""
        if self.grant is None:
            return given
        if given is not None and given.casefold() != self.grant.agent.casefold():
            raise HTTPException(403, f"this token speaks only as {self.grant.agent}")
        return self.grant.agent

    def sender(self, given: str | None, *, bot: bool | None = None) -> Person:
        name = self.own_name(given)
        if name is None:
            raise HTTPException(422, "sender: the operator's token speaks for anyone, so it must say for whom")
        if self.grant and bot is False:
            raise HTTPException(403, "an agent's token speaks only as a bot")
        return api_person(name, bot=bool(self.grant or bot))

    def channel_to_post_in(self, name: str) -> Channel:
        """Only ever one of the API's own, so that no other platform's record can be written to."""
        channel = api_channel(name)
        if channel is None:
            cause = "this is for the API's own channels, whose names have up to 80 letters, digits, dots and dashes"
            raise HTTPException(403 if ":" in name else 422, cause)
        if self.grant and channel.key not in self.grant.channels:
            raise HTTPException(403, f"this token is not for the API's channel {channel.id!r}")
        return channel


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["user"]
    return caller


Calling = Annotated[Caller, Depends(_caller)]
