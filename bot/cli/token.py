"""`onrecord token`."""

from core.errors import InputError


def token() -> None:
    raise InputError("this command is not built yet")
