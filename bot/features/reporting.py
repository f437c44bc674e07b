"""Reports from the store."""

import asyncio
from collections.abc import Iterable

from adapters.store.record.judging import log_failure
from adapters.store.store import Store
from bot.surfaces.room.place import without_the_room
from core.events import Channel
from core.report import Filters, Report, report_on


async def stored_report(store: Store, channels: Iterable[Channel], filters: Filters) -> Report:
    parts = []
    for channel in filter(filters.admits, channels) if filters.channels else without_the_room(channels):
        ledger = await store.ledger(channel, since=filters.since, until=filters.until)
        findings = await store.findings(channel, since=filters.since, until=filters.until)
        parts.append(await asyncio.to_thread(report_on, channel, ledger, findings, filters, on_failure=log_failure))
    return Report(channels=tuple(parts), filters=filters)
