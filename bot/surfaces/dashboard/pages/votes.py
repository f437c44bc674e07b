"""One channel's decisions, action items and votes."""

from fastapi import APIRouter, HTTPException, Request, Response

from bot.surfaces.dashboard.rendering import Running, page
from bot.surfaces.dashboard.visibility import choices, may_show
from core.chat.items import lines_of
from core.events import END_OF_TIME, NO_TIME
from core.judge import Judge
from core.record.decisions import list_decisions
from core.record.tasks import list_actions
from core.record.votes import list_votes
from core.summary import ActionSummary, DecisionSummary, VoteSummary

router = APIRouter()

_MOST = 50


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
    held, decided, tasks = await service.store.consult(chosen, _latest) if chosen and not is_hidden else ([], [], [])
    return page(
        request,
        "votes",
        channels=choices(shown, chosen),
        chosen=chosen,
        is_hidden=is_hidden,
        votes=held[:_MOST],
        decisions=list(map(lines_of, decided[:_MOST])),
        actions=list(map(lines_of, tasks[:_MOST])),
        is_cut=max(len(held), len(decided), len(tasks)) > _MOST,
    )


def _latest(judge: Judge) -> tuple[list[VoteSummary], list[DecisionSummary], list[ActionSummary]]:
    whole = judge.record, NO_TIME, END_OF_TIME
    tasks = sorted(list_actions(*whole), key=lambda task: not task.done)
    return [*reversed(list_votes(*whole))], [*reversed(list_decisions(*whole))], tasks[::-1]
