"""What every REST request goes through: the token, validation, and the faults that a test has asked for."""

import asyncio
import json
import re
from dataclasses import dataclass, field

from aiohttp import web

from tests.fakes.discord.openapi import check_request
from tests.fakes.discord.server import RefusalError

PREFIX = "/api/v10"


@dataclass
class Call:
    method: str
    path: str
    query: dict
    body: object
    files: dict


@dataclass
class Fault:
    """For the next `times` requests whose "METHOD /path" matches."""

    pattern: str
    status: int | None = None
    times: int = 1
    stored: bool = False  # whether the request takes effect all the same
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()


class Rest:
    def __init__(self, token, routes):
        """Each route is "METHOD /path/{name}" with a function of the call and the names."""
        self._token = token
        self._routes = {re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", route): handle for route, handle in routes.items()}
        self.calls = []
        self.faults = []
        self.violations = []

    async def serve(self, request):
        call = Call(request.method, request.path.removeprefix(PREFIX), dict(request.query), *await _content(request))
        self.calls.append(call)
        line = f"{call.method} {call.path}"
        fault = next((each for each in self.faults if each.times and re.search(each.pattern, line)), None)
        if fault is None:
            return self._answer(call, line, request.headers)
        fault.times -= 1
        response = self._answer(call, line, request.headers) if fault.stored else None
        fault.reached.set()
        if fault.status is None:
            await fault.released.wait()
            return response
        # discord.py takes a 429 without a Via header for a ban.
        return _json({"message": "Try later", "code": 0, "retry_after": 0.05}, fault.status, Via="1.1 loopback")

    def _answer(self, call, line, headers):
        try:
            by_own_token = call.path.startswith(("/interactions/", "/webhooks/"))
            if not by_own_token and headers.get("Authorization") != f"Bot {self._token}":
                raise RefusalError(401, 0, "401: Unauthorized")
            check_request(call.method, call.path, call.query, call.body)
            for pattern, handle in self._routes.items():
                if match := re.fullmatch(pattern, line):
                    result = handle(call, **match.groupdict())
                    return web.Response(status=204) if result is None else _json(result)
            raise RefusalError(404, 0, "the loopback Discord has no such route", fault=True)
        except RefusalError as refusal:
            if refusal.fault:
                self.violations.append(f"{line}: {refusal}")
            return _json({"message": str(refusal), "code": refusal.code}, refusal.status)


async def _content(request):
    if request.content_type != "multipart/form-data":
        return json.loads(await request.read() or "null"), {}
    body, files = None, {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files


def _json(value, status=200, **headers):
    # discord.py does not read a content type that names a charset.
    return web.Response(
        body=json.dumps(value).encode(), status=status, headers={"Content-Type": "application/json", **headers}
    )
