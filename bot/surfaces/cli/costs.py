"""`onrecord costs`: what the calls to models have cost."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption

if TYPE_CHECKING:
    from core.witnesses.spending import Spending

_MOST_MEETINGS = 10


def costs(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """Show what the calls to models have cost, and the budgets."""
    import asyncio

    from adapters.reports.json_report import SCHEMA, dump
    from adapters.reports.wording import clean
    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from core.chat.lines import counted
    from core.witnesses.spending import dollars

    settings = load_settings(home=home)

    async def read() -> "Spending":
        async with configured_store(settings) as store:
            return await store.account.spending()

    spent = asyncio.run(read())
    if shown is Shown.JSON:
        budgets = {"daily_budget": settings.daily_budget, "meeting_budget": settings.meeting_budget}
        typer.echo(dump({"schema": SCHEMA, **asdict(spent), **budgets}))
        return
    made = f"{counted(spent.calls, 'call')}, {counted(spent.searches, 'search', 'searches')}"
    typer.echo(f"Last 24 hours  {dollars(spent.last_24_hours)} of {dollars(settings.daily_budget)}")
    typer.echo(f"Last 30 days   {dollars(spent.last_30_days)}")
    typer.echo(f"In all         {dollars(spent.total)} ({made})")
    for meeting, cost in list(spent.by_meeting.items())[-_MOST_MEETINGS:]:
        typer.echo(f"Meeting        {dollars(cost)} of {dollars(settings.meeting_budget)} ({clean(meeting)})")
