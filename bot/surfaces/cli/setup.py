"""`onrecord init`, which writes a tested `.env`, and `onrecord doctor`, which checks a set-up."""

from typing import Annotated

import typer

from bot.surfaces.cli.options import HomeOption, Shown, ShownOption, print_as, settings_from
from core.errors import InputError

_INTERRUPTED = 130


def init() -> None:
    """Create the Slack and Discord apps, test their tokens, and write .env in this folder."""
    import logging
    from pathlib import Path

    from bot.config.logs import start_logging
    from bot.config.settings import ENV_FILE
    from bot.ops.setup import env_file
    from bot.ops.setup.wizard import Wizard, say

    start_logging(level=logging.CRITICAL)  # whatever is logged, a test's result says too
    path = Path(ENV_FILE).absolute()
    env_file.require_writable(path)
    wizard = Wizard(settings_from(), path)
    say(f"This sets OnRecord up in {path}. Each answer is saved once it is accepted, so you can stop at any time.")

    def kept() -> str:
        return f"saved {', '.join(wizard.saved)} in {ENV_FILE}" if wizard.saved else "nothing was changed"

    try:
        for step in (wizard.slack, wizard.discord, wizard.anthropic, wizard.retention):
            step()
    except KeyboardInterrupt:
        say("", f"Stopped: {kept()}. Run `onrecord init` again to go on.")
        raise typer.Exit(_INTERRUPTED) from None
    except EOFError:
        say("")
        raise InputError(
            f"the input ended before the last question ({kept()}): run it in a terminal to go on"
        ) from None
    env_file.save(path, {})  # even with nothing new, it is to be there, for its owner only
    say("", f"Done: {kept()}. Only you can read that file.", *wizard.overruled())
    say("Start the bot in this folder with `onrecord run`. `onrecord doctor` checks everything again.")


def doctor(
    shown: ShownOption = Shown.TEXT,
    download: Annotated[bool, typer.Option("--download", help="Fetch the speech model if it is not here yet.")] = False,
    home: HomeOption = None,
) -> None:
    """Check the settings, tokens, store and models, and name the fix for each failure."""
    import asyncio
    import logging

    from bot.config.logs import start_logging
    from bot.config.settings import read_settings
    from bot.ops.doctor.examination import examine
    from bot.ops.doctor.results import Health, as_text
    from core.chat.lines import counted

    start_logging(level=logging.CRITICAL)  # whatever is logged, a result says too
    settings = read_settings(home=home)
    results = asyncio.run(examine(settings, download=download))
    outcomes = [result.outcome for result in results]
    failures = outcomes.count(Health.FAILED)
    checks = [{name: getattr(result, name) for name in ("check", "outcome", "found", "fix")} for result in results]
    summary = f"\n{counted(failures, 'failure')}, {counted(outcomes.count(Health.WARNING), 'warning')}."
    print_as(shown, {"ok": not failures, "checks": checks}, [*map(as_text, results), summary])
    raise typer.Exit(1 if failures else 0)
