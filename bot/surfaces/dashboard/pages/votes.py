"""One channel's decisions, action items and votes."""

from fastapi import APIRouter, HTTPException, Request, Response

from bot.features.lists import actions_in, decisions_in, votes_in
from bot.surfaces.dashboard.rendering import Running, choices, may_show, page
from core.chat.items import lines_of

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
        votes=held[:_MOST],
        decisions=list(map(lines_of, decided[:_MOST])),
        actions=list(map(lines_of, tasks[:_MOST])),
        is_cut=max(len(held), len(decided), len(tasks)) > _MOST,
    )
