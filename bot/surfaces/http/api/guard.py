"""The token, the rate and the size of the body are checked in that order, before any route sees the request."""

import asyncio
from collections import defaultdict

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.store.state.agent_tokens import Grant
from bot.pipeline.service import Service
from bot.surfaces.http.api import callers
from bot.surfaces.http.api.callers import Allowance, Caller
from bot.surfaces.http.refusals import refusal_for
from bot.surfaces.http.tokens import RETRY_AFTER, TOO_MANY, Failures, is_same_token
from core.errors import InputError

# Answers hold people's words, and one of them is HTML that shares the dashboard's origin.
_ON_EVERY_ANSWER = {
    "cache-control": "no-store",
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
}


class ApiGuard:
    def __init__(self, app: ASGIApp, *, service: Service, operator_token: str) -> None:
        self._app = app
        self._service = service

        self._operator_token = operator_token
        self._tokens = service.store.tokens
        self._failures = Failures("the API")
        self._allowances = defaultdict[str | None, Allowance](
            lambda: Allowance(service.settings.api_requests_per_minute)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_ANSWER)
            await send(message)

        if scope["path"] == "/healthz":
            return await self._app(scope, receive, answer)
        try:
            grant = await self._grant(scope)
            allowance = self._allowances[grant.id if grant else None]
            allowance.spend_one()
            with allowance.holding("requests"):
                body = await _body(Request(scope, receive))
                scope["user"] = Caller(service=self._service, grant=grant, allowance=allowance)
                # `curl -d` calls its JSON a form. No browser can be tricked by this, since none sends a token unasked.
                MutableHeaders(scope=scope)["content-type"] = "application/json"
                await self._app(scope, _replaying(body, receive), answer)
        except (HTTPException, InputError) as error:
            await refusal_for(error)(scope, receive, answer)
        except ClientDisconnect:
            return None

    async def _grant(self, scope: Scope) -> Grant | None:
        """None for the operator."""
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (token := token.strip()):
            cause = "send a token as `Authorization: Bearer TOKEN`; `onrecord token add` makes one"
        elif is_same_token(token, self._operator_token):
            return None
        elif grant := await self._tokens.grant_of(token):
            return grant
        elif await self._failures.is_one_too_many(scope):
            raise HTTPException(429, TOO_MANY, RETRY_AFTER)
        else:
            cause = "that token is not known here, or was revoked"
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


async def _body(request: Request) -> bytes:
    """Counted as it comes, since a chunked body does not say how long it is."""
    too_large = HTTPException(413, f"a body has at most {callers.LARGEST_BODY:,} bytes")
    if int(request.headers.get("content-length", 0)) > callers.LARGEST_BODY:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(callers.BODY_PATIENCE):
            async for chunk in request.stream():
                body += chunk
                if len(body) > callers.LARGEST_BODY:
                    raise too_large
    except TimeoutError:
        cause = f"the body did not arrive within {callers.BODY_PATIENCE:g} seconds"
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
