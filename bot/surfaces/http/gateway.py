"""What every request passes first: the check of its Host, the choice of application, and the end of the day."""

import asyncio
import logging

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.config.settings import Settings
from bot.surfaces.http.hosts import is_allowed_host
from bot.surfaces.http.refusals import refusal

logger = logging.getLogger(__name__)

_GRACE = 2.0  # seconds in which a request that is under way may still finish


class Gateway:
    """The API and the pages are applications apart, so that neither's middleware touches the other."""

    def __init__(self, settings: Settings, api: ASGIApp, pages: ASGIApp) -> None:
        self._settings = settings
        self._api = api
        self._pages = pages
        self._graces: dict[asyncio.Timeout, float] = {}
        self._is_closed = False

    def close(self) -> None:
        """End the event streams now, and other requests soon."""
        self._is_closed = True
        for deadline, grace in self._graces.items():
            deadline.reschedule(asyncio.get_running_loop().time() + grace)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path != "/healthz" and not is_allowed_host(self._settings, Headers(scope=scope).get("host", "")):
            cause = "this server does not answer to that host name: add it to ONRECORD_ALLOWED_HOSTS"
            await refusal(421, cause)(scope, receive, send)
        else:
            is_api = path in ("/healthz", "/metrics", "/api") or path.startswith("/api/")
            await self._attend(self._api if is_api else self._pages, scope, receive, send)

    async def _attend(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        deadline = asyncio.timeout(_GRACE if self._is_closed else None)
        has_begun = is_stream = False

        async def watch(message: Message) -> None:
            nonlocal has_begun, is_stream
            if message["type"] == "http.response.start":
                has_begun = True
                if Headers(raw=message.get("headers", [])).get("content-type", "").startswith("text/event-stream"):
                    is_stream, self._graces[deadline] = True, 0
            await send(message)

        try:
            async with deadline:
                self._graces[deadline] = _GRACE
                await app(scope, receive, watch)
        except Exception:
            if not deadline.expired():
                logger.exception("a %s request failed", scope.get("method"))
            elif is_stream:
                await send({"type": "http.response.body"})
            elif not has_begun:
                await refusal(503, "OnRecord is stopping", {"Retry-After": "5"})(scope, receive, send)
        finally:
            self._graces.pop(deadline, None)
