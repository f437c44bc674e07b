"""Who may see the pages, and what a browser may do with them. The server has checked the Host already."""

import hmac
import logging
from secrets import token_hex
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.store.errors import StoreError
from adapters.store.store import Store
from bot.surfaces.dashboard.rendering import page, refusal
from bot.surfaces.http.tokens import RETRY_AFTER, TOO_MANY, Failures, is_same_token

logger = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SIGNED_IN_FOR = 30 * 86_400


class DashboardGuard:
    def __init__(self, app: ASGIApp, token: str, store: Store) -> None:
        self._app = app
        self._token = token
        self._sessions = store.sessions
        self._failures = Failures("the dashboard")
        # A cookie goes to every port of its host, so each server names its own, and it does not open the API.
        self._cookie = "onrecord_" + hmac.new(token.encode(), b"cookie", "sha256").hexdigest()[:8]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["path"].startswith("/static/")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    _HEADERS | {"Cache-Control": "no-cache" if is_static else "no-store"}
                )
            await send(message)

        try:
            answer = None if is_static else await self._own_answer(Request(scope))
        except StoreError as error:
            logger.error("a request failed: %s", error)
            answer = refusal(Request(scope), 503, "The store is not available. The cause is in OnRecord's log.")
        await (answer or self._app)(scope, receive, send_guarded)

    async def _own_answer(self, request: Request) -> Response | None:
        """None lets the request through to the pages."""
        is_reading = request.method in ("GET", "HEAD")
        if not _is_from_here(request, is_reading):
            return refusal(request, 403, "That request did not come from OnRecord's own pages.")
        if is_reading and (token := request.query_params.get("token")) is not None:
            if is_same_token(token.strip(), self._token):
                return await self._sign_in(request)
            if await self._failures.is_one_too_many(request.scope):
                return Response(TOO_MANY, 429, RETRY_AFTER, media_type="text/plain")
            return page(request, "locked", status=401, was_wrong=True)
        session = self._session(request.cookies.get(self._cookie, ""))
        if not await self._sessions.is_open(session):
            if is_reading:
                return page(request, "locked", status=401, was_wrong=False)
            return refusal(request, 401, "You are signed out: open the link that `onrecord run` printed.")
        if (request.method, request.scope["path"]) == ("POST", "/sign-out"):
            await self._sessions.close(session)
            response = RedirectResponse("/", 303)
            response.delete_cookie(self._cookie)
            return response
        return None

    def _session(self, cookie: str) -> str:
        """Its name in the store. That depends on the token, so a new token signs every browser out."""
        return hmac.new(self._token.encode(), cookie.encode(errors="replace"), "sha256").hexdigest()

    async def _sign_in(self, request: Request) -> Response:
        cookie, replaced = token_hex(24), self._session(request.cookies.get(self._cookie, ""))
        await self._sessions.open(self._session(cookie), _SIGNED_IN_FOR, replacing=replaced)
        # A path that began with two slashes would name another site.
        path, query = quote("/" + request.scope["path"].lstrip("/")), request.url.remove_query_params("token").query
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        is_secure = request.url.scheme == "https"
        # Lax, so that the link also works when it is opened from another site, such as a terminal in the browser.
        response.set_cookie(self._cookie, cookie, _SIGNED_IN_FOR, httponly=True, samesite="lax", secure=is_secure)
        return response


def _is_from_here(request: Request, is_reading: bool) -> bool:
    origin = request.headers.get("origin")
    if origin is None:
        return is_reading
    try:
        return urlsplit(origin).netloc.lower() == request.headers["host"].lower()
    except ValueError:
        return False
