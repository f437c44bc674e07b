"""The one error that users are meant to read."""

from collections.abc import Callable
from traceback import walk_tb
from typing import TypeAlias


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause and, where there is one, the fix."""


# Given the error and a note that is safe to log. It may raise the error again, as for one that will pass.
OnFailure: TypeAlias = Callable[[Exception, str], None]


def note_on(error: Exception, outcome: str) -> str:
    """An error's own message may quote what someone wrote, so this gives only its type and where it was raised."""
    places = [f"{frame.f_globals.get('__name__')}:{line}" for frame, line in walk_tb(error.__traceback__)]
    return f"{outcome}: {type(error).__name__} at {' < '.join(places[:-4:-1])}"
