"""The local room."""

import json
from base64 import b64encode
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse, StreamingResponse
from pydantic import BaseModel, Field

from bot.features.demo import MAIN
from bot.pipeline.service import Service
from bot.surfaces.dashboard.rendering import Running, html, may_show, page
from bot.surfaces.room.acting import LONGEST_NAME, LONGEST_TEXT, Actor, room_person
from bot.surfaces.room.chat import read_chat
from bot.surfaces.room.dropping import LARGEST_DROP, MOST_FILES, remove
from bot.surfaces.room.platform import PLATFORM, RoomPlatform, demo_messages, is_private
from core.chat.cards import Card
from core.chat.requests import RECORD
from core.errors import InputError
from core.events import Channel, Person

router = APIRouter()


class RoomUser(BaseModel):
    name: str
    id: str = ""
    bot: bool = False

    @property
    def person(self) -> Person:
        return room_person(self.name, bot=self.bot, person_id=self.id)


class RoomAction(RoomUser):
    do: Literal["say", "edit", "delete", "react", "check", "record", "press", "demo"]
    message: str = ""
    text: str = ""
    thread: str | None = None
    emoji: str = Field("👍", min_length=1, max_length=100)
    action: str = ""
    value: str = ""


async def _channels(service: Running) -> list[Channel]:
    return list(dict.fromkeys([MAIN, *(each for each in service.roster.channels if each.platform == PLATFORM)]))


async def _channel(channels: Annotated[list[Channel], Depends(_channels)], channel_id: str) -> Channel:
    if channel := next((each for each in channels if each.id == channel_id), None):
        return channel
    raise HTTPException(404, "The room has no such channel.")


Known = Annotated[Channel, Depends(_channel)]


async def _shown_channel(service: Running, channel: Known) -> Channel:
    if not may_show(service, channel):
        raise HTTPException(403, "That channel is private.")
    return channel


Here = Annotated[Channel, Depends(_shown_channel)]


@router.get("/")
async def front_page(service: Running) -> Response:
    return RedirectResponse("/claims" if service.settings.has_a_team else "/room", 303)


@router.get("/room")
async def main_channel(request: Request, service: Running, reader: str = "") -> Response:
    return await any_channel(request, service, MAIN, reader=reader)


@router.get("/room/{channel_id}")
async def any_channel(
    request: Request, service: Running, channel: Known, reader: str = "", message: str = ""
) -> Response:
    is_shown = may_show(service, channel)
    return page(
        request,
        "room",
        channel=channel,
        channels=await _channels(service),
        chat=await read_chat(service, _room(service), channel, reader_id=reader, around=message) if is_shown else None,
        is_private=is_private,
        is_main=channel == MAIN,
        reader=reader,
        sought=message,
        limits={"name": LONGEST_NAME, "text": LONGEST_TEXT, "drop": LARGEST_DROP, "files": MOST_FILES},
    )


@router.post("/room/{channel_id}")
async def act(request: Request, service: Running, channel: Here, action: RoomAction) -> Response:
    actor = Actor(service, channel, action.person)
    handlers = {
        "say": lambda: actor.say(action.text, action.thread),
        "edit": lambda: actor.edit(action.message, action.text),
        "delete": lambda: actor.delete(action.message),
        "react": lambda: actor.react(action.message, action.emoji),
        "check": lambda: actor.choose("check", action.message),
        "record": lambda: actor.choose(RECORD, action.message),
        "press": lambda: actor.press(action.action, action.value, action.thread),
        "demo": lambda: Actor(service, MAIN, action.person).record(*demo_messages()),
    }
    return _answer(request, action.person, await handlers[action.do]())


@router.delete("/room/{channel_id}")
async def remove_channel(service: Running, channel: Known) -> Response:
    if channel == MAIN:
        raise InputError("only a channel that was dropped in can be removed")
    await remove(service, channel)
    return Response(status_code=204)


@router.get("/room/{channel_id}/files/{post_id}")
async def attachment(service: Running, channel: Here, post_id: str, reader: str = "") -> Response:
    for post in _room(service).posts_in(channel, reader):
        if post.id == post_id and post.card.file:
            return Response(post.card.file.content, media_type="application/octet-stream")
    raise HTTPException(404, "That file is no longer there.")


def _room(service: Service) -> RoomPlatform:
    room = service.platforms[PLATFORM]
    assert isinstance(room, RoomPlatform)
    return room


def _answer(request: Request, person: Person, card: Card | None) -> Response:
    """A line for the card, and one for each that takes its place. They are kept nowhere but in the page."""

    async def lines(card: Card | None) -> AsyncIterator[str]:
        while card:
            content = b64encode(card.file.content).decode() if card.file else ""
            yield json.dumps({"html": html(request, "answer", card=card, person=person, content=content)}) + "\n"
            card = await card.sequel() if card.sequel else None

    return StreamingResponse(lines(card), media_type="application/x-ndjson")
