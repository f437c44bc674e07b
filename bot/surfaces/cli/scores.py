"""`onrecord scores`: how often each agent's claims have held."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption
from core.errors import InputError

if TYPE_CHECKING:
    from core.scores.board import Scoreboard


def scores(
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only the agent with this name or id.")] = None,
    channel: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only claims made there; may be repeated.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only claims from then on: 2026-03-02, or 7d (ago).")
    ] = None,
    least: Annotated[
        float | None,
        typer.Option("--min", metavar="SCORE", help="Exit with 1 if an agent scores less (0 to 1), or none is scored."),
    ] = None,
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Show how often each agent's claims have held. People are never scored."""
    import asyncio

    from adapters.reports.json_report import dump
    from adapters.reports.score_report import scores_json, scores_text
    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.reporting import truth_scores
    from bot.surfaces.cli.report_options import check_channels, filters_from
    from core.report import is_called

    if least is not None and not 0 <= least <= 1:
        raise InputError("--min is a share from 0 to 1, such as 0.9")
    filters, settings = filters_from(since, None, channel, None), load_settings(home=home)

    async def read() -> "Scoreboard":
        async with configured_store(settings) as store:
            known = await store.channels.with_events()
            check_channels(filters, known)
            chosen = [each for each in known if any(is_called(each, name) for name in channel or ())]
            return await truth_scores(store, chosen or known, agent=agent, since=filters.since)

    board = asyncio.run(read())
    typer.echo(dump(scores_json(board)) if shown is Shown.JSON else scores_text(board, agent))
    if least is not None:
        _hold_to(least, board)


def _hold_to(least: float, board: "Scoreboard") -> None:
    from adapters.reports.score_report import held_of, names_on

    names = names_on(board)
    below = [f"{names[score.agent]} ({held_of(score)} held)" for score in board.agents if score.score < least]
    # A misspelt name or an empty store must not pass a gate.
    if below or not board.agents:
        typer.echo(f"Below {least:g}: {', '.join(below)}" if below else f"No score reaches {least:g}.", err=True)
        raise typer.Exit(1)
