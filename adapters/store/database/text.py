"""A text column that takes any Python string."""

import re

from sqlalchemy import Dialect, Text, TypeDecorator

# UTF-8 has no lone surrogates and PostgreSQL no NUL. Each is stored as this noncharacter and four hex digits.
_ESCAPE = "\ufdd0"
_UNSTORABLE = re.compile(f"[\0\ud800-\udfff{_ESCAPE}]")
_ESCAPED = re.compile(f"{_ESCAPE}([0-9a-f]{{4}})")


class AnyText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or (value.isascii() and "\0" not in value):
            return value
        return _UNSTORABLE.sub(lambda found: f"{_ESCAPE}{ord(found[0]):04x}", value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if value and _ESCAPE in value:
            return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        return value
