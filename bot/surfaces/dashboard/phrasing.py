"""The filters with which templates word things. None of them marks anyone's text as safe."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote
from zlib import crc32

from adapters.reports import wording
from core.chat.lines import counted, duration
from core.events import END_OF_TIME
from core.findings import Finding, Status, Withdrawal
from core.report import has_date
from core.text.periods import DAY
from core.witnesses.spending import dollars

_HUES = 8
_ROOM_LINK = re.compile(r"/room/\w+(\?message=[\w%.~-]+)?", re.ASCII)
_MENTION = re.compile(r"((?<!\w)@\w+)")
_WITHDRAWALS = {
    Withdrawal.CLAIM_EDITED: "the claim was edited",
    Withdrawal.CLAIM_DELETED: "the claim was deleted",
    Withdrawal.EVIDENCE_CHANGED: "the evidence changed",
    Withdrawal.NOT_RIGHT: "it was marked “Not right”",
}


def colour_of(finding: Finding) -> str:
    """The class that colours it."""
    return finding.verdict if finding.verdict and finding.status is Status.DONE else finding.status


def word_for(finding: Finding) -> str:
    words = {Status.WITHDRAWN: "Withdrawn", Status.PENDING: "Checking"}
    return words.get(finding.status) or wording.verdict_word(finding)


def parts_of(text: str, findings: Sequence[Finding]) -> Iterator[tuple[str, Finding | None]]:
    """A message's text, cut where its claims begin and end."""
    done = 0
    for finding in sorted(findings, key=lambda each: each.span):
        start, end = finding.span
        if start >= done and text[start:end] == finding.claim:
            yield text[done:start], None
            yield text[start:end], finding
            done = end
    yield text[done:], None


def safe_link(url: str | None) -> str | None:
    return url if url and _ROOM_LINK.fullmatch(url) else wording.web_link(url)


def instant(at: float) -> str | None:
    """For the browser to show in its own zone; None for a time that has no date."""
    return (
        datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
        if has_date(at) and at < END_OF_TIME - DAY
        else None
    )


FILTERS: dict[str, Callable[..., Any]] = {
    "around_mentions": _MENTION.split,
    "clean": wording.clean,
    "colour": colour_of,
    "counted": counted,
    "dollars": dollars,
    "duration": duration,
    "encoded": lambda text: quote(text, safe="", errors="replace"),
    "hue": lambda name: crc32(name.encode("utf-8", "replace")) % _HUES,
    "instant": instant,
    "kind": wording.kind_word,
    "link": safe_link,
    "parts": parts_of,
    "percent": "{:.0%}".format,
    "type_name": lambda value: type(value).__name__,
    "verdict": word_for,
    "when": lambda at: wording.when(at, UTC),
    "why_withdrawn": _WITHDRAWALS.get,
}
