"""`onrecord forget`."""

from core.errors import InputError


def forget() -> None:
    raise InputError("this command is not built yet")
