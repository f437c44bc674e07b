"""ONRECORD_DATABASE_URL, read so that no error can show its password."""

from dataclasses import dataclass, field
from typing import Any

from core.errors import InputError

_SCHEMES = ("postgresql://", "postgres://")
_FORM = "postgresql://USER:PASSWORD@HOST:5432/DATABASE, with any of @ : / ? # % in the password percent-encoded"
# Without these, a server that vanishes from the network holds a connection for hours.
_DEFAULTS = {
    "fallback_application_name": "onrecord",
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


@dataclass(frozen=True, slots=True)
class Address:
    name: str
    parameters: dict[str, Any] = field(repr=False)  # for psycopg's `connect`


def address_of(url: str) -> Address:
    try:
        from psycopg import Error
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise InputError(
            "ONRECORD_DATABASE_URL needs the `postgres` extra: install OnRecord again as `onrecord[postgres]`"
        ) from None

    unreadable = InputError(f"ONRECORD_DATABASE_URL must be of the form {_FORM}")
    try:
        given = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    except (Error, UnicodeError):
        raise unreadable from None
    host, port, database = given.get("host", "localhost"), given.get("port", "5432"), given.get("dbname", "")
    # A stray @ or / in the password spills the rest of it into these three, which errors do show.
    if not url.startswith(_SCHEMES) or "@" in host + database or port.strip("0123456789,"):
        raise unreadable
    name = f"the PostgreSQL database {database or given.get('user', '')} at {host}:{port}"
    return Address(" ".join(name.split()), _DEFAULTS | given | {"client_encoding": "UTF8"})
