"""Reports from the store."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from adapters.store.record.judging import log_failure
from adapters.store.store import Store
from bot.features.demo import without_the_demo
from core.events import Channel
from core.report import Filters, Report, report_on


async def stored_report(store: Store, channels: Iterable[Channel], filters: Filters) -> Report:
    parts = []
    for channel, since in (await without_the_demo(store, filter(filters.admits, channels), filters.since)).items():
        ledger = await store.ledger(channel, since=since, until=filters.until)
        findings = await store.findings(channel, since=since, until=filters.until)
        period = replace(filters, since=since)
        parts.append(await asyncio.to_thread(report_on, channel, ledger, findings, period, on_failure=log_failure))
    return Report(channels=tuple(parts), filters=filters)
