"""The routes that read the record of any platform, as far as the token allows."""

import asyncio
import re
from dataclasses import replace
from datetime import UTC, tzinfo
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from adapters.reports.json_report import SCHEMA
from adapters.reports.rendering import Format, render
from adapters.reports.score_report import scores_json
from adapters.reports.style import Style
from adapters.store.log.browsing import Bookmark, Selection
from bot.features import api
from bot.features.api import channel_form, finding_form
from bot.features.filters import filters_from, zone_named
from bot.features.reporting import stored_report, truth_scores
from bot.surfaces.http.api import answers
from bot.surfaces.http.api.callers import Calling
from bot.surfaces.http.refusals import Json
from core.errors import InputError
from core.findings import Status, Verdict
from core.report import Filters

router = APIRouter(tags=["record"])

_OFFICE = "application/vnd.openxmlformats-officedocument"
_MEDIA_TYPES = {
    Format.JSON: "application/json",
    Format.TEXT: "text/plain",
    Format.MARKDOWN: "text/markdown",
    Format.CSV: "text/csv",
    Format.HTML: "text/html",
    Format.DOCX: f"{_OFFICE}.wordprocessingml.document",
    Format.XLSX: f"{_OFFICE}.spreadsheetml.sheet",
}
_CURSOR = re.compile(r"(\d{1,12}\.\d{1,20})_(\d{1,18})_(\d{1,9})_([\w-]{1,100})", re.ASCII)

Channels = Annotated[
    tuple[str, ...], Query(alias="channel", max_length=50, description="A name or a key. May be repeated.")
]
Verdicts = Annotated[tuple[Verdict, ...], Query(alias="verdict", max_length=50)]
Moment = Annotated[str | None, Query(description="`2026-03-02`, `2026-03-02T09:00Z`, or `7d` for seven days ago.")]


@router.get("/channels", response_model=answers.Channels)
async def list_channels(caller: Calling) -> Json:
    """The channels that this token may read, and in which something is on record."""
    return Json({"schema": SCHEMA, "channels": list(map(channel_form, await caller.scope.channels()))})


@router.get("/findings", response_model=answers.Findings)
async def list_findings(
    caller: Calling,
    channels: Channels = (),
    verdicts: Verdicts = (),
    status: Annotated[tuple[Status, ...], Query(max_length=50, description="By default, all but `withdrawn`.")] = (),
    kind: Annotated[tuple[str, ...], Query(max_length=50)] = (),
    sender: Annotated[str | None, Query(description="An id. In the API's channels that is the name.")] = None,
    since: Moment = None,
    until: Moment = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    cursor: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
) -> Json:
    """Findings, newest message first."""
    period, before = _filters(since, until), _bookmark(cursor) if cursor else None
    selection = Selection(
        channels=await caller.scope.chosen_keys(channels),
        since=period.since,
        until=period.until,
        verdicts=verdicts,
        statuses=status,
        kinds=kind,
        sender=sender,
    )
    found, last = await caller.service.store.findings_page(selection, before=before, limit=limit)
    following = last and f"{last.at:.20f}_{last.message_seq}_{last.channel_id}_{last.finding_id}"
    return Json({"schema": SCHEMA, "findings": list(map(finding_form, found)), "next": following})


@router.get("/search", response_model=answers.Messages)
async def search(
    caller: Calling,
    q: Annotated[str, Query(min_length=1, max_length=api.LONGEST_QUERY, examples=["deploy friday"])],
    channels: Channels = (),
    limit: Annotated[int, Query(ge=1, le=api.MOST_FOUND)] = 20,
) -> Json:
    """The newest messages that have every word of `q`, in any of its forms."""
    return Json({"schema": SCHEMA, "messages": await api.search(caller.scope, q, channels, limit)})


@router.get("/actions", response_model=answers.ActionItems)
async def list_actions(
    caller: Calling,
    channels: Channels = (),
    owner: Annotated[str | None, Query(description="A name or an id.")] = None,
    status: Literal["open", "done", "all"] = "open",
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
) -> Json:
    """Action items, newest first."""
    return Json(await api.action_items(caller.scope, channels, owner=owner, status=status, limit=limit))


@router.get("/report", responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}})
async def report(
    caller: Calling,
    form: Annotated[Format, Query(alias="format")] = Format.JSON,
    channels: Channels = (),
    verdicts: Verdicts = (),
    since: Moment = None,
    until: Moment = None,
    timezone: Annotated[str | None, Query(description="Such as `Europe/Paris`. UTC by default.")] = None,
) -> Response:
    """What `onrecord report` prints: findings, votes, decisions, meetings and unanswered mentions."""
    try:
        zone = zone_named(timezone)
    except InputError as error:
        raise _without_flags(error) from None
    filters, chosen = _filters(since, until, zone), await caller.scope.chosen(channels)
    filters = replace(filters, channels=tuple(each.label for each in chosen if channels), verdicts=verdicts)
    with caller.allowance.holding("reports"):
        gathered = await stored_report(caller.service.store, chosen, filters)
        content = await asyncio.to_thread(render, gathered, form, Style(zone=zone or UTC))
    saved_as = {"Content-Disposition": f'attachment; filename="onrecord-report{form.suffix}"'}
    return Response(content, media_type=_MEDIA_TYPES[form], headers=saved_as)


@router.get("/scores", response_model=answers.Scores)
async def scores(
    caller: Calling,
    agent: Annotated[str | None, Query(description="Only the agent with this name or id.")] = None,
    channels: Channels = (),
    since: Moment = None,
) -> Json:
    """How often each agent's claims have held, in the channels that this token may read."""
    period, chosen = _filters(since, None), await caller.scope.chosen(channels)
    return Json(scores_json(await truth_scores(caller.service.store, chosen, agent=agent, since=period.since)))


def _filters(since: str | None, until: str | None, zone: tzinfo | None = None) -> Filters:
    try:
        return filters_from(since, until, None, None, zone)
    except InputError as error:
        raise _without_flags(error) from None


def _without_flags(error: InputError) -> HTTPException:
    """The parameters are read as the command's options are, and go by the same names."""
    return HTTPException(422, re.sub(r"--(?=since|until|timezone)", "", str(error)))


def _bookmark(cursor: str) -> Bookmark:
    if parts := _CURSOR.fullmatch(cursor):
        return Bookmark(float(parts[1]), int(parts[2]), int(parts[3]), parts[4])
    raise HTTPException(422, "cursor: give the `next` of the page before")
