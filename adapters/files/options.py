"""What a user can say about files that do not say it themselves."""

from dataclasses import dataclass
from datetime import date, tzinfo
from enum import StrEnum


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


class InputFormat(StrEnum):
    JSON = "json"
    CSV = "csv"
    CAPTIONS = "captions"
    TURNS = "turns"
    ZOOM_CHAT = "zoom-chat"
    IRC = "irc"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    date_order: DateOrder | None = None
    zone: tzinfo | None = None  # of times that name none; UTC by default
    day: date | None = None  # of times that have no date
    encoding: str | None = None
    format: InputFormat | None = None
    skip_bad: bool = False
