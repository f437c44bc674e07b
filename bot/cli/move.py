"""`onrecord move`."""

from core.errors import InputError


def move() -> None:
    raise InputError("this command is not built yet")
