"""For supervisors and monitors."""

import asyncio
import logging

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse

from bot.config.logs import describe
from bot.surfaces.http.api import answers
from bot.surfaces.http.api.callers import Calling
from bot.surfaces.http.refusals import Json

logger = logging.getLogger(__name__)
router = APIRouter(tags=["operations"])

_PATIENCE = 3  # seconds


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", response_model=answers.Health, openapi_extra={"security": []})
async def health(request: Request) -> Json:
    """Whether the store can be read and written. It needs no token."""
    try:
        async with asyncio.timeout(_PATIENCE):
            await request.app.state.store.check_health()
    except Exception as error:
        logger.warning("the store does not answer (%s)", describe(error))
        raise HTTPException(503, "the store does not answer") from None
    return Json({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request, caller: Calling) -> PlainTextResponse:
    """Prometheus metrics, for the operator's token."""
    caller.must_be_the_operator()
    return PlainTextResponse(await request.app.state.metrics(), media_type="text/plain; version=0.0.4")
