"""Pieces of wording that several commands share."""

import time
from collections.abc import Sequence
from difflib import get_close_matches

from adapters.reports.wording import mark
from bot.pipeline.replies import correction_section
from bot.surfaces.chat.context import DeclinedError
from core.chat.cards import Code, Line, Section, Span, Strong
from core.chat.lines import and_more, in_quotes, linked, name_of, when
from core.findings import Finding
from core.text.periods import DAY

RECENT_DAYS = 30
SEE_REPORT = ": see ", Code(f"/audit report {RECENT_DAYS}d")


def section_of_more(left_out: int, *where: Span) -> list[Section]:
    return [Section(lines=(line,)) for line in and_more(left_out, *where)]


def verdict_section(finding: Finding, *, with_author: bool = True) -> Section:
    """The verdict, the claim, and the reasons as a reply would give them."""
    verdict = finding.verdict
    word = Strong((verdict or finding.status).replace("_", " ").capitalize())
    head: Line = (f"{mark(verdict)} ", word, f": {in_quotes(finding.claim)}")
    if with_author:
        head += (" (", linked(name_of(finding.sender), finding.url), *when(finding.at), ")")
    reasons = (
        tuple(s.text if isinstance(s, Strong) else s for s in line) for line in correction_section(finding).lines
    )
    return Section(lines=(head, *reasons))


def chosen(word: str, choices: Sequence[str], usage: str) -> str:
    """The choice that was typed, in any letter case. Anything else is declined, with a suggestion."""
    if word.lower() in choices:
        return word.lower()
    near = get_close_matches(name_of(word.lower()), choices, n=1)
    advice = (" Did you mean ", Code(f"{usage} {near[0]}"), "?") if near else ()
    listing = (" Use ", Code(f"{usage} {'|'.join(choices)}"), ".")
    raise DeclinedError(f"I do not know {in_quotes(name_of(word))}.", *(advice or listing))


def recently() -> float:
    return time.time() - RECENT_DAYS * DAY
