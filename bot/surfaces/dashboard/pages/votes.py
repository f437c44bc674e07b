"""One channel's votes and decisions."""

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.store.log.overview import Overview
from bot.surfaces.dashboard.rendering import Running, page
from bot.surfaces.dashboard.visibility import choices, may_show
from core.events import END_OF_TIME, NO_TIME
from core.judge import Judge
from core.record.decisions import list_decisions
from core.record.votes import list_votes
from core.summary import DecisionSummary, VoteSummary

router = APIRouter()

_MOST_VOTES = 20
_MOST_DECISIONS = 50


@router.get("/votes")
async def votes(request: Request, service: Running, channel: str = "") -> Response:
    active = await Overview(service.store.database).active_channels()
    shown = [each for each in active if may_show(service, each)]
    chosen = (
        next((each for each in active if each.key == channel), None) if channel else next(iter(shown or active), None)
    )
    if channel and chosen is None:
        raise HTTPException(404, "Nothing is on record in that channel.")
    is_hidden = chosen is not None and not may_show(service, chosen)
    held, decided = await service.store.consult(chosen, _latest) if chosen and not is_hidden else ([], [])
    return page(
        request,
        "votes",
        channels=choices(shown, chosen),
        chosen=chosen,
        is_hidden=is_hidden,
        votes=held,
        decisions=decided,
    )


def _latest(judge: Judge) -> tuple[list[VoteSummary], list[DecisionSummary]]:
    held = list_votes(judge.record, NO_TIME, END_OF_TIME)[::-1]
    decided = list_decisions(judge.record, NO_TIME, END_OF_TIME)[::-1]
    return list(held[:_MOST_VOTES]), list(decided[:_MOST_DECISIONS])
