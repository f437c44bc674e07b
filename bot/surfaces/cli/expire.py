"""`onrecord expire`: confirm the date, and apply the retention period."""

from typing import Annotated

import typer

from bot.surfaces.cli.store_options import HomeOption
from core.chat.lines import counted
from core.errors import InputError
from core.text.periods import DAY


def expire(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False, home: HomeOption = None
) -> None:
    """Erase what is past the retention period. After a jump of the clock, this lets expiry go on."""
    import asyncio
    import time

    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.privacy import retention

    settings = load_settings(home=home)
    if not (days := settings.retention_days):
        raise InputError("nothing expires unless ONRECORD_RETENTION_DAYS is set")
    cutoff = time.time() - days * DAY
    today, oldest = (time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(at)) for at in (None, cutoff))
    if not yes:
        typer.confirm(f"This machine says that it is {today}. Erase all from before {oldest}?", abort=True, err=True)

    async def erase() -> int:
        async with configured_store(settings) as store:
            channels = await store.expiry.due(cutoff)
            await retention.expire(store, days, confirmed=True)
            await store.eraser.scrub(thorough=True)
            return len(channels)

    typer.echo(f"Erased what was from before {oldest} in {counted(asyncio.run(erase()), 'channel')}.")
