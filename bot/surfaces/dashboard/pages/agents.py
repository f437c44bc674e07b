"""Agents' truth scores, and how they moved. A score holds nobody's words, so private channels count too."""

import asyncio
import time
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response

from adapters.reports import score_report
from adapters.store.store import Store
from bot.features.reporting import truth_scores
from bot.surfaces.dashboard.rendering import PageNumber, Running, page
from core.scores.board import AgentScore, Scoreboard

router = APIRouter()

_ON_A_PAGE = 20
_NOTICEABLE = 0.25  # seconds of CPU
_KEPT_FOR = 100  # times as long as it took


class _Board:
    """Scoring reads every claim that an agent ever made, so in a large store one result serves for a while."""

    def __init__(self) -> None:
        self._board = Scoreboard(())
        self._good_until = 0.0
        self._scoring = asyncio.Lock()

    async def of(self, store: Store) -> Scoreboard:
        async with self._scoring:
            if time.monotonic() >= self._good_until:
                began = time.process_time()
                self._board = await truth_scores(store, await store.channels.with_events())
                if (took := time.process_time() - began) > _NOTICEABLE:
                    self._good_until = time.monotonic() + _KEPT_FOR * took
            return self._board


_boards = WeakKeyDictionary[Store, _Board]()


@router.get("/agents")
async def agents(request: Request, service: Running, number: PageNumber = 1) -> Response:
    board = await _boards.setdefault(service.store, _Board()).of(service.store)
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
