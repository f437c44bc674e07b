"""`onrecord export`."""

from core.errors import InputError


def export() -> None:
    raise InputError("this command is not built yet")
