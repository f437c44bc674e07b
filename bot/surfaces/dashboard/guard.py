"""Who may see the pages, and what a browser may do with them. The server has checked the Host already."""

import hmac
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.surfaces.dashboard.rendering import page, refusal
from bot.surfaces.http.operator_token import is_same_token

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


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token
        # A cookie goes to every port of its host, so it holds a value that does not open the API.
        self._pass = hmac.new(token.encode(), b"dashboard", "sha256").hexdigest()
        self._cookie = "onrecord_" + hmac.new(token.encode(), b"cookie", "sha256").hexdigest()[:8]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["path"].startswith("/static/")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    _HEADERS | {"Cache-Control": "no-cache" if is_static else "no-store"}
                )
            await send(message)

        answer = None if is_static else self._turn_away(Request(scope))
        await (answer or self._app)(scope, receive, send_guarded)

    def _turn_away(self, request: Request) -> Response | None:
        is_reading = request.method in ("GET", "HEAD")
        if not _is_from_here(request, is_reading):
            return refusal(request, 403, "That request did not come from OnRecord's own pages.")
        if is_reading and (token := request.query_params.get("token")) is not None:
            if is_same_token(token.strip(), self._token):
                return self._sign_in(request)
            return page(request, "locked", status=401, was_wrong=True)
        if not is_same_token(request.cookies.get(self._cookie, ""), self._pass):
            if is_reading:
                return page(request, "locked", status=401, was_wrong=False)
            return refusal(request, 401, "You are signed out: open the link that `onrecord run` printed.")
        return None

    def _sign_in(self, request: Request) -> Response:
        # A path that began with two slashes would name another site.
        path, query = quote("/" + request.scope["path"].lstrip("/")), request.url.remove_query_params("token").query
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        is_secure = request.url.scheme == "https"
        # Lax, so that the link also works when it is opened from another site, such as a terminal in the browser.
        response.set_cookie(self._cookie, self._pass, _SIGNED_IN_FOR, httponly=True, samesite="lax", secure=is_secure)
        return response


def _is_from_here(request: Request, is_reading: bool) -> bool:
    origin = request.headers.get("origin")
    if origin is None:
        return is_reading
    try:
        return urlsplit(origin).netloc.lower() == request.headers["host"].lower()
    except ValueError:
        return False
