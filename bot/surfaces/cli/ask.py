"""`onrecord ask`."""

from typing import Annotated

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption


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
    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.api import answer_question
    from bot.features.models import open_models
    from bot.features.scope import Scope

    settings = load_settings(home=home)

    async def printed() -> str:
        async with configured_store(settings) as store, open_models(settings, store.account) as models:
            answer = await answer_question(Scope(store, None), models, question, channel or ())
        return dump(answer) if shown is Shown.JSON else "\n".join(map(clean, answer["text"].split("\n")))

    typer.echo(asyncio.run(printed()))
