"""The state of each connection, and the modes of each channel."""

import logging
from collections import Counter
from functools import partial
from secrets import token_hex
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from adapters.store.state.modes import Mode
from bot.config.logs import describe
from bot.ops.service import Service
from bot.surfaces.dashboard.rendering import PageNumber, Running, page
from bot.surfaces.dashboard.visibility import may_show
from core.chat.cards import Card, Strong
from core.chat.platform import Destination
from core.events import Channel

logger = logging.getLogger(__name__)
router = APIRouter()

_ON_A_PAGE = 30
_TITLES = {"slack": "Slack", "discord": "Discord", "room": "Local room", "api": "HTTP API"}


@router.get("/connections")
async def connections(
    request: Request, service: Running, search: str = "", number: PageNumber = 1, saved: str = ""
) -> Response:
    roster, wanted = service.roster, search.strip().lstrip("#").casefold()
    channels = roster.channels
    recorded = Counter(channel.platform for channel in channels if roster.is_recording(channel))
    found = [each for each in channels if wanted in each.label.casefold() or wanted in each.key.casefold()]
    found.sort(key=lambda each: (each.label.casefold(), each.key))
    platforms = [
        {
            "name": name,
            "title": _TITLES.get(name, name),
            "is_set_up": name in service.platforms,
            "is_connected": name in service.platforms and service.is_connected(name),
            "recorded": recorded[name],
        }
        for name in dict.fromkeys(["slack", "discord", *service.platforms])
    ]
    return page(
        request,
        "connections",
        platforms=platforms,
        titles=_TITLES,
        has_key=service.models.has_key,
        channels=found[(number - 1) * _ON_A_PAGE :][:_ON_A_PAGE],
        count=len(channels),
        mode_of=roster.mode,
        modes=list(Mode),
        may_show=partial(may_show, service),
        search=search,
        saved=saved,
        number=number,
        has_more=len(found) > number * _ON_A_PAGE,
    )


@router.post("/connections")
async def set_modes(
    service: Running,
    channel: Annotated[str, Form()],
    people: Annotated[Mode, Form()],
    bots: Annotated[Mode, Form()],
    search: Annotated[str, Form()] = "",
    number: Annotated[int, Form()] = 1,
) -> Response:
    roster = service.roster
    chosen = next((each for each in roster.channels if each.key == channel), None)
    if chosen is None:
        raise HTTPException(404, "OnRecord is no longer in that channel.")
    if (people, bots) != (roster.mode(chosen), roster.mode(chosen, bots=True)):
        await roster.set_modes(chosen, people=people, bots=bots)
        await _tell(service, chosen, people, bots)
    query = urlencode({"search": search, "page": number, "saved": channel}, errors="replace")
    return RedirectResponse(f"/connections?{query}#saved", 303)


async def _tell(service: Service, channel: Channel, people: Mode, bots: Mode) -> None:
    """As `/audit mode` does: people should know when what is recorded of them changes."""
    card = Card.saying(
        "Whoever runs OnRecord changed its mode in this channel: ",
        Strong(people),
        " for people, ",
        Strong(bots),
        " for bots.",
    )
    try:
        await service.platforms[channel.platform].post(Destination(channel=channel), card, tag="mode-" + token_hex(8))
    except Exception as error:
        logger.warning("could not announce a change of mode in %s (%s)", channel.key, describe(error))
        raise HTTPException(
            502, "The mode is changed, but it could not be announced. Please tell the channel."
        ) from None
