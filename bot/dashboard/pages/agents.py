"""Agents' truth scores, and how they moved. A score holds nobody's words, so private channels count too."""

from fastapi import APIRouter, Request, Response

from adapters.reports import score_report
from bot.dashboard.rendering import PageNumber, Running, page
from bot.room.place import without_the_room
from bot.work.scores import truth_scores
from core.scores.board import AgentScore

router = APIRouter()

_ON_A_PAGE = 20


@router.get("/agents")
async def agents(request: Request, service: Running, number: PageNumber = 1) -> Response:
    board = await truth_scores(service.store, without_the_room(await service.store.channels.with_events()))
    return page(
        request,
        "agents",
        board=board,
        agents=board.agents[(number - 1) * _ON_A_PAGE :][:_ON_A_PAGE],
        names=score_report.names_on(board),
        words=score_report,
        points_of=_points_of,
        number=number,
        has_more=len(board.agents) > number * _ON_A_PAGE,
    )


def _points_of(score: AgentScore) -> str:
    """The moving average after each claim, evenly spaced on a chart of 100 by 100."""
    heights = [100 - 100 * point.average for point in score.history]
    heights *= 2 if len(heights) == 1 else 1
    return " ".join(f"{100 * place / (len(heights) - 1):.1f},{height:.1f}" for place, height in enumerate(heights))
