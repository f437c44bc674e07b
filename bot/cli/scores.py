"""`onrecord scores`."""

from core.errors import InputError


def scores() -> None:
    raise InputError("this command is not built yet")
