"""The loopback Discord as tests use it: starting it, asking the bot, and breaking things."""

import asyncio

from aiohttp import web

from tests.fakes.discord.changes import Changes
from tests.fakes.discord.community import Community
from tests.fakes.discord.gateway import Gateway
from tests.fakes.discord.interactions import Interactions
from tests.fakes.discord.rest import PREFIX, Fault, Rest
from tests.fakes.discord.routes import Routes
from tests.fakes.discord.screen import Screen, buttons_of
from tests.fakes.discord.server import BOT_NAME, Server

POSTING = r"POST /channels/\d+/messages$"
_TOKEN = "loopback-discord-token"
_COMMAND, _PRESS = 2, 3
_VOICE_MESSAGE = 1 << 13


class FakeDiscord(Community):
    """A Workspace. Refusals that the bot cannot foresee, such as a message that is gone, are not violations."""

    def __init__(self):
        server = Server()
        self.gateway, self.screen = Gateway(server, _TOKEN), Screen(server)
        super().__init__(Changes(server, self.gateway, self.screen))
        self.routes, self.interactions = Routes(self.changes), Interactions(self.changes)
        self.rest = Rest(_TOKEN, self.routes.table | self.interactions.table)
        self.shown, self.violations = self.screen.shown, self.rest.violations
        self.downloads, self._attachments = 0, {}
        self.add_category("general")

    async def __aenter__(self):
        application = web.Application(client_max_size=25 << 20)
        application.router.add_get("/gateway", self.gateway.serve)
        application.router.add_get("/attachments/{name}", self._serve_attachment)
        application.router.add_route("*", PREFIX + "/{path:.*}", self.rest.serve)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway.url = f"ws://{self._address}/gateway"
        return self

    async def __aexit__(self, *_):
        for fault in self.rest.faults:
            fault.release()
        await self._runner.cleanup()

    @property
    def environment(self):
        return {
            "DISCORD_TOKEN": _TOKEN,
            "ONRECORD_DISCORD_API_URL": f"http://{self._address}{PREFIX}",
            "ONRECORD_DISCORD_GATEWAY_URL": self.gateway.url,
            "ONRECORD_DISCORD_CHANNELS": ",".join(self.listed),
        }

    async def connected(self):
        await self.until(lambda: self.gateway.listening, timeout=60)

    async def disconnected(self):
        await self.until(lambda: not self.gateway.listening)

    async def until(self, condition, timeout=20):  # noqa: ASYNC109
        try:
            async with asyncio.timeout(timeout):
                while not (value := condition()):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise TimeoutError(f"still waiting; shown: {self.shown}; violations: {self.violations}") from None
        return value

    async def command(self, person, text, *, channel="general"):
        """What Discord's form would not let them send, such as a typo, they say to the bot by a mention."""
        await self.until(lambda: self.interactions.registered)
        data = self.interactions.fill_in(text, self.member)
        if data is None:
            return await self.reply_to(await self.say(person, f"@{BOT_NAME} {text}", channel=channel))
        for option in data["options"][0]["options"]:
            option["value"] = self.typed(option["value"])["content"]
        return await self._ask(_COMMAND, person, self.room(channel), data)

    async def meeting(self, person, step, *, channel="general"):
        """`/meeting start` or `/meeting stop`."""
        await self.until(lambda: self.interactions.registered)
        assert step in [option["name"] for option in self.interactions.registered["meeting"]["options"]]
        data = self.interactions.data_of("meeting") | {"options": [{"name": step, "type": 1, "options": []}]}
        return await self._ask(_COMMAND, person, self.room(channel), data, patience=90)

    async def send_voice_message(self, sender, content, *, size=None, **where):
        name = f"{len(self._attachments)}.ogg"
        self._attachments[name] = content
        url = f"http://{self._address}/attachments/{name}"
        attachment = {"id": self.server.snowflake(), "filename": "voice-message.ogg", "url": url, "proxy_url": url}
        attachment |= {"size": size or len(content), "content_type": "audio/ogg", "duration_secs": 2.0, "waveform": ""}
        return await self.say(sender, "", flags=_VOICE_MESSAGE, attachments=[attachment], **where)

    async def _serve_attachment(self, request):
        self.downloads += 1
        return web.Response(body=self._attachments[request.match_info["name"]], content_type="audio/ogg")

    async def check_this(self, person, message_id, item="Check this"):
        await self.until(lambda: self.interactions.registered)
        post = self.server.posts[message_id]
        target = {"target_id": post.id, "resolved": {"messages": {post.id: self.server.post_json(post)}}}
        return await self._ask(_COMMAND, person, post.room, self.interactions.data_of(item) | target)

    async def press(self, person, shown, label):
        post = self.screen.posts[shown.id]
        button = next(each for each in buttons_of(post.fields) if each["label"] == label)
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self._ask(_PRESS, person, post.room, data, message=self.server.post_json(post))

    async def reply_to(self, message_id):
        """The bot's reply to that message, once there is one."""

        def answers(shown):
            return self.screen.posts[shown.id].fields.get("message_reference", {}).get("message_id") == message_id

        return await self.until(lambda: next(filter(answers, self.shown), None))

    async def drop_gateway(self, *, resumable=True):
        """Until `restore_gateway`. What happens meanwhile is replayed only to a session that can be resumed."""
        await self.gateway.drop(resumable=resumable)

    def restore_gateway(self):
        self.gateway.restore()

    def fail_next(self, status, pattern=POSTING, *, times=1, stored=False):
        """Answer with that status, such as 429 or 500, the next requests whose "METHOD /path" matches."""
        self.rest.faults.append(Fault(pattern, status, times, stored))

    def hold_next(self, pattern=POSTING):
        """Store the next post but keep its response back. Await the result's `reached.wait()`, then `release()` it."""
        self.rest.faults.append(Fault(pattern, stored=True))
        return self.rest.faults[-1]

    async def _ask(self, kind, person, room, data, *, patience=20, **more):
        await self.connected()
        interaction = self.interactions.start(kind, self.member(person), room, data, **more)
        await self.until(lambda: interaction.finished, patience)
        return interaction.answer
