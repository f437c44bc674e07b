"""`onrecord forget`, `export` and `expire`."""

import json
import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.surfaces.cli.options import (
    HomeOption,
    JsonOnly,
    JsonOnlyOption,
    PersonArgument,
    Shown,
    ShownOption,
    YesOption,
    print_as,
    settings_from,
    with_store,
)
from core.chat.lines import counted
from core.errors import InputError
from core.text.periods import DAY

if TYPE_CHECKING:
    from adapters.store.store import Store
    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.privacy.forgetting import Someone

_Outcome = tuple[dict[str, object], str]


def forget(
    person: PersonArgument,
    yes: YesOption = False,
    opt_in: Annotated[
        bool, typer.Option("--opt-in", help="Erase nothing: at their request, record them again from now on.")
    ] = False,
    home: HomeOption = None,
    shown: ShownOption = Shown.TEXT,
) -> None:
    """Erase a person's words everywhere, and stop recording them. It works while the bot runs."""

    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.privacy.forgetting import old_stores, person_called

    settings = settings_from(home=home)

    async def act(store: "Store") -> _Outcome:
        for path in () if opt_in else old_stores(store, settings.home):
            typer.echo(f"{path} is an old copy of the store, and keeps their words until you delete it.", err=True)
        return await (_let_back if opt_in else _erase)(store, ErasureList.of(settings), someone)

    someone = with_store(settings, lambda store: person_called(store, person))
    if not (yes or opt_in):
        _confirm(someone)
    fields, sentence = with_store(settings, act)
    print_as(shown, {"name": someone.name, "ids": [member.key for member in someone.members]} | fields, [sentence])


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


def export(
    person: PersonArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a new file that only you can read.")
    ] = None,
    home: HomeOption = None,
    _format: JsonOnlyOption = JsonOnly.JSON,
) -> None:
    """Print all that is held on one person, as JSON."""

    from bot.features.privacy.forgetting import person_called

    settings = settings_from(home=home)

    async def gather(store: "Store") -> dict[str, object]:
        someone = await person_called(store, person)
        held = [await store.erasures.holdings(each) for each in someone.members]
        return {"schema": 1, "name": someone.name, "exported_at": time.time(), "accounts": held}

    # Escaped to ASCII, so that nothing that anyone wrote can act on a terminal.
    text = json.dumps(with_store(settings, gather), indent=2) + "\n"
    if output is None:
        sys.stdout.write(text)
        return
    try:
        with open(output, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"--output: cannot create {output} ({error.strerror})") from None


def expire(yes: YesOption = False, home: HomeOption = None) -> None:
    """Erase what is past the retention period. After a jump of the clock, this lets expiry go on."""
    from bot.features.privacy import retention

    settings = settings_from(home=home)
    if not (days := settings.retention_days):
        raise InputError("nothing expires unless ONRECORD_RETENTION_DAYS is set")
    cutoff = time.time() - days * DAY
    today, oldest = (time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(at)) for at in (None, cutoff))
    if not yes:
        typer.confirm(f"This machine says that it is {today}. Erase all from before {oldest}?", abort=True, err=True)

    async def erase(store: "Store") -> int:
        channels = await store.expiry.due(cutoff)
        await retention.expire(store, days, confirmed=True)
        await store.eraser.scrub(thorough=True)
        return len(channels)

    typer.echo(f"Erased what was from before {oldest} in {counted(with_store(settings, erase), 'channel')}.")
