"""`onrecord mcp`."""

from core.errors import InputError


def mcp() -> None:
    raise InputError("this command is not built yet")
