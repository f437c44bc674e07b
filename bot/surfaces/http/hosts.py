"""The names under which the server answers, so that no web page reaches it by pointing a name of its own here."""

import re
from ipaddress import ip_address

from bot.config.settings import Settings

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")


def is_allowed_host(settings: Settings, host: str) -> bool:
    """`host` is as in a Host header. An address in figures is always allowed, since nobody can point it elsewhere."""
    parts = _HOST.fullmatch(host.lower())
    if parts is None:
        return False
    name = parts["six"] or parts["name"].removesuffix(".")
    try:
        ip_address(name)
    except ValueError:
        return name in ("localhost", settings.host.lower(), *settings.allowed_hosts)
    return True
