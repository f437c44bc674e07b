"""`/audit scores`."""

from adapters.reports.score_report import fails_most, held_of, interval_of, names_on, percent, work_word
from bot.features.reporting import truth_scores
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import section_of_more
from core.chat.cards import Card, Line, Section, Strong
from core.chat.lines import and_more, in_quotes, name_of
from core.chat.requests import Command
from core.scores.board import AgentScore

_MOST_AGENTS = 10
_MOST_ADVICE = 5


async def scores(context: ChatContext, command: Command) -> Shareable:
    await context.store.advance(command.channel)
    board = await truth_scores(context.store, [command.channel], agent=command.argument or None)
    if not board.agents:
        called = f" called {in_quotes(name_of(command.argument))}" if command.argument else ""
        raise DeclinedError(f"No bot{called} has a settled claim here. I score bots and agents, never people.")
    names = names_on(board)
    sections = [_section(score, names[score.agent]) for score in board.agents[:_MOST_AGENTS]]
    sections += section_of_more(len(board.agents) - _MOST_AGENTS)
    for heading, advice in (("Trust", board.trust), ("Check more", board.check_more)):
        lines: list[Line] = [(f"{names[each.agent]} on {work_word(each)}: {held_of(each)} held",) for each in advice]
        if lines:
            more = and_more(len(lines) - _MOST_ADVICE)
            sections.append(Section(heading=heading, lines=(*lines[:_MOST_ADVICE], *more)))
    return Shareable(Card(title="Truth scores in this channel", sections=tuple(sections)))


def _section(score: AgentScore, name: str) -> Section:
    trend = f", {score.trend}" if score.trend else ""
    failures = f" Fails most: {worst}." if (worst := fails_most(score)) else ""
    return Section(
        lines=(
            (Strong(f"{name}: {percent(score.score)}"), f" ({held_of(score)} held; likely {interval_of(score)})"),
            (
                f"Moving average {percent(score.average)}{trend}. "
                f"Chance that its next claim holds: {percent(score.predicted)}.{failures}",
            ),
        )
    )
