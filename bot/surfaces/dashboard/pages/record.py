"""The pages that show the record: claims, cases marked "Not right", meetings, decisions and votes, and reports."""

import asyncio
import time
from datetime import UTC, datetime
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, HTTPException, Query, Request, Response

from adapters.reports.rendering import Format, render
from adapters.reports.style import Style
from adapters.reports.wording import VERDICTS
from bot.features.lists import actions_in, decisions_in, votes_in
from bot.features.reporting import stored_report
from bot.surfaces.chat.times import iana_name
from bot.surfaces.dashboard.rendering import PageNumber, Running, choices, may_show, page
from core.chat.items import lines_of
from core.events import NO_TIME
from core.findings import Status, Verdict
from core.report import Filters
from core.text.periods import DAY

router = APIRouter()

_ON_A_PAGE = 40

_MOST_MEETINGS = 30
_MOST_LINES = 400

_MOST_ITEMS = 50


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


@router.get("/votes")
async def votes(request: Request, service: Running, channel: str = "") -> Response:
    active = await service.store.overview.active_channels()
    shown = [each for each in active if may_show(service, each)]
    chosen = (
        next((each for each in active if each.key == channel), None) if channel else next(iter(shown or active), None)
    )
    if channel and chosen is None:
        raise HTTPException(404, "Nothing is on record in that channel.")
    is_hidden = chosen is not None and not may_show(service, chosen)
    held, decided, tasks = [], [], []
    if chosen and not is_hidden:
        held, decided = await votes_in(service.store, chosen), await decisions_in(service.store, chosen)
        tasks = sorted(await actions_in(service.store, chosen, "all"), key=lambda task: task.done)
    return page(
        request,
        "votes",
        channels=choices(shown, chosen),
        chosen=chosen,
        is_hidden=is_hidden,
        votes=held[:_MOST_ITEMS],
        decisions=list(map(lines_of, decided[:_MOST_ITEMS])),
        actions=list(map(lines_of, tasks[:_MOST_ITEMS])),
        is_cut=max(len(held), len(decided), len(tasks)) > _MOST_ITEMS,
    )


@router.get("/reports")
async def reports(request: Request, service: Running, channel: str = "") -> Response:
    active = await service.store.overview.active_channels()
    shown = [each for each in active if may_show(service, each)]
    chosen = next((each for each in shown if each.key == channel), None)
    return page(request, "reports", channels=choices(shown, chosen), chosen=chosen, hidden=len(active) - len(shown))


@router.get("/reports/download")
async def download(
    service: Running,
    form: Annotated[Format, Query(alias="format")],
    days: Annotated[int, Query(ge=0, le=36_500)] = 0,
    channel: str = "",
    zone: str = "",
) -> Response:
    known = await service.store.channels.with_events()
    channels = [each for each in known if channel in ("", each.key) and may_show(service, each)]
    if not channels:
        raise HTTPException(404, "Nothing is on record there, or it is private.")
    now = time.time()
    report = await stored_report(service.store, channels, Filters(since=now - days * DAY if days else NO_TIME))
    style = Style(zone=ZoneInfo(name) if (name := iana_name(zone)) else UTC)
    file_name = f"onrecord-{datetime.fromtimestamp(now, style.zone).date()}{form.suffix}"
    return Response(
        await asyncio.to_thread(render, report, form, style),
        headers={"Content-Disposition": f'attachment; filename="{file_name}"'},
        media_type="application/octet-stream",
    )
