"""Socket Mode: envelopes go to one connection, and are sent again until they are acknowledged."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import WSMsgType, web

from tests.fakes.slack.world import BOT_USER, TEAM

RETRIES = 3


@dataclass
class Delivery:
    type: str
    payload: dict
    attempts: int = 0
    sent_at: float = 0
    acknowledged: bool = False


class Sockets:
    def __init__(self, world):
        self._world = world
        self._tickets = set()
        self._envelopes = {}
        self.open = {}  # each live socket's transport; the newest gets the envelopes
        self.deliveries = []
        self.duplicates = False
        self.spreads = False  # True has the sockets take turns, as Slack does
        self.ack_timeout = 3.0

    def ticket(self):
        self._tickets.add(ticket := self._world.new_id("ticket"))
        return ticket

    async def serve(self, request):
        if request.query.get("ticket") not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.open) + 1})
        self.open[socket] = request.transport
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    self.acknowledge(json.loads(frame.data)["envelope_id"])
        finally:
            self.open.pop(socket, None)
        return socket

    def acknowledge(self, envelope_id):
        self._envelopes[envelope_id].acknowledged = True

    async def emit(self, event, conversation=None):
        """Send an event, if the bot is listening and may see it."""
        if conversation and (BOT_USER not in conversation.members or conversation.direct):
            return
        event = {"event_ts": event.get("ts") or self._world.stamp(), **event}
        payload = {"type": "event_callback", "team_id": TEAM, "event_id": self._world.new_id("Ev"), "event": event}
        payload["is_ext_shared_channel"] = bool(conversation and conversation.shared)
        await self.deliver("events_api", payload)

    async def deliver(self, kind, payload):
        for _ in range(1 + self.duplicates if self.open else 0):
            self.deliveries.append(delivery := Delivery(kind, json.loads(json.dumps(payload))))
            await self._send(delivery)

    def unacknowledged(self):
        return [delivery for delivery in self.deliveries if not delivery.acknowledged]

    async def keep_retrying(self):
        """Slack's retries span five minutes, so here they wait for the next connection."""
        while True:
            await asyncio.sleep(0.05)
            for delivery in self.unacknowledged():
                overdue = time.monotonic() - delivery.sent_at > self.ack_timeout
                if overdue and self.open and delivery.type == "events_api" and delivery.attempts <= RETRIES:
                    await self._send(delivery)

    def drop(self):
        """Break every connection without a closing frame, as a network does."""
        for transport in self.open.values():
            transport.abort()
        self.open.clear()

    async def give_notice(self, reason):
        for socket in list(self.open):
            await socket.send_json({"type": "disconnect", "reason": reason})

    async def _send(self, delivery):
        self._envelopes[envelope_id := self._world.new_id("envelope")] = delivery
        envelope = {
            "type": delivery.type,
            "envelope_id": envelope_id,
            "payload": {"token": "verification-secret", **delivery.payload},
            "accepts_response_payload": delivery.type != "events_api",
            "retry_attempt": delivery.attempts,
            "retry_reason": "timeout" if delivery.attempts else "",
        }
        delivery.attempts += 1
        delivery.sent_at = time.monotonic()
        with suppress(ConnectionError, IndexError):
            turn = len(self._envelopes) % len(self.open) if self.spreads and self.open else -1
            await list(self.open)[turn].send_json(envelope)
