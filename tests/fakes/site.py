"""The real server, service and store, with the room and a team's platform that is held in memory."""

import itertools
import json
import re
import time
from contextlib import AsyncExitStack
from html import unescape

import httpx

from adapters.store.store import open_store
from bot.config.live_settings import apply_changes
from bot.config.settings import Settings
from bot.ops.server import local_platforms, open_server
from bot.ops.service import open_service
from bot.surfaces.http.tokens import operator_token
from core.events import Channel, Message
from tests.fakes.chatter import person
from tests.fakes.room import BRISK, MemoryPlatform
from tests.fakes.waiting import until

OPEN = Channel(platform="slack", workspace="team", id="C1", name="general")
CLOSED = Channel(platform="slack", workspace="team", id="C2", name="board")
PAGES = ("room", "claims", "meetings", "votes", "agents", "cases", "reports", "spending", "connections", "settings")


class Team(MemoryPlatform):
    name = "slack"

    def is_public(self, channel):
        return channel == OPEN


def words_in(markup):
    """What a page says, without its tags and on one line."""
    return " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


def slack_export(folder):
    """A public channel with a vote, a private channel and a direct message. The last two speak of a merger."""
    people = [{"id": f"U{name}", "name": name, "team_id": "T1"} for name in ("Ana", "Bo", "Cy")]
    files = {
        "users.json": people,
        "channels.json": [{"id": "C1", "name": "general"}],
        "groups.json": [{"id": "G1", "name": "board"}],
        "dms.json": [{"id": "D1", "members": ["UAna", "UBo"]}],
    }
    for name, subject in {"general": "Redis", "board": "Merger", "D1": "Merger"}.items():
        texts = [f"Vote: Postgres or {subject}?", f"I vote for {subject}", f"I vote for {subject}", "Bo didn't vote"]
        files[f"{name}/2026-03-02.json"] = [
            {"type": "message", "user": people[number % 3]["id"], "text": text, "ts": f"{1772442000 + number}.000100"}
            for number, text in enumerate(texts)
        ]
    joined = {"type": "message", "subtype": "channel_join", "user": "UCy", "text": "joined", "ts": "1772441000.000100"}
    files["general/2026-03-02.json"].insert(0, joined)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


class Site:
    def __init__(self, home, database_url=None):
        self.home = home
        self.team = Team()
        self._database_url = database_url
        self._running = AsyncExitStack()
        self._ids = map(str, itertools.count(1))

    async def start(self, **settings):
        await self.stop()
        enter = self._running.enter_async_context
        self.settings = Settings.model_construct(home=self.home, port=0, **settings)
        self.store = await enter(open_store(self.home, self.settings.rules, url=self._database_url))
        await apply_changes(self.store, self.settings)
        platforms = [self.team, *local_platforms(self.settings, self.store)]
        self.service = await enter(open_service(self.store, platforms, self.settings, BRISK))
        self.address = await enter(open_server(self.service))
        self.token = operator_token(self.settings)
        self.link = f"{self.address}/?token={self.token}"
        # Nothing here is encrypted, and loading the certificates is slow.
        client = httpx.AsyncClient(base_url=self.address, headers={"Origin": self.address}, verify=False, timeout=100)
        self.http = await enter(client)
        await self.http.get(self.link)
        await self.service.connected(self.team.name)
        await until(lambda: self.service.is_connected("room"))
        await self.service.settled()
        return self

    async def stop(self):
        await self._running.aclose()

    async def read(self, path):
        response = await self.http.get(path)
        assert response.status_code == 200, response.text
        return words_in(response.text)

    async def do(self, name, deed, *, channel="room", **fields):
        """In the room. Returns the markup of the last answer that they were shown."""
        response = await self.http.post(f"/room/{channel}", json={"name": name, "do": deed, **fields})
        assert response.status_code == 200, response.text
        await self.service.settled()
        return "".join(json.loads(line)["html"] for line in response.text.splitlines()[-1:])

    async def write(self, name, text, **fields):
        return await self.do(name, "say", text=text, **fields)

    async def press(self, name, label, markup):
        action, value = re.search(rf'data-action="(\w+)" data-value="([^"]*)"[^>]*>{label}<', markup).groups()
        return await self.do(name, "press", action=action, value=value)

    async def drop(self, file, content, name="Ana", **options):
        response = await self.http.put("/room/room", params={"name": name, **options}, files={"file": (file, content)})
        await self.service.settled()
        return response

    async def change(self, **settings):
        return await self.http.post("/settings", data=settings)

    async def happen(self, channel, *events):
        """On the team's platform."""
        await self.service.discovered(channel, switch_on=True)
        await self.service.record(channel, events)
        await self.service.settled()

    async def say(self, channel, sender, text, *, bot=False, **fields):
        said = Message(id=next(self._ids), at=time.time(), sender=person(sender, bot=bot), text=text, **fields)
        await self.happen(channel, said)
        return said
