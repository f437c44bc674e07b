"""Ways to make a Web API method misbehave."""

import asyncio
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Hold:
    """`reached` is set when a call is being held; `release()` lets it, and all later ones, go on."""

    stored: bool
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()


class Faults:
    def __init__(self, violations):
        self._violations = violations
        self._failures = defaultdict(deque)
        self._holds = {}
        self._retry_at = {}

    def fail(self, method, status=500, *, times=1, skip=0, error=None, retry_after=1, stored=False):
        """After `skip` good calls, fail the next ones. With `stored`, they take effect all the same.

        The status is 429 or 5xx, or 0 to cut the connection. With `error`, Slack answers `ok: false` instead.
        """
        self._failures[method] += [None] * skip + [(status, error, retry_after, stored)] * times

    def hold(self, method, *, stored=False):
        """Keep calls waiting: before they take effect, or with `stored`, after."""
        hold = self._holds[method] = Hold(stored)
        return hold

    def hold_post(self):
        """The next post is stored and shown, but its sender is not told."""
        return self.hold("chat.postMessage", stored=True)

    def clear(self):
        self._failures.clear()
        for hold in self._holds.values():
            hold.release()

    async def around(self, method, request, perform):
        if time.monotonic() < self._retry_at.get(method, 0):
            self._violations.append(f"{method}: called again before its Retry-After")
        await self._wait(method, stored=False)
        failure = self._failures[method].popleft() if self._failures[method] else None
        if failure is None:
            response = await perform()
            await self._wait(method, stored=True)
            return response
        status, error, retry_after, stored = failure
        if stored:
            await perform()
        if error:
            return web.json_response({"ok": False, "error": error})
        if status == 429:
            self._retry_at[method] = time.monotonic() + retry_after
            headers = {"Retry-After": str(retry_after)}
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers=headers)
        if status == 0:
            request.transport.abort()
        return web.Response(status=status or 500, text="<html>Server error</html>", content_type="text/html")

    async def _wait(self, method, *, stored):
        hold = self._holds.get(method)
        if hold and hold.stored == stored:
            hold.reached.set()
            await hold.released.wait()
