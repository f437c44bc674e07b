"""`onrecord export`: all that is held on one person."""

import json
import os
import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.surfaces.cli.person_options import PersonArgument
from bot.surfaces.cli.store_options import HomeOption
from core.errors import InputError


class Format(StrEnum):
    JSON = "json"


def export(
    person: PersonArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a new file that only you can read.")
    ] = None,
    home: HomeOption = None,
    _format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="The only one.")
    ] = Format.JSON,
) -> None:
    """Print all that is held on one person, as JSON."""
    import asyncio

    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.privacy.naming import person_called

    settings = load_settings(home=home)

    async def gather() -> dict[str, object]:
        async with configured_store(settings) as store:
            someone = await person_called(store, person)
            held = [await store.erasures.holdings(each) for each in someone.members]
        return {"schema": 1, "name": someone.name, "exported_at": time.time(), "accounts": held}

    # Escaped to ASCII, so that nothing that anyone wrote can act on a terminal.
    text = json.dumps(asyncio.run(gather()), indent=2) + "\n"
    if output is None:
        sys.stdout.write(text)
        return
    try:
        with open(output, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"--output: cannot create {output} ({error.strerror})") from None
