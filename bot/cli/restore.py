"""`onrecord restore`."""

from core.errors import InputError


def restore() -> None:
    raise InputError("this command is not built yet")
