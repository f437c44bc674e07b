"""The transcript of the meeting that is running, or of a recent one."""

import time
from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response

from bot.surfaces.dashboard.rendering import Running, may_show, page
from core.findings import Status

router = APIRouter()

_MOST_MEETINGS = 30
_MOST_LINES = 400


@router.get("/meetings")
async def meetings(request: Request, service: Running, meeting: int | None = None) -> Response:
    overview, now = service.store.overview, time.time()
    held = sorted(await overview.meetings(limit=_MOST_MEETINGS), key=lambda each: not each.is_running(now))
    chosen = next((each for each in held if meeting in (each.number, None)), None)
    if meeting is not None and chosen is None:
        raise HTTPException(404, f"That is not among the last {_MOST_MEETINGS} meetings.")
    is_shown = chosen and may_show(service, chosen.channel)
    lines, findings = await overview.transcript(chosen, limit=_MOST_LINES) if chosen and is_shown else ([], [])
    return page(
        request,
        "meetings",
        meetings=held,
        chosen=chosen,
        lines=lines,
        is_cut=len(lines) == _MOST_LINES,
        findings=[finding for finding in findings if finding.status is not Status.WITHDRAWN],
        may_show=partial(may_show, service),
        now=now,
    )
