"""`onrecord doctor`."""

from core.errors import InputError


def doctor() -> None:
    raise InputError("this command is not built yet")
