"""Results in a terminal."""

import typer

from bot.config.logs import one_line
from bot.ops.doctor.results import Outcome, Result

_COLOURS = {Outcome.OK: "green", Outcome.SKIPPED: None, Outcome.WARNING: "yellow", Outcome.FAILED: "red"}
_OUTCOME_WIDTH, _CHECK_WIDTH = 9, 18


def show(result: Result) -> None:
    """Lines are not wrapped, so that a link or a command can be copied whole."""
    outcome = typer.style(result.outcome.ljust(_OUTCOME_WIDTH), _COLOURS[result.outcome])
    typer.echo(f"{outcome}{result.check.ljust(_CHECK_WIDTH)}{one_line(result.found)}")
    if result.fix:
        typer.echo(f"{'fix: '.rjust(_OUTCOME_WIDTH + _CHECK_WIDTH)}{one_line(result.fix)}")
