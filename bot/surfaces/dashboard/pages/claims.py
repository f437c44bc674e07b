"""The live feed of claims, and the cases that were marked "Not right"."""

from functools import partial

from fastapi import APIRouter, Request, Response

from adapters.reports.wording import VERDICTS
from bot.surfaces.dashboard.rendering import PageNumber, Running, may_show, page
from core.findings import Verdict

router = APIRouter()

_ON_A_PAGE = 40


@router.get("/claims")
async def feed(
    request: Request, service: Running, channel: str = "", verdict: Verdict | None = None, number: PageNumber = 1
) -> Response:
    overview = service.store.overview
    found = await overview.findings(
        channel_key=channel, verdict=verdict, skip=(number - 1) * _ON_A_PAGE, limit=_ON_A_PAGE + 1
    )
    return page(
        request,
        "claims",
        found=found[:_ON_A_PAGE],
        may_show=partial(may_show, service),
        only=next((each for each in service.roster.channels if each.key == channel), None) if channel else None,
        verdict=verdict,
        verdicts=VERDICTS,
        number=number,
        has_more=len(found) > _ON_A_PAGE,
    )


@router.get("/cases")
async def cases(request: Request, service: Running, number: PageNumber = 1) -> Response:
    found = await service.store.overview.cases(skip=(number - 1) * _ON_A_PAGE, limit=_ON_A_PAGE + 1)
    return page(
        request,
        "cases",
        cases=found[:_ON_A_PAGE],
        may_show=partial(may_show, service),
        number=number,
        has_more=len(found) > _ON_A_PAGE,
    )
