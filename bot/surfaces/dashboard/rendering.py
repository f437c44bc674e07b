"""From a template to a response, and whose text it may show."""

from collections.abc import Sequence
from hashlib import blake2s
from typing import Annotated

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import escape
from starlette.exceptions import HTTPException

from bot.features.privacy.visibility import is_public
from bot.pipeline.service import Service
from bot.surfaces.dashboard import phrasing
from core.errors import InputError
from core.events import Channel

_SHORTEST_SECRET = 16  # a short password may be one of the pages' own words

_templates = Environment(
    loader=PackageLoader("bot.surfaces.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(phrasing.FILTERS)
_MOST_CHOICES = 200


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10_000)]


def html(request: Request, template: str, **values: object) -> str:
    """Without any secret, even one that somebody pasted into a message."""
    state = request.app.state
    text = _templates.get_template(f"{template}.html").render(path=request.scope["path"], **values)
    for secret in (state.token, *state.service.settings.secrets):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(str(escape(secret)), "[secret]")
    return text.encode("utf-8", "replace").decode()


def page(request: Request, template: str, *, status: int = 200, **values: object) -> Response:
    """A live page asks for itself again and again, and is told when nothing has changed."""
    content = html(request, template, **values).encode()
    version = f'"{blake2s(content, digest_size=12).hexdigest()}"'
    if status == 200 and request.headers.get("if-none-match") == version:
        return Response(status_code=304, headers={"ETag": version})
    return Response(content, status, {"ETag": version}, media_type="text/html")


def refusal(request: Request, status: int, cause: str) -> Response:
    """A page for a person, and plain text for the pages' own script."""
    if "text/html" in request.headers.get("accept", ""):
        return page(request, "refused", status=status, cause=cause)
    return Response(cause.encode("utf-8", "replace"), status, media_type="text/plain")


def answer_errors_with_pages(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Response:
        return refusal(request, 400, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_request(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return refusal(request, 400, f"{problem['loc'][-1]}: {problem['msg']}")

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        cause = "There is no such page." if error.detail == "Not Found" else error.detail
        return refusal(request, error.status_code, cause)


def may_show(service: Service, channel: Channel) -> bool:
    return is_public(service.platforms, channel) or service.settings.show_private_channels


def choices(channels: Sequence[Channel], chosen: Channel | None) -> list[Channel]:
    """For a menu. The Connections page leads to any other."""
    return list(dict.fromkeys([*channels[:_MOST_CHOICES], *filter(None, [chosen])]))
