"""The entry point: which commands there are, and how they fail."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from core.errors import InputError

# Each command, with the name of its module in this package and of the function there.
COMMANDS = {
    "run": "run",
    "demo": "demo",
    "audit": "audit",
    "import": "import_files",
    "report": "report",
    "check": "check",
    "costs": "costs",
    "transcribe": "transcribe",
    "listen": "listen",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"onrecord {version('onrecord')}")
        raise typer.Exit


def _onrecord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Keep a channel's record, and answer contradictions with evidence."""


def app_for(wanted: str = "") -> typer.Typer:
    """With only the command that is wanted, where it is one: Typer is slow to prepare each option."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_onrecord)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command(name)(getattr(import_module(f"bot.cli.{COMMANDS[name]}"), COMMANDS[name]))
    return app


def main() -> None:
    try:
        app_for(*sys.argv[1:2])()
    except InputError as error:
        sys.stderr.write(f"onrecord: {error}\n")
        sys.exit(2)
