"""The entry point: which commands there are, and how they fail."""

import sys

import typer

from bot.cli.audit import audit
from core.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _onrecord() -> None:
    """Keep a channel's record, and answer contradictions with evidence."""


app.command()(audit)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.stderr.write(f"onrecord: {error}\n")
        sys.exit(2)
