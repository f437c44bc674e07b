"""The API, put together, with the routes for supervisors and monitors."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.responses import PlainTextResponse

from bot.config.logs import describe
from bot.pipeline.service import Service
from bot.surfaces.http.api import answers, asking, events, posting, reading
from bot.surfaces.http.api.answers import Refusal
from bot.surfaces.http.api.callers import Calling
from bot.surfaces.http.api.guard import ApiGuard
from bot.surfaces.http.refusals import Json, answer_errors_in_json
from bot.surfaces.http.tokens import operator_token

PREFIX = "/api/v1"

_REFUSAL = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
logger = logging.getLogger(__name__)
operations = APIRouter(tags=["operations"])

_PATIENCE = 3  # seconds


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With what the guard asks and answers, of which the routes know nothing."""
        description = super().openapi()
        description["security"] = [{"token": []}]
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for operations in description["paths"].values():
            for operation in operations.values():
                for status in ("4XX", "5XX"):
                    operation["responses"][status]["content"] = _REFUSAL
        return description


def build_api(service: Service, metrics: Callable[[], Awaitable[bytes]]) -> FastAPI:
    api = _Api(
        title="OnRecord",
        summary="Post messages and get their findings, ask before you speak or act, and read the record.",
        version=version("onrecord"),
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,  # these two load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": Refusal, "description": "The request was refused, for the cause given."},
            "5XX": {"model": Refusal, "description": "It may work later."},
        },
    )
    api.state.store, api.state.metrics = service.store, metrics
    for routes in (posting, asking, reading, events):
        api.include_router(routes.router, prefix=PREFIX)
    api.include_router(operations)
    answer_errors_in_json(api)
    api.add_middleware(ApiGuard, service=service, operator_token=operator_token(service.settings))
    return api


@operations.head("/healthz", include_in_schema=False)
@operations.get("/healthz", response_model=answers.Health, openapi_extra={"security": []})
async def health(request: Request) -> Json:
    """Whether the store can be read and written. It needs no token."""
    try:
        async with asyncio.timeout(_PATIENCE):
            await request.app.state.store.check_health()
    except Exception as error:
        logger.warning("the store does not answer (%s)", describe(error))
        raise HTTPException(503, "the store does not answer") from None
    return Json({"status": "ok"})


@operations.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request, caller: Calling) -> PlainTextResponse:
    """Prometheus metrics, for the operator's token."""
    caller.must_be_the_operator()
    return PlainTextResponse(await request.app.state.metrics(), media_type="text/plain; version=0.0.4")
