"""One self-contained claim, checked on the web: a search, then a judgement of the passages that it cited."""

import asyncio
from datetime import UTC, datetime
from typing import Literal
from weakref import WeakValueDictionary

from adapters.models.model import AnyCase, Form, Task
from adapters.store.state.web import WebCache
from bot.features.models import Models
from core.findings import Ruling
from core.text.periods import HOUR
from core.witnesses.sources import Bearing, cache_key, weigh

_INSTRUCTIONS = """
    Say how each numbered passage bears on the claim, going by the passage alone and not by what you know. It `supports`
    or `contradicts` the claim only if it speaks of the same thing, at the same time, in the same terms; otherwise it is
    `unrelated`, as are page menus and headlines that say nothing. Copy into `words`, exactly, the part of the passage
    that supports or contradicts it.
"""


class Passage(Form):
    number: int
    bearing: AnyCase[Literal["supports", "contradicts", "unrelated"]]
    words: str


class Passages(Form):
    passages: list[Passage]


class Web:
    def __init__(self, models: Models, cache: WebCache) -> None:
        self._models = models
        self._cache = cache
        self._under_way: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def remembered(self, claim: str) -> Ruling | None:
        return await self._cache.get(self._key(claim), lifetime=self._lifetime)

    async def check(self, claim: str, *, meeting: str | None) -> Ruling:
        """Only the claim is sent. Two people who ask at once share one search."""
        key = self._key(claim)
        async with self._under_way.setdefault(key, asyncio.Lock()):
            ruling = await self.remembered(claim)
            if ruling is None:
                ruling = await self._search(claim, meeting)
                await self._cache.put(key, ruling, lifetime=self._lifetime)
            return ruling

    async def _search(self, claim: str, meeting: str | None) -> Ruling:
        settings = self._models.settings
        claude = self._models.claude(settings.web_model)
        from adapters.models.web_search import search

        today = datetime.now(UTC).date().isoformat()
        sources = await search(
            claude, claim, today=today, domains=self._domains, most_searches=settings.max_searches, meeting=meeting
        )
        bearings: list[Bearing] = []
        if sources:
            passages = [{"number": n, "site": source.host, "text": source.quote} for n, source in enumerate(sources, 1)]
            material: dict[str, object] = {"claim": claim, "today": today, "passages": passages}
            task = Task(
                purpose="weighing", instructions=_INSTRUCTIONS, material=material, meeting=meeting, max_tokens=4000
            )
            bearings += (
                Bearing(source=passage.number, supports=passage.bearing == "supports", words=passage.words)
                for passage in (await claude.fill(Passages, task)).passages
                if passage.bearing != "unrelated"
            )
        return weigh(sources, bearings, min_sources=settings.min_sources)

    @property
    def _lifetime(self) -> float:
        return self._models.settings.web_cache_hours * HOUR

    @property
    def _domains(self) -> tuple[str, ...]:
        settings = self._models.settings
        listed = (*settings.credible_domains, *settings.extra_domains) if settings.credible_domains else ()
        return tuple(dict.fromkeys(listed))

    def _key(self, claim: str) -> str:
        return cache_key(claim, sorted(self._domains), self._models.settings.min_sources)
