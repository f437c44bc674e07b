"""From what a search returned to a verdict. A model says only how each quote bears on the claim."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from core.findings import Evidence, Ruling, Verdict

_SHORTEST_CONTRADICTION = 4
_MOST_CITED = 8
_WORD_OF_PROSE = re.compile(r"^[^\W\d_]+\b|[^\W\d_]{4,}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A passage that the search tool cited, from a page that it returned."""

    url: str
    host: str
    domain: str  # the registrable one: two sources are independent when theirs differ
    quote: str

    def cite(self) -> Evidence:
        return Evidence(message_id=None, sender=self.host.removeprefix("www."), quote=self.quote, url=self.url)

    def is_within(self, domains: Collection[str]) -> bool:
        """An empty list admits every domain."""
        return not domains or any(self.host == domain or self.host.endswith(f".{domain}") for domain in domains)


@dataclass(frozen=True, slots=True, kw_only=True)
class Bearing:
    """What a model made of one source."""

    source: int  # its number, from 1
    supports: bool  # False if it contradicts
    words: str  # the part of the quote that does so


def weigh(sources: Sequence[Source], bearings: Iterable[Bearing], *, min_sources: int) -> Ruling:
    """Green needs enough independent sources and none against; red, contradicting words and no source in favour."""
    known = [(sources[b.source - 1], b) for b in bearings if 1 <= b.source <= len(sources)]
    in_favour = _one_per_domain(source for source, bearing in known if bearing.supports)
    against = _one_per_domain(source for source, bearing in known if not bearing.supports)
    specific = _one_per_domain(
        source for source, bearing in known if not bearing.supports and _is_quoted(bearing.words, source)
    )
    if in_favour and against:
        explanation = f"The sources disagree: {len(in_favour)} for, {len(against)} against."
        return Ruling.disputed(explanation, _cite([*against[: _MOST_CITED // 2], *in_favour]))
    if specific:
        verb = "contradicts" if len(specific) == 1 else "contradict"
        return Ruling.contradicted(f"{_counted(specific)} {verb} this.", _cite(specific))
    if against:
        return Ruling.disputed("A source may contradict this, but no specific words of it do.", _cite(against))
    if len(in_favour) >= min_sources:
        explanation = f"Supported by {_counted(in_favour).lower()}, with none against."
        return Ruling.supported(explanation, _cite(in_favour), actual=len(in_favour))
    if in_favour:
        explanation = f"Supported by only {_counted(in_favour).lower()}; it takes {min_sources}."
        return Ruling(verdict=Verdict.UNVERIFIABLE, explanation=explanation, evidence=_cite(in_favour))
    return Ruling.unverifiable("The search found no credible source that settles this.")


def cache_key(claim: str, *conditions: object) -> str:
    """Only spacing, a final stop and the case of ordinary words are ignored: signs and units ("Mb", "MB") are kept."""
    text = " ".join(unicodedata.normalize("NFC", claim).split()).rstrip(".。।! ")
    text = _WORD_OF_PROSE.sub(lambda word: word[0].casefold(), text)
    return sha256(ascii((text, conditions)).encode()).hexdigest()


def _is_quoted(words: str, source: Source) -> bool:
    words = " ".join(words.split())
    return len(words) >= _SHORTEST_CONTRADICTION and words in source.quote


def _one_per_domain(sources: Iterable[Source]) -> list[Source]:
    first: dict[str, Source] = {}
    for source in sources:
        first.setdefault(source.domain, source)
    return list(first.values())


def _cite(sources: Sequence[Source]) -> tuple[Evidence, ...]:
    return tuple(source.cite() for source in sources[:_MOST_CITED])


def _counted(sources: Sequence[Source]) -> str:
    return "One source" if len(sources) == 1 else f"{len(sources)} independent sources"
