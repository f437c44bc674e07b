"""The local room."""

import asyncio
import json
from base64 import b64encode
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse, StreamingResponse
from pydantic import BaseModel, Field

from bot.config.settings import Settings
from bot.surfaces.dashboard.rendering import Running, html, page
from bot.surfaces.room.acting import LONGEST_NAME, LONGEST_TEXT, Actor, person_called
from bot.surfaces.room.chat import read_chat
from bot.surfaces.room.dropping import LARGEST_FILE, take_file
from bot.surfaces.room.place import MAIN, PLATFORM
from bot.surfaces.room.platform import RoomPlatform, demo_messages
from core.chat.cards import Card
from core.events import Channel, Person

router = APIRouter()


class Someone(BaseModel):
    name: str
    id: str = ""
    bot: bool = False

    @property
    def person(self) -> Person:
        return person_called(self.name, bot=self.bot, person_id=self.id)


class Deed(Someone):
    do: Literal["say", "edit", "delete", "react", "check", "press", "demo"]
    message: str = ""
    text: str = ""
    thread: str | None = None
    emoji: str = Field("👍", min_length=1, max_length=100)
    action: str = ""
    value: str = ""


class Upload(Someone):
    file: str


def has_a_team(settings: Settings) -> bool:
    return bool(settings.slack_bot_token or settings.discord_token)


async def _channels(service: Running) -> list[Channel]:
    return list(dict.fromkeys([MAIN, *(each for each in service.roster.channels if each.platform == PLATFORM)]))


async def _channel(channels: Annotated[list[Channel], Depends(_channels)], channel_id: str) -> Channel:
    if channel := next((each for each in channels if each.id == channel_id), None):
        return channel
    raise HTTPException(404, "The room has no such channel.")


Here = Annotated[Channel, Depends(_channel)]


@router.get("/")
async def front_page(service: Running) -> Response:
    return RedirectResponse("/claims" if has_a_team(service.settings) else "/room", 303)


@router.get("/room")
async def main_channel(request: Request, service: Running, reader: str = "") -> Response:
    return await any_channel(request, service, MAIN, reader=reader)


@router.get("/room/{channel_id}")
async def any_channel(
    request: Request, service: Running, channel: Here, reader: str = "", message: str = ""
) -> Response:
    room = service.platforms[PLATFORM]
    assert isinstance(room, RoomPlatform)
    return page(
        request,
        "room",
        channel=channel,
        channels=await _channels(service),
        chat=await read_chat(service, room, channel, reader_id=reader, around=message),
        is_main=channel == MAIN,
        reader=reader,
        sought=message,
        limits={"name": LONGEST_NAME, "text": LONGEST_TEXT, "file": LARGEST_FILE},
    )


@router.post("/room/{channel_id}")
async def act(request: Request, service: Running, channel: Here, deed: Deed) -> Response:
    actor = Actor(service, channel, deed.person)
    deeds = {
        "say": lambda: actor.say(deed.text, deed.thread),
        "edit": lambda: actor.edit(deed.message, deed.text),
        "delete": lambda: actor.delete(deed.message),
        "react": lambda: actor.react(deed.message, deed.emoji),
        "check": lambda: actor.check(deed.message),
        "press": lambda: actor.press(deed.action, deed.value, deed.thread),
        "demo": lambda: Actor(service, MAIN, deed.person).record(*demo_messages()),
    }
    return _answer(request, deed.person, await deeds[deed.do]())


@router.put("/room/{channel_id}", max_body_size=LARGEST_FILE)
async def drop(request: Request, service: Running, channel: Here, upload: Annotated[Upload, Query()]) -> Response:
    person = upload.person
    with TemporaryDirectory(prefix="onrecord-upload-") as folder:
        path = Path(folder, _file_name(upload.file))
        await asyncio.to_thread(path.write_bytes, await request.body())
        outcome = await take_file(service, channel, person, path)
    if isinstance(outcome, Channel):
        return Response(json.dumps({"go": f"/room/{outcome.id}"}) + "\n", media_type="application/x-ndjson")
    return _answer(request, person, outcome)


def _answer(request: Request, person: Person, card: Card | None) -> Response:
    """A line for the card, and one for each that takes its place. They are kept nowhere but in the page."""

    async def lines(card: Card | None) -> AsyncIterator[str]:
        while card:
            content = b64encode(card.file.content).decode() if card.file else ""
            yield json.dumps({"html": html(request, "answer", card=card, person=person, content=content)}) + "\n"
            card = await card.sequel() if card.sequel else None

    return StreamingResponse(lines(card), media_type="application/x-ndjson")


def _file_name(given: str) -> str:
    name = "".join(letter for letter in given if letter.isprintable() and letter not in '/\\:*?"<>|')
    return name[-60:].strip(". ") or "file"
