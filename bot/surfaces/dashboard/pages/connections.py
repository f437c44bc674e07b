"""The state of each connection, and the modes of each channel."""

from collections import Counter
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, field_validator

from adapters.store.state.modes import Mode
from bot.pipeline.service import Service
from bot.surfaces.dashboard.rendering import PageNumber, Running, may_show, page
from core.chat.cards import Card, Strong
from core.events import Channel

router = APIRouter()

_ON_A_PAGE = 30
_TITLES = {"slack": "Slack", "discord": "Discord", "room": "Local room", "api": "HTTP API"}


@router.get("/connections")
async def connections(
    request: Request, service: Running, search: str = "", number: PageNumber = 1, saved: str = "", stale: str = ""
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
        chosen_in=roster.chosen_modes,
        default_in=roster.default_mode,
        modes=list(Mode),
        may_show=partial(may_show, service),
        search=search,
        saved=saved,
        stale=stale,
        number=number,
        has_more=len(found) > number * _ON_A_PAGE,
    )


class ModeForm(BaseModel):
    """A mode that is left out follows the default. `was_…` is what the page showed."""

    channel: str
    people: Mode | None = None
    bots: Mode | None = None
    was_people: Mode | None = None
    was_bots: Mode | None = None
    search: str = ""
    number: int = 1

    @field_validator("people", "bots", "was_people", "was_bots", mode="before")
    @classmethod
    def _default_if_empty(cls, value: str) -> str | None:
        return value or None


@router.post("/connections")
async def set_modes(service: Running, form: Annotated[ModeForm, Form()]) -> Response:
    roster = service.roster
    await roster.refresh()
    channel = next((each for each in roster.channels if each.key == form.channel), None)
    if channel is None:
        raise HTTPException(404, "OnRecord is no longer in that channel.")
    is_stale = roster.chosen_modes(channel) != {"people": form.was_people, "bots": form.was_bots}
    if not is_stale:
        before = roster.mode(channel), roster.mode(channel, bots=True)
        await roster.set_modes(channel, people=form.people, bots=form.bots)
        if (after := (roster.mode(channel), roster.mode(channel, bots=True))) != before:
            await _tell(service, channel, *after)
    outcome = {"stale" if is_stale else "saved": channel.key}
    query = urlencode({"search": form.search, "page": form.number, **outcome}, errors="replace")
    return RedirectResponse(f"/connections?{query}#saved", 303)


async def _tell(service: Service, channel: Channel, people: Mode, bots: Mode) -> None:
    """As `/audit mode` does: people should know when what is recorded of them changes."""
    news = "Whoever runs OnRecord changed its mode in this channel: "
    if not await service.announce(
        channel, Card.saying(news, Strong(people), " for people, ", Strong(bots), " for bots.")
    ):
        raise HTTPException(502, "The mode is changed, but it could not be announced. Please tell the channel.")
