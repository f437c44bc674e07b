"""Reports from the store."""

from collections.abc import Iterable
from functools import partial

from adapters.store.record.steps import log_failure
from adapters.store.store import Store
from bot.surfaces.room.place import without_the_room
from core.events import Channel
from core.findings import Finding
from core.judge import Judge
from core.report import ChannelReport, Filters, Report, report_on


async def stored_report(store: Store, channels: Iterable[Channel], filters: Filters) -> Report:
    parts = []
    for channel in filter(filters.admits, channels) if filters.channels else without_the_room(channels):
        findings = await store.findings(channel, since=filters.since, until=filters.until)
        parts.append(await store.consult(channel, partial(_part, channel, findings, filters)))
    return Report(channels=tuple(parts), filters=filters)


def _part(channel: Channel, findings: list[Finding], filters: Filters, judge: Judge) -> ChannelReport:
    return report_on(channel, judge.record, findings, filters, on_failure=log_failure)
