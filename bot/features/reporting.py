"""Reports and truth scores from the store."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from adapters.store.record.steps import log_failure
from adapters.store.store import Store
from bot.features.demo import without_the_demo
from core.events import NO_TIME, Channel
from core.findings import Finding
from core.judge import Judge
from core.report import ChannelReport, Filters, Report, report_on
from core.scores.board import Scoreboard


async def stored_report(store: Store, channels: Iterable[Channel], filters: Filters) -> Report:
    parts = []
    for channel, since in (await without_the_demo(store, filter(filters.admits, channels), filters.since)).items():
        await store.advance(channel)
        findings = await store.findings(channel, since=since, until=filters.until)
        parts.append(await store.consult(channel, partial(_part, channel, findings, replace(filters, since=since))))
    return Report(channels=tuple(parts), filters=filters)


def _part(channel: Channel, findings: list[Finding], filters: Filters, judge: Judge) -> ChannelReport:
    return report_on(channel, judge.record, findings, filters, on_failure=log_failure)


async def truth_scores(
    store: Store, channels: Sequence[Channel], *, agent: str | None = None, since: float = NO_TIME
) -> Scoreboard:
    """From these channels alone. `agent` is a name or an id; one with no settled claim gives an empty board."""
    starts, outcomes = await without_the_demo(store, channels, since), []
    for start in set(starts.values()):
        outcomes += await store.agents_outcomes([each for each in starts if starts[each] == start], start)
    board = Scoreboard.of(outcomes)
    return board if agent is None else board.only(agent)
