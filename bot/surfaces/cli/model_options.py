"""The options with which `onrecord audit` calls models. No setting does so without them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.reports.wording import clean
from bot.surfaces.cli.progress import progress_bar
from core.rules import Rules

if TYPE_CHECKING:
    from adapters.files.conversation import Conversation

_PANEL = "Models (these send text to a model, and may cost money)"

ReadOption = Annotated[
    bool,
    typer.Option(
        "--read-with-model", help="Have a model read the messages too, in any language.", rich_help_panel=_PANEL
    ),
]
WebOption = Annotated[
    bool, typer.Option("--web", help="Check claims about the world on the web.", rich_help_panel=_PANEL)
]


def consult(conversations: "Sequence[Conversation]", rules: Rules, read: bool, web: bool) -> list[str]:
    """Returns what the models left undone."""
    import asyncio

    from bot.config.settings import load_settings
    from bot.features.check.files import add_model_events

    with progress_bar("Asking models", worth_from=100) as progress:
        asking = add_model_events(conversations, load_settings(), rules, read=read, web=web, progress=progress)
        undone, cost = asyncio.run(asking)
    for note in (*undone, cost):
        typer.echo(clean(note), err=True)
    return undone
