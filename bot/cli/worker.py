"""`onrecord worker`."""

from core.errors import InputError


def worker() -> None:
    raise InputError("this command is not built yet")
