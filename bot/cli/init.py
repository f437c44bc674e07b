"""`onrecord init`."""

from core.errors import InputError


def init() -> None:
    raise InputError("this command is not built yet")
