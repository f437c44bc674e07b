"""What a check found, and how it is shown."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from enum import StrEnum

import typer

from bot.config.logs import one_line
from core.errors import InputError


class Outcome(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"  # the feature is not in use
    WARNING = "warning"  # the bot runs, with less
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Result:
    check: str
    outcome: Outcome
    found: str
    fix: str | None = None
    link: str | None = None  # where to go next, whatever the outcome
    is_answer: bool = True  # false where the other side was never heard from


# Results come one by one, so that those before a stall are not lost with it.
Results = AsyncIterator[Result]


def ok(check: str, found: str) -> Result:
    return Result(check, Outcome.OK, found)


def skipped(check: str, found: str) -> Result:
    return Result(check, Outcome.SKIPPED, found)


def warning(check: str, found: str, fix: str) -> Result:
    return Result(check, Outcome.WARNING, found, fix)


def failed(check: str, found: str, fix: str) -> Result:
    return Result(check, Outcome.FAILED, found, fix)


def refused(check: str, error: InputError) -> Result:
    """From an error that gives its cause, a colon, and the fix."""
    message = str(error)
    # A cause in brackets is another program's, and may have colons of its own.
    found, colon, fix = message.rpartition("): ") if "): " in message else message.partition(": ")
    return failed(check, found + colon.rstrip(": "), fix.rstrip(".") or "see docs/doctor.md")


def unanswered(check: str, found: str, fix: str) -> Result:
    return Result(check, Outcome.FAILED, found, fix, is_answer=False)


def unreachable(check: str, who: str, cause: object, setting: str) -> Result:
    return unanswered(check, f"cannot reach {who} ({cause})", f"check the network, HTTPS_PROXY and {setting}")


_COLOURS = {Outcome.OK: "green", Outcome.SKIPPED: None, Outcome.WARNING: "yellow", Outcome.FAILED: "red"}
_OUTCOME_WIDTH, _CHECK_WIDTH = 9, 18


def as_text(result: Result) -> str:
    """Lines are not wrapped, so that a link or a command can be copied whole."""
    outcome = typer.style(result.outcome.ljust(_OUTCOME_WIDTH), _COLOURS[result.outcome])
    fix = f"\n{'fix: '.rjust(_OUTCOME_WIDTH + _CHECK_WIDTH)}{one_line(result.fix)}" if result.fix else ""
    return f"{outcome}{result.check.ljust(_CHECK_WIDTH)}{one_line(result.found)}{fix}"
