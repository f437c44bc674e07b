"""A report's period and time zone, as the command line and the HTTP API take them."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from core.errors import InputError
from core.events import END_OF_TIME, NO_TIME
from core.findings import Verdict
from core.report import Filters

_UNITS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def zone_named(name: str | None) -> tzinfo | None:
    try:
        return None if name is None else UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"--timezone: {name!r} is not a time zone; write it as Europe/Paris") from None


def filters_from(
    since: str | None,
    until: str | None,
    channels: Sequence[str] | None,
    verdicts: Sequence[Verdict] | None,
    zone: tzinfo | None = None,
) -> Filters:
    filters = Filters(
        since=_moment("--since", since, zone) if since else NO_TIME,
        until=_moment("--until", until, zone) if until else END_OF_TIME,
        channels=tuple(channels or ()),
        verdicts=tuple(verdicts or ()),
    )
    if filters.since > filters.until:
        raise InputError("--since is later than --until")
    return filters


def _moment(flag: str, text: str, zone: tzinfo | None) -> float:
    if ago := re.fullmatch(r"(\d{1,6})([mhdw])", text):
        return time.time() - int(ago[1]) * _UNITS[ago[2]]
    try:
        moment = datetime.fromisoformat(text)
        if flag == "--until" and len(text) <= len(str(date.max)):
            moment += timedelta(days=1, microseconds=-1)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone or UTC)).timestamp()
    except (ValueError, OverflowError):
        raise InputError(f"{flag}: {text!r} is not a time; write 2026-03-02, 2026-03-02T09:00 or 7d") from None
