"""`onrecord trail`."""

from core.errors import InputError


def trail() -> None:
    raise InputError("this command is not built yet")
