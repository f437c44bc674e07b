"""The gateway: identifying, heartbeats, dispatch by intent, and resuming."""

import asyncio
import json

from aiohttp import WSMsgType, web

from discord import Intents

_PRIVILEGED = Intents(members=True, presences=True, message_content=True).value
_INTENT_OF = {
    "MESSAGE_REACTION": Intents(guild_reactions=True),
    "MESSAGE_POLL": Intents(guild_polls=True),
    "MESSAGE": Intents(guild_messages=True),
    "VOICE": Intents(voice_states=True),
    "INTERACTION": Intents.none(),
    "": Intents(guilds=True),
}


class Gateway:
    def __init__(self, server, token):
        self._server = server
        self._token = token
        self.url = None
        self.switched_on = Intents(message_content=True).value  # in the Developer Portal
        self.intents = 0  # those that the bot asked for
        self.identifies = 0
        self.refusals = 0  # how many connections to turn away
        self.on_voice_request = None  # set by a VoiceServer
        self._session_id = None
        self._sent = []  # all of the session's events, for resuming
        self._outgoing = None
        self._socket = None
        self._open = asyncio.Event()
        self._open.set()

    @property
    def listening(self):
        return self._outgoing is not None

    def dispatch(self, kind, data):
        needed = next(intent for prefix, intent in _INTENT_OF.items() if kind.startswith(prefix)).value
        if self._session_id and self.intents & needed == needed:
            self._send(kind, data)

    async def drop(self, *, resumable):
        """Cut the connection, and keep the bot waiting until `restore`."""
        self._open.clear()
        self._outgoing = None
        if not resumable:
            self._session_id = None
        if self._socket is not None:
            await self._socket.close(code=4000)

    def restore(self):
        self._open.set()

    async def serve(self, request):
        if self.refusals:
            self.refusals -= 1
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await self._open.wait()
        outgoing = asyncio.Queue()
        outgoing.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41250}}))
        writer = asyncio.create_task(_write(socket, outgoing))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and (code := self._receive(frame.json(), socket, outgoing)):
                    await socket.close(code=code)
        finally:
            writer.cancel()
            if self._outgoing is outgoing:
                self._outgoing = None
        return socket

    def _receive(self, frame, socket, outgoing):
        """Returns the code to close with, if any."""
        op, data = frame["op"], frame["d"]
        if op == 1:
            outgoing.put_nowait(json.dumps({"op": 11}))
        elif op == 4 and self.on_voice_request:
            self.on_voice_request(data)
        elif op not in (2, 6):
            return 4001
        elif data["token"] != self._token:
            return 4004
        elif op == 2 and data["intents"] & _PRIVILEGED & ~self.switched_on:
            return 4014
        elif op == 2:
            self._socket, self._outgoing = socket, outgoing
            self._identify(data["intents"])
        elif self._session_id and data["session_id"] == self._session_id:
            self._socket, self._outgoing = socket, outgoing
            for missed in self._sent[data["seq"] :]:
                outgoing.put_nowait(missed)
            self._send("RESUMED", {})
        else:
            outgoing.put_nowait(json.dumps({"op": 9, "d": False}))
        return None

    def _identify(self, intents):
        self.identifies += 1
        self.intents, self._session_id, self._sent = intents, f"session-{self.identifies}", []
        ready = {"user": self._server.bot.user(), "guilds": [{"id": self._server.id, "unavailable": True}]}
        self._send("READY", {**ready, "session_id": self._session_id, "resume_gateway_url": self.url})
        self._send("GUILD_CREATE", self._server.json())

    def _send(self, kind, data):
        self._sent.append(json.dumps({"op": 0, "t": kind, "s": len(self._sent) + 1, "d": data}))
        if self._outgoing:
            self._outgoing.put_nowait(self._sent[-1])


async def _write(socket, outgoing):
    try:
        while True:
            await socket.send_str(await outgoing.get())
    except ConnectionError:
        return
