"""`onrecord backup`."""

from core.errors import InputError


def backup() -> None:
    raise InputError("this command is not built yet")
