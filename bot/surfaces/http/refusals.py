"""Every error of the API is JSON that names its cause."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from adapters.reports.json_report import dump
from adapters.store.errors import StoreError
from bot.features.scope import UnknownChannelError
from core.errors import InputError

logger = logging.getLogger(__name__)

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "timeout",
    409: "conflict",
    413: "too_large",
    421: "unknown_host",
    422: "invalid",
    429: "too_many_requests",
    500: "internal",
    503: "unavailable",
}
# For what the framework says.
_CAUSES = {
    "Not Found": "there is no such route: /api/v1/openapi.json lists them",
    "Method Not Allowed": "that route does not take this method: /api/v1/openapi.json lists them",
    "There was an error parsing the body": "the body is not JSON in UTF-8, or is nested too deeply",
}


class Json(JSONResponse):
    """Unlike its parent, it can carry half a character."""

    def render(self, content: Any) -> bytes:
        return dump(content).encode()


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": {"code": _CODES.get(status, "error"), "message": message}}, status, headers)


def refusal_for(error: HTTPException | InputError) -> Json:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, _CAUSES.get(error.detail, error.detail), error.headers)
    if isinstance(error, StoreError):
        # Its message says where the data is kept, which is no agent's business.
        logger.error("a request failed: %s", error)
        return refusal(503, "the store is not available; the cause is in OnRecord's log", {"Retry-After": "5"})
    return refusal(404 if isinstance(error, UnknownChannelError) else 422, str(error))


def answer_errors_in_json(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    @app.exception_handler(InputError)
    async def refused(_: Request, error: HTTPException | InputError) -> Json:
        return refusal_for(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Json:
        problem = error.errors()[0]
        if problem["type"] == "json_invalid":
            return refusal(400, f"the body is not JSON: {problem['ctx']['error']}")
        place = ".".join(str(step)[:80] for step in problem["loc"])
        return refusal(422, f"{place}: {problem['msg'].removeprefix('Value error, ')}")

    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> Json:
        return refusal(500, "that did not work; the cause is in OnRecord's log")
