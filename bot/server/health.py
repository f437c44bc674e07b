"""For supervisors and monitors."""

import asyncio
import logging

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import select

from adapters.store import tables
from bot.logs import describe
from bot.metrics import exposition
from bot.server.operator_token import is_same_token

logger = logging.getLogger(__name__)
router = APIRouter()

_PATIENCE = 3  # seconds


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    try:
        async with asyncio.timeout(_PATIENCE):
            await request.app.state.service.store.database.read(
                lambda db: db.scalar(select(tables.channels.c.id).limit(1))
            )
    except Exception as error:
        logger.warning("the store does not answer (%s)", describe(error))
        raise HTTPException(503, "the store does not answer") from None
    return {"status": "ok"}


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    if not is_same_token(request.headers.get("authorization", ""), f"Bearer {request.app.state.token}"):
        raise HTTPException(401, "send the operator's token as a bearer token", {"WWW-Authenticate": "Bearer"})
    return Response(await exposition(request.app.state.service), media_type="text/plain; version=0.0.4; charset=utf-8")
