"""A busy workspace for the load benchmark: real chat in every channel, with votes and miscounts planted in it."""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

from tests.fakes.slack import FakeSlack
from tests.fakes.slack.composer import compose
from tests.fakes.slack.world import BOT_USER, TEAM, Conversation

PEOPLE = ("Amara", "Bastian", "Chiyo", "Dagny", "Emeka", "Farida", "Gunnar", "Hoang")
OPTIONS = ("Lisbon", "Osaka", "Quito", "Tallinn", "Nairobi", "Bergen", "Adelaide", "Denver", "Krakow", "Manila")
CHAT_BETWEEN_VOTES = 145
REACTIONS = 0.1  # their share of the chat


def read_chat(paths: list[Path]) -> list[str]:
    """Without at signs, each of which would add a user to the workspace."""
    lines = [json.loads(line)["content"] for path in paths for line in path.read_text().splitlines()]
    return [line.replace("@", "") for line in lines if line.replace("@", "").strip()]


class BusySlack(FakeSlack):
    """Keeps only times: the tests' fake looks through all that it has sent, which would be the slowest part."""

    def __init__(self, channels: int, chat: list[str]) -> None:
        super().__init__()
        self._random = random.Random(1)
        self._people = [self.add_person(name) for name in PEOPLE]
        members = {BOT_USER, *self._people}
        rooms = [self.world.add_conversation("C", f"team-{n}", members=set(members)) for n in range(channels)]
        self._scripts = [(room, self._script(chat)) for room in rooms]
        self._newest: dict[str, str] = {}
        self._serial = count()
        self.sent = 0
        self._unacknowledged: dict[str, float] = {}
        self.sockets.acknowledge = self._acknowledge
        self.sockets.unacknowledged = list  # so nothing is sent again
        self.acknowledgements: list[float] = []
        self.miscounts: dict[str, float] = {}  # when each was sent, by its id

    def reply_times(self) -> list[float]:
        posts = ((call.arguments.get("thread_ts"), call.at) for call in self.calls("chat.postMessage"))
        return [at - self.miscounts[thread] for thread, at in posts if thread in self.miscounts]

    async def talk(self, rate: float, seconds: float) -> None:
        """At a steady rate, whether or not the app keeps up."""
        start = time.monotonic()
        for number in range(int(rate * seconds)):
            due = start + number / rate
            await asyncio.sleep(due - time.monotonic())
            room, script = self._random.choice(self._scripts)
            await self._send(self._event(room, *next(script)))

    def _script(self, chat: list[str]) -> Iterator[tuple[str, str | None, bool]]:
        """Who acts, what they say or None for a reaction, and whether it is a miscount."""
        lines = islice(cycle(chat), self._random.randrange(len(chat)), None)
        length = self._random.randrange(CHAT_BETWEEN_VOTES)
        pairs = zip(OPTIONS[::2], OPTIONS[1::2], strict=True)
        for option, rival in cycle(pairs):
            for _ in range(length):
                yield (
                    self._random.choice(self._people),
                    next(lines) if self._random.random() > REACTIONS else None,
                    False,
                )
            chair, *voters = self._random.sample(self._people, 4)
            yield chair, f"Vote: {option} or {rival}?", False
            yield from ((voter, f"I vote for {option}", False) for voter in voters)
            yield chair, f"Vote count: 1 vote for {option}", True
            length = CHAT_BETWEEN_VOTES

    def _event(self, room: Conversation, user: str, text: str | None, is_miscount: bool) -> dict[str, object]:
        ts = self.world.tick()
        if text is None and room.id in self._newest:
            item = {"type": "message", "channel": room.id, "ts": self._newest[room.id]}
            return {"type": "reaction_added", "user": user, "reaction": "eyes", "item": item, "event_ts": ts}
        self._newest[room.id] = ts
        message = {"type": "message", "ts": ts, "user": user, **compose(self.world, text or "hello")}
        room.messages[ts] = {"type": "message", "ts": ts, "user": user, "text": message["text"]}
        if is_miscount:
            self.miscounts[ts] = time.monotonic()
        return {**message, "event_ts": ts, "channel": room.id, "channel_type": "channel"}

    async def _send(self, event: dict[str, object]) -> None:
        name = f"Ev{next(self._serial)}"
        self._unacknowledged[name] = time.monotonic()
        payload = {"type": "event_callback", "team_id": TEAM, "event_id": name, "event": event}
        await next(iter(self.sockets.open)).send_json({"type": "events_api", "envelope_id": name, "payload": payload})
        self.sent += 1

    def _acknowledge(self, name: str) -> None:
        if name in self._unacknowledged:  # and is not the echo of a reply
            self.acknowledgements.append(time.monotonic() - self._unacknowledged.pop(name))
