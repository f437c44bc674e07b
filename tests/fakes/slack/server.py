"""The loopback server, and the switches that make it misbehave."""

import asyncio

from aiohttp import web

from tests.fakes.slack.changes import Changes
from tests.fakes.slack.faults import Faults
from tests.fakes.slack.reads import Reads
from tests.fakes.slack.screen import Screen
from tests.fakes.slack.sockets import Sockets
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN, WebApi
from tests.fakes.slack.world import SlackError, World
from tests.fakes.slack.writes import Writes
from tests.fakes.waiting import until


class SlackServer:
    """Switches: `sockets.duplicates = True`, `redeliver`, `drop_socket`, `go_down` and `come_back`, and `faults`."""

    def __init__(self):
        self.violations = []
        self.world = World()
        self.faults = Faults(self.violations)
        self.sockets = Sockets(self.world)
        self.screen = Screen(self.world)
        self.shown = self.screen.shown
        self.changes = Changes(self.world, self.sockets)
        self.api = WebApi(self.world, self.faults, self.violations)
        self.reads = Reads(self.world, self.api)
        self.writes = Writes(self.world, self.api, self.screen, self.changes, self.violations)
        self.api.methods["apps.connections.open"] = self._socket_url
        self.clips = {}  # the content of each, by its id
        self.serves_clips = True  # False is as without the files:read scope
        self.clips_moved_to = None  # where the file host redirects, as on Enterprise Grid
        self._down = False

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_route("*", "/api/{method}", self.api.serve)
        app.router.add_get("/socket", self.sockets.serve)
        app.router.add_post("/respond/{key}", self.writes.serve_response)
        app.router.add_post("/upload/{file_id}", self.writes.serve_upload)
        app.router.add_get("/files-pri/{file_id}", self._serve_clip)
        app.router.add_get("/files-origin/{file_id}", self._serve_clip)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.writes.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.settings = {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "api_url": f"{self.writes.url}/api/"}
        self.environment = {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "ONRECORD_SLACK_API_URL": self.settings["api_url"],
        }
        self._retries = asyncio.create_task(self.sockets.keep_retrying())
        return self

    async def __aexit__(self, *_):
        self._retries.cancel()
        self.faults.clear()
        self.sockets.drop()
        await self._runner.cleanup()

    async def _serve_clip(self, request):
        if not self.serves_clips or request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}":
            return web.Response(text="<html>Sign in to Slack</html>", content_type="text/html")
        if self.clips_moved_to and request.path.startswith("/files-pri/"):
            raise web.HTTPFound(f"{self.clips_moved_to}/{request.match_info['file_id']}")
        return web.Response(body=self.clips[request.match_info["file_id"]], content_type="audio/mp4")

    async def _socket_url(self, _):
        if self._down:
            raise SlackError("service_unavailable")
        return {"url": f"{self.writes.url.replace('http', 'ws')}/socket?ticket={self.sockets.ticket()}"}

    async def until(self, condition, timeout=20):  # noqa: ASYNC109
        try:
            return await until(condition, timeout)
        except TimeoutError:
            raise AssertionError(f"still waiting; shown: {self.shown}; violations: {self.violations}") from None

    async def connected(self):
        await self.until(lambda: self.sockets.open, timeout=60)

    async def disconnected(self):
        await self.until(lambda: not self.sockets.open)

    async def acknowledged(self):
        """Return once the bot has acknowledged all that was sent to it."""
        await self.until(lambda: not self.sockets.unacknowledged())

    async def redeliver(self, message_id):
        """Send a message's event once more, though it was acknowledged."""
        first = next(sent for sent in self.sockets.deliveries if sent.payload.get("event", {}).get("ts") == message_id)
        await self.sockets.deliver(first.type, first.payload)

    def drop_socket(self):
        self.sockets.drop()

    def go_down(self):
        """Drop the socket, and open no other until `come_back`."""
        self._down = True
        self.sockets.drop()

    def come_back(self):
        self._down = False

    def calls(self, method):
        return [call for call in self.api.calls if call.method == method]
