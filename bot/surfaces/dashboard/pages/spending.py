"""What models have cost, against the budget."""

import time

from fastapi import APIRouter, Request, Response

from bot.surfaces.dashboard.rendering import Running, page
from core.text.periods import DAY

router = APIRouter()

_DAYS = 30


@router.get("/spending")
async def spending(request: Request, service: Running) -> Response:
    overview, tomorrow = service.store.overview, (time.time() // DAY + 1) * DAY
    edges = [tomorrow - DAY * back for back in range(_DAYS, -1, -1)]
    return page(
        request,
        "spending",
        spent=await service.store.account.spending(),
        days=list(zip(edges, await overview.costs(edges), strict=False)),
        outlays=await overview.outlays(edges[0]),
        daily_budget=service.settings.daily_budget,
        meeting_budget=service.settings.meeting_budget,
        has_model=service.models.triage_model is not None,
    )
