"""Reports from the store."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from adapters.store.record.steps import log_failure
from adapters.store.store import Store
from bot.features.demo import without_the_demo
from core.events import Channel
from core.findings import Finding
from core.judge import Judge
from core.report import ChannelReport, Filters, Report, report_on


async def stored_report(store: Store, channels: Iterable[Channel], filters: Filters) -> Report:
    parts = []
    for channel, since in (await without_the_demo(store, filter(filters.admits, channels), filters.since)).items():
        await store.advance(channel)
        findings = await store.findings(channel, since=since, until=filters.until)
        parts.append(await store.consult(channel, partial(_part, channel, findings, replace(filters, since=since))))
    return Report(channels=tuple(parts), filters=filters)


def _part(channel: Channel, findings: list[Finding], filters: Filters, judge: Judge) -> ChannelReport:
    return report_on(channel, judge.record, findings, filters, on_failure=log_failure)
