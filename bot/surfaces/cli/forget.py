"""`onrecord forget`: erase a person's words, and stop recording them."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from bot.surfaces.cli.import_files import Format
from bot.surfaces.cli.person_options import PersonArgument
from bot.surfaces.cli.store_options import HomeOption
from core.chat.lines import counted
from core.errors import InputError

if TYPE_CHECKING:
    from adapters.store.store import Store
    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.privacy.naming import Someone

_Outcome = tuple[dict[str, object], str]


def forget(
    person: PersonArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    opt_in: Annotated[
        bool, typer.Option("--opt-in", help="Erase nothing: at their request, record them again from now on.")
    ] = False,
    home: HomeOption = None,
    output_format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the outcome.")
    ] = Format.TEXT,
) -> None:
    """Erase a person's words everywhere, and stop recording them. It works while the bot runs."""
    import asyncio

    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.privacy.forgetting import old_stores
    from bot.features.privacy.naming import person_called

    settings = load_settings(home=home)

    async def find() -> "Someone":
        async with configured_store(settings) as store:
            return await person_called(store, person)

    async def act() -> _Outcome:
        async with configured_store(settings) as store:
            for path in () if opt_in else old_stores(store, settings.home):
                typer.echo(f"{path} is an old copy of the store, and keeps their words until you delete it.", err=True)
            return await (_let_back if opt_in else _erase)(store, ErasureList.of(settings), someone)

    someone = asyncio.run(find())
    if not (yes or opt_in):
        _confirm(someone)
    fields, sentence = asyncio.run(act())
    named = {"schema": 1, "name": someone.name, "ids": [member.key for member in someone.members]}
    typer.echo(json.dumps(named | fields) if output_format is Format.JSON else sentence)


def _confirm(someone: "Someone") -> None:
    try:
        typer.confirm(f"Erase the words of {someone.label} for good, and stop recording them?", abort=True, err=True)
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        typer.echo(err=True)
        raise InputError("nothing was erased: answer yes, or add --yes") from None


async def _erase(store: "Store", listing: "ErasureList", someone: "Someone") -> _Outcome:
    from bot.features.privacy import forgetting

    erased = [count for count in (await forgetting.forget(store, listing, someone.members)).values() if count]
    sentence = (
        f"Forgot {someone.label}: erased {counted(sum(erased), 'message')} in {counted(len(erased), 'channel')}, and "
        "every quote. They are no longer recorded."
    )
    if any(member.platform != "file" for member in someone.members):
        sentence += "\n`onrecord run` takes the bot's own posts that quote them down: now, or when it next starts."
    return {"messages": sum(erased), "channels": len(erased)}, sentence


async def _let_back(store: "Store", listing: "ErasureList", someone: "Someone") -> _Outcome:
    from bot.features.privacy.forgetting import opt_in

    await opt_in(store, listing, someone.members)
    return {}, f"{someone.label} is recorded from now on. What was erased stays erased."
