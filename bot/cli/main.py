"""The entry point: which commands there are, and how they fail."""

import sys
from typing import Annotated

import typer

from bot.cli.audit import audit
from bot.cli.check import check
from bot.cli.costs import costs
from bot.cli.demo import demo
from bot.cli.import_files import import_files
from bot.cli.listen import listen
from bot.cli.report import report
from bot.cli.run import run
from bot.cli.transcribe import transcribe
from core.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"onrecord {version('onrecord')}")
        raise typer.Exit


@app.callback()
def _onrecord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Keep a channel's record, and answer contradictions with evidence."""


app.command()(run)
app.command()(demo)
app.command()(audit)
app.command("import")(import_files)
app.command()(report)
app.command()(check)
app.command()(costs)
app.command()(transcribe)
app.command()(listen)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.stderr.write(f"onrecord: {error}\n")
        sys.exit(2)
