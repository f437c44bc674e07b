"""Reading Slack's JSON, in which any field may be absent, null or (in a damaged export) of another type."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from core.errors import InputError
from core.events import END_OF_TIME

Record: TypeAlias = Mapping[str, Any]

# The mark on the bot's own messages: a block id, which history and exports both give back.
TAG_PREFIX = "onrecord:"


class MalformedError(InputError):
    """A record that can never be read, so that there is no use in trying again."""


def string(record: Record, *keys: str) -> str:
    """The first of these fields that holds any text."""
    for key in keys:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return ""


def number(record: Record, key: str) -> float:
    value = record.get(key)
    return value if isinstance(value, int | float) and abs(value) < END_OF_TIME else 0


def part(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def parts(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def strings(record: Record, key: str) -> list[str]:
    value = record.get(key)
    return [item for item in value if isinstance(item, str) and item] if isinstance(value, list) else []


def is_ts(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def time_of(record: Record, key: str = "ts") -> float:
    """A timestamp, which Slack writes as a string because it is also an id."""
    try:
        at = float(string(record, key))
    except ValueError:
        at = -1
    if not 0 <= at < END_OF_TIME:
        raise MalformedError(f'"{key}" must be a Slack timestamp in quotes, such as "1772442840.000100"')
    return at


def tag_of(message: Record) -> str | None:
    """The tag that OnRecord posted this message with, if it has one."""
    block_ids = (string(block, "block_id") for block in parts(message, "blocks"))
    return next((found.removeprefix(TAG_PREFIX) for found in block_ids if found.startswith(TAG_PREFIX)), None)
