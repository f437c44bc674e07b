"""The small pieces from which cards are worded."""

from collections.abc import Iterable

from core.chat.cards import Line, Link, Moment, Span
from core.findings import Evidence
from core.report import has_date

_LONGEST_NAME = 40
_LONGEST_QUOTE = 120


def shortened(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return f"{round(hours / 24)} days"
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min" if minutes else "under a minute"


def name_of(name: str) -> str:
    return shortened(name, _LONGEST_NAME)


def in_quotes(text: str) -> str:
    return f'"{shortened(text, _LONGEST_QUOTE)}"'


def linked(text: str, url: str | None) -> Span:
    return Link(text, url) if url else text


def joined(parts: Iterable[Line], between: str = ", ") -> Line:
    return tuple(span for position, part in enumerate(parts) for span in ((between, *part) if position else part))


def when(at: float | None) -> Line:
    return (", ", Moment(at, with_date=True)) if at and has_date(at) else ()


def byline(source: Evidence) -> Line:
    """Who said it, and when; the name is the link."""
    return (linked(name_of(source.sender), source.url), *when(source.at))


def cited(source: Evidence, longest: int = _LONGEST_QUOTE) -> Line:
    return (*byline(source), f": {source.shown(shortened(source.quote, longest))}")


def and_more(left_out: int, *where: Span) -> list[Line]:
    return [(f"And {left_out:,} more", *where, ".")] if left_out > 0 else []
