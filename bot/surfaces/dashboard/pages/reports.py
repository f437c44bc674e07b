"""Reports to download."""

import asyncio
import time
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, HTTPException, Query, Request, Response

from adapters.reports.rendering import Format, render
from adapters.reports.style import Style
from bot.features.reporting import stored_report
from bot.surfaces.chat.times import iana_name
from bot.surfaces.dashboard.rendering import Running, choices, may_show, page
from core.events import NO_TIME
from core.report import Filters
from core.text.periods import DAY

router = APIRouter()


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
