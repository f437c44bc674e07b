"""The live stream of findings, as server-sent events."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query
from fastapi.responses import StreamingResponse

from adapters.reports.json_report import dump
from adapters.store.log.browsing import Keys
from bot.features.api import finding_form
from bot.features.scope import UnknownChannelError
from bot.surfaces.http.api.callers import Caller, Calling
from bot.surfaces.http.api.reading import Channels
from bot.surfaces.http.platform import api_channel

router = APIRouter(tags=["record"])

KEEP_ALIVE = 15.0  # seconds; proxies drop a connection that stays silent
_LAST_POSITION = 2**53


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


async def _hold_a_stream(caller: Calling) -> AsyncIterator[None]:
    with caller.allowance.holding("event streams"):
        yield


@router.get("/events", response_class=EventStream, dependencies=[Depends(_hold_a_stream)])
async def stream_events(
    caller: Calling,
    channels: Channels = (),
    after: Annotated[
        int | None,
        Query(ge=0, le=_LAST_POSITION, description="The last id that you saw, or 0 for all."),
    ] = None,
    last_event_id: Annotated[int | None, Header(ge=0, le=_LAST_POSITION, description="It overrides `after`.")] = None,
) -> EventStream:
    """An event named `finding` whenever one appears or changes, with the finding as its data."""
    keys = {await _key(caller, name) for name in channels} if channels else caller.scope.keys
    head = await caller.service.store.feed.head()
    start = next(given for given in (last_event_id, after, head) if given is not None)
    # An id from beyond the head is from before a restore.
    return EventStream(_events(caller, min(start, head), keys), headers={"X-Accel-Buffering": "no"})


async def _key(caller: Caller, name: str) -> str:
    """One may listen to a channel of the API's before its first message."""
    try:
        return (await caller.scope.channel(name)).key
    except UnknownChannelError:
        if (channel := api_channel(name)) and (caller.grant is None or channel.key in caller.grant.channels):
            return channel.key
        raise


async def _events(caller: Caller, after: int, keys: Keys) -> AsyncIterator[str]:
    yield f"id: {after}\nevent: ready\ndata: {{}}\n\n"
    spoke_at = time.monotonic()
    async with aclosing(caller.service.store.feed.follow(after, keys)) as feed:
        async for changes in feed:
            if not changes and time.monotonic() - spoke_at < KEEP_ALIVE:
                continue
            if await caller.is_revoked():
                return
            events = (f"id: {at}\nevent: finding\ndata: {dump(finding_form(finding))}\n\n" for at, finding in changes)
            yield "".join(events) or ":\n\n"
            spoke_at = time.monotonic()
