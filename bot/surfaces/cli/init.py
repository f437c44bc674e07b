"""`onrecord init`: from nothing to a tested `.env`."""

import typer

from core.errors import InputError

_INTERRUPTED = 130


def init() -> None:
    """Create the Slack and Discord apps, test their tokens, and write .env in this folder."""
    import logging
    from pathlib import Path

    from bot.config.logs import start_logging
    from bot.config.settings import ENV_FILE, load_settings
    from bot.ops.setup import env_file
    from bot.ops.setup.questions import say
    from bot.ops.setup.walk import Walk

    start_logging(level=logging.CRITICAL)  # whatever is logged, a test's result says too
    path = Path(ENV_FILE).absolute()
    env_file.require_writable(path)
    walk = Walk(load_settings(), path)
    say(f"This sets OnRecord up in {path}. Each answer is saved once it is accepted, so you can stop at any time.")

    def kept() -> str:
        return f"saved {', '.join(walk.saved)} in {ENV_FILE}" if walk.saved else "nothing was changed"

    try:
        for step in (walk.slack, walk.discord, walk.anthropic, walk.retention):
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
    say("", f"Done: {kept()}. Only you can read that file.", *walk.overruled())
    say("Start the bot in this folder with `onrecord run`. `onrecord doctor` checks everything again.")
