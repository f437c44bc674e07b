"""What a check found, and how it is shown."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from enum import StrEnum

import typer

from bot.config.logs import one_line
from core.errors import InputError


class Health(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"  # the feature is not in use
    WARNING = "warning"  # the bot runs, with less
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    check: str
    outcome: Health
    found: str
    fix: str | None = None
    link: str | None = None  # where to go next, whatever the outcome
    is_answer: bool = True  # false where the other side was never heard from


# Results come one by one, so that those before a stall are not lost with it.
Diagnoses = AsyncIterator[Diagnosis]


def ok(check: str, found: str) -> Diagnosis:
    return Diagnosis(check, Health.OK, found)


def skipped(check: str, found: str) -> Diagnosis:
    return Diagnosis(check, Health.SKIPPED, found)


def warning(check: str, found: str, fix: str) -> Diagnosis:
    return Diagnosis(check, Health.WARNING, found, fix)


def failed(check: str, found: str, fix: str) -> Diagnosis:
    return Diagnosis(check, Health.FAILED, found, fix)


def refused(check: str, error: InputError) -> Diagnosis:
    """From an error that gives its cause, a colon, and the fix."""
    message = str(error)
    # A cause in brackets is another program's, and may have colons of its own.
    found, colon, fix = message.rpartition("): ") if "): " in message else message.partition(": ")
    return failed(check, found + colon.rstrip(": "), fix.rstrip(".") or "see docs/running.md")


def unanswered(check: str, found: str, fix: str) -> Diagnosis:
    return Diagnosis(check, Health.FAILED, found, fix, is_answer=False)


def unreachable(check: str, who: str, cause: object, setting: str) -> Diagnosis:
    return unanswered(check, f"cannot reach {who} ({cause})", f"check the network, HTTPS_PROXY and {setting}")


_COLOURS = {Health.OK: "green", Health.SKIPPED: None, Health.WARNING: "yellow", Health.FAILED: "red"}
_OUTCOME_WIDTH, _CHECK_WIDTH = 9, 18


def as_text(result: Diagnosis) -> str:
    """Lines are not wrapped, so that a link or a command can be copied whole."""
    outcome = typer.style(result.outcome.ljust(_OUTCOME_WIDTH), _COLOURS[result.outcome])
    fix = f"\n{'fix: '.rjust(_OUTCOME_WIDTH + _CHECK_WIDTH)}{one_line(result.fix)}" if result.fix else ""
    return f"{outcome}{result.check.ljust(_CHECK_WIDTH)}{one_line(result.found)}{fix}"
