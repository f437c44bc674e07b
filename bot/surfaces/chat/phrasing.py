"""Pieces of wording that several commands share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from bot.pipeline.replies import correction, shortened
from bot.surfaces.chat.answer import DeclinedError
from core.chat.cards import Code, Line, Link, Moment, Section, Span, Strong
from core.findings import Evidence, Finding, Verdict

MARKS = {Verdict.CONTRADICTED: "🔴", Verdict.DISPUTED: "🟡", Verdict.SUPPORTED: "🟢", Verdict.UNVERIFIABLE: "⚪"}
UNJUDGED = "⚪"

_LONGEST_NAME = 40
_LONGEST_QUOTE = 120


def name_of(name: str) -> str:
    return shortened(name, _LONGEST_NAME)


def linked(text: str, url: str | None) -> Span:
    return Link(text, url) if url else text


def joined(parts: Iterable[Line], between: str = ", ") -> Line:
    return tuple(span for position, part in enumerate(parts) for span in ((between, *part) if position else part))


def when(at: float | None) -> Line:
    return () if at is None else (", ", Moment(at, with_date=True))


def cited(source: Evidence) -> Line:
    """Who said it, when, and what; the name is the link."""
    words = source.shown(shortened(source.quote, _LONGEST_QUOTE))
    return (linked(name_of(source.sender), source.url), *when(source.at), f": {words}")


def in_quotes(text: str) -> str:
    return f'"{shortened(text, _LONGEST_QUOTE)}"'


def and_more(left_out: int, *where: Span) -> list[Line]:
    return [(f"And {left_out:,} more", *where, ".")] if left_out > 0 else []


def section_of_more(left_out: int, *where: Span) -> list[Section]:
    return [Section(lines=(line,)) for line in and_more(left_out, *where)]


def verdict_section(finding: Finding, *, with_author: bool = True) -> Section:
    """The verdict, the claim, and the reasons as a reply would give them."""
    verdict = finding.verdict
    word = Strong((verdict or finding.status).replace("_", " ").capitalize())
    head: Line = (f"{MARKS[verdict] if verdict else UNJUDGED} ", word, f": {in_quotes(finding.claim)}")
    if with_author:
        head += (" (", linked(name_of(finding.sender), finding.url), *when(finding.at), ")")
    reasons = (tuple(s.text if isinstance(s, Strong) else s for s in line) for line in correction(finding).lines)
    return Section(lines=(head, *reasons))


def chosen(word: str, choices: Sequence[str], usage: str) -> str:
    """The choice that was typed, in any letter case. Anything else is declined, with a suggestion."""
    if word.lower() in choices:
        return word.lower()
    near = get_close_matches(word.lower()[:_LONGEST_NAME], choices, n=1)
    advice = (" Did you mean ", Code(f"{usage} {near[0]}"), "?") if near else ()
    listing = (" Use ", Code(f"{usage} {'|'.join(choices)}"), ".")
    raise DeclinedError(f"I do not know {in_quotes(name_of(word))}.", *(advice or listing))
