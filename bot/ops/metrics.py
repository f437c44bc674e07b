"""Prometheus metrics: this process's counters, and the state of the store."""

import logging
import time
from asyncio import timeout
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric

from adapters.store.state import figures
from adapters.store.store import Store
from bot.config.logs import describe
from bot.features.privacy.retention import trusted_time
from bot.pipeline import counters
from bot.pipeline.service import Service
from core.findings import Status, Verdict

logger = logging.getLogger(__name__)

_OUTCOMES = (*Verdict, *(status for status in Status if status is not Status.DONE))
_PATIENCE = 5.0  # Prometheus gives a scrape ten seconds
# The findings are counted again only once this many times as long as the last count took has passed.
_REST = 200
_counted: WeakKeyDictionary[Store, tuple[float, dict[str, int]]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class _Collected:
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


async def exposition(service: Service) -> bytes:
    """The body of `/metrics`. A store that is in trouble must not hide the rest."""
    for platform in service.platforms:
        counters.expect(platform)
    stored: list[Metric] = []
    try:
        async with timeout(_PATIENCE):
            await service.store.check_health()
            stored = [*await _workload(service.store), await _findings(service.store), await _expiry(service)]
    except Exception as error:
        logger.warning("the store is not in order (%s)", describe(error))
    own = [
        GaugeMetricFamily("onrecord_store_up", "1 if the store can be read and written.", bool(stored)),
        GaugeMetricFamily("onrecord_model_budget_dollars", "The budget for 24 hours.", service.settings.daily_budget),
    ]
    return generate_latest(_Collected([*counters.registry.collect(), *own, *stored]))


async def _workload(store: Store) -> Iterator[Metric]:
    now = time.time()
    load = await store.database.read(lambda db: figures.workload(db, now))
    overdue = max(now - (load.oldest_due_at or now), 0)
    gauges = (
        ("onrecord_recorded_channels", "Channels that are switched on.", load.recording),
        ("onrecord_backlog_events", "Events stored and not checked yet.", load.unjudged),
        ("onrecord_outbox_replies", "Replies that are due, or waiting for a retry.", load.deliveries_due),
        ("onrecord_outbox_overdue_seconds", "How long the oldest of those has been due.", overdue),
        ("onrecord_model_spent_dollars", "Spent on models in the last 24 hours.", load.spent_in_a_day),
    )
    return (GaugeMetricFamily(*gauge) for gauge in gauges)


async def _expiry(service: Service) -> Metric:
    days = service.settings.retention_days
    is_paused = days is not None and (await trusted_time(service.store, days))[1]
    return GaugeMetricFamily("onrecord_expiry_paused", "1 while expiry waits for `onrecord expire`.", is_paused)


async def _findings(store: Store) -> Metric:
    stale_at, counts = _counted.get(store, (0, {}))
    if (started := time.monotonic()) >= stale_at:
        counts = await store.database.read(figures.findings_by_outcome)
        _counted[store] = started + min(_REST * (time.monotonic() - started), 300), counts
    family = GaugeMetricFamily("onrecord_findings", "Findings on record, as they stand now.", labels=["verdict"])
    for outcome in _OUTCOMES:
        family.add_metric([outcome.value], counts.get(outcome, 0))
    return family
