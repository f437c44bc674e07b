"""The API, put together."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from bot.pipeline.service import Service
from bot.surfaces.http.api import asking, events, health, posting, reading
from bot.surfaces.http.api.answers import Refusal
from bot.surfaces.http.api.guard import Guard
from bot.surfaces.http.operator_token import operator_token
from bot.surfaces.http.refusals import Json, answer_errors_in_json

PREFIX = "/api/v1"

_REFUSAL = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}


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
    api.include_router(health.router)
    answer_errors_in_json(api)
    api.add_middleware(Guard, service=service, operator_token=operator_token(service.settings))
    return api
