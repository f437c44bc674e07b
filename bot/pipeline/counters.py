"""What this process has done since it started. No label names a channel or a person."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.metrics import disable_created_metrics

REPLY_OUTCOMES = ("posted", "whispered", "updated", "withdrawn", "refused", "failed")

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()
ProcessCollector(registry=registry)

_events = Counter("onrecord_events", "New events stored.", ["platform"], registry=registry)
_replies = Counter("onrecord_replies", "Work on replies, by outcome.", ["platform", "outcome"], registry=registry)
_connected = Gauge("onrecord_connected", "1 while live events flow.", ["platform"], registry=registry)
_latency = Histogram(
    "onrecord_reply_seconds",
    "From a claim's time on the platform until the platform took the reply.",
    ["platform"],
    buckets=(0.15, 0.2, 0.3, 0.4, 0.6, 1, 2.5, 5, 15, 60, 600),
    registry=registry,
)


def expect(platform: str) -> None:
    """Start its series at zero: an alert cannot fire on one that is absent."""
    for metric in (_events, _connected, _latency):
        metric.labels(platform)
    for outcome in REPLY_OUTCOMES:
        _replies.labels(platform, outcome)


def count_events(platform: str, new: int) -> None:
    _events.labels(platform).inc(new)


def count_reply(platform: str, outcome: str, *, claimed_at: float | None = None) -> None:
    """`outcome` is one of REPLY_OUTCOMES. A first answer to a claim also gives `claimed_at`."""
    _replies.labels(platform, outcome).inc()
    if claimed_at is not None:
        # The platform's clock may be ahead of ours.
        _latency.labels(platform).observe(max(time.time() - claimed_at, 0))


def note_connection(platform: str, *, connected: bool) -> None:
    _connected.labels(platform).set(connected)
