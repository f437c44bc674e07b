"""The commands that read the store: `onrecord report`, `scores`, `costs` and `ask`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bot.features.filters import filters_from, zone_named
from bot.surfaces.cli import report_options as reporting
from bot.surfaces.cli.options import HomeOption, Shown, ShownOption, print_as, settings_from, with_store
from core.errors import InputError
from core.report import Report
from core.text.periods import DAY

if TYPE_CHECKING:
    from adapters.store.store import Store
    from core.scores.board import Scoreboard

_MOST_MEETINGS = 10


def report(
    home: HomeOption = None,
    format_name: reporting.FormatOption = None,
    output: reporting.OutputOption = None,
    show_all: reporting.AllOption = False,
    timezone: reporting.TimezoneOption = None,
    since: reporting.SinceOption = None,
    until: reporting.UntilOption = None,
    channel: reporting.ChannelOption = None,
    verdict: reporting.VerdictOption = None,
) -> None:
    """Report on what was imported or heard: everything, unless filtered."""
    import time

    from bot.config.storage import is_store_file
    from bot.features.reporting import stored_report

    zone = zone_named(timezone)
    destination = reporting.destination(format_name, output, show_all=show_all, zone=zone)
    filters = filters_from(since, until, channel, verdict, zone)
    settings = settings_from(home=home)
    folder = settings.home
    if output and is_store_file(settings, output):
        raise InputError(f"--output: {output} belongs to the store; choose another name")

    async def gather(store: "Store") -> Report:
        if settings.retention_days and await store.expiry.due(time.time() - settings.retention_days * DAY):
            typer.echo("Some of the record is past the retention period: `onrecord expire` erases it.", err=True)
        channels = await store.channels.with_events()
        if not channels:
            typer.echo(f"Nothing is on record in {folder} yet: see `onrecord import` and `onrecord run`.", err=True)
        reporting.check_channels(filters, channels)
        return await stored_report(store, channels, filters)

    destination.write(with_store(settings, gather))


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

    from adapters.reports.json_report import dump
    from adapters.reports.score_report import scores_json, scores_text
    from bot.features.reporting import truth_scores

    if least is not None and not 0 <= least <= 1:
        raise InputError("--min is a share from 0 to 1, such as 0.9")
    filters, settings = filters_from(since, None, channel, None), settings_from(home=home)

    async def read(store: "Store") -> "Scoreboard":
        known = await store.channels.with_events()
        reporting.check_channels(filters, known)

        return await truth_scores(store, list(filter(filters.admits, known)), agent=agent, since=filters.since)

    board = with_store(settings, read)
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


def costs(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """Show what the calls to models have cost, and the budgets."""

    from adapters.reports.wording import clean
    from core.chat.lines import counted
    from core.witnesses.spending import dollars

    settings = settings_from(home=home)

    spent = with_store(settings, lambda store: store.account.spending())
    made = f"{counted(spent.calls, 'call')}, {counted(spent.searches, 'search', 'searches')}"
    lines = [
        f"Last 24 hours  {dollars(spent.last_24_hours)} of {dollars(settings.daily_budget)}",
        f"Last 30 days   {dollars(spent.last_30_days)}",
        f"In all         {dollars(spent.total)} ({made})",
    ]
    for meeting, cost in list(spent.by_meeting.items())[-_MOST_MEETINGS:]:
        lines.append(f"Meeting        {dollars(cost)} of {dollars(settings.meeting_budget)} ({clean(meeting)})")
    budgets = {"daily_budget": settings.daily_budget, "meeting_budget": settings.meeting_budget}
    print_as(shown, asdict(spent) | budgets, lines)


def ask(
    question: Annotated[str, typer.Argument(help='Such as "what did we decide about the launch?".')],
    channel: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Ask only this channel's record; may be repeated.")
    ] = None,
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Answer a question from the stored record, with quotes and links."""
    import asyncio

    from adapters.reports.json_report import dump
    from adapters.reports.wording import clean
    from bot.config.storage import configured_store
    from bot.features.api import answer_question
    from bot.features.models import open_models
    from bot.features.scope import ChannelScope

    settings = settings_from(home=home)

    async def printed() -> str:
        async with configured_store(settings) as store, open_models(settings, store.account) as models:
            answer = await answer_question(ChannelScope(store, None), models, question, channel or ())
        return dump(answer) if shown is Shown.JSON else "\n".join(map(clean, answer["text"].split("\n")))

    typer.echo(asyncio.run(printed()))
