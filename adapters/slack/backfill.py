"""What happened in a channel while the bot was not listening."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from adapters.slack.clips import with_clip
from adapters.slack.history_reader import HistoryReader
from adapters.slack.membership import OUT_OF_REACH
from adapters.slack.snapshot import Snapshot
from adapters.slack.translation.fields import Record, time_of
from adapters.slack.translation.history import events_from_history
from adapters.slack.translation.people import Names
from adapters.slack.workspace import Workspace
from core.events import NO_TIME, Channel, Event, Gap, Message

_PATIENCE = 20.0
_READS_KEPT = 20


@dataclass(frozen=True, slots=True)
class _ShortRead:
    """A read that stopped before the channel's beginning, and so saw nothing of most threads with older roots."""

    horizon: float
    whole_threads: set[str]
    gap: Gap


class Backfill:
    def __init__(self, slack: Workspace) -> None:
        self._slack = slack
        self._short_reads: defaultdict[Channel, deque[_ShortRead]] = defaultdict(lambda: deque(maxlen=_READS_KEPT))

    async def read(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        huddles, start = self._slack.huddles, since or NO_TIME
        huddles.match(channel, known)
        snapshot = Snapshot(known, since=start)
        live = max(start, self._slack.membership.heard_from.pop(channel.id, inf))
        reader = HistoryReader(self._slack.api, channel.id, snapshot, since=since, live=live)
        await reader.run()
        now = time.time()
        if reader.refusal in OUT_OF_REACH:
            await self._slack.membership.leave(channel.id)
        elif reader.horizon > NO_TIME:
            unseen = Gap(at=start, until=now, reason="this thread is older than the history that was read")
            self._short_reads[channel].append(_ShortRead(min(reader.horizon, now), reader.whole_threads, unseen))

        records = [
            record
            for ts, record in reader.records.items()
            if snapshot.may_have_news(record) and (ts in snapshot.messages or self._is_recordable(record))
        ]
        events = await self._slack.directory.with_names(
            partial(self._news, channel, sorted(records, key=time_of), snapshot, now), patience=_PATIENCE
        )
        events += [deletion for message_id in reader.missing() for deletion in snapshot.vanished(message_id, now)]
        events += [*reader.gaps, *huddles.match(channel, [*known, *events])]
        stored = {event.key for event in known}
        fresh = {event.key: event for event in events if event.key not in stored}
        return sorted(fresh.values(), key=lambda event: event.at)

    def thread_gaps(self, channel: Channel, events: Sequence[Event]) -> list[Gap]:
        """Gaps for old threads that come back to life. Slack has no list of those that did so during an outage."""
        return [
            replace(read.gap, thread=event.thread)
            for event in events
            if isinstance(event, Message) and event.thread
            for read in self._short_reads.get(channel, ())
            if float(event.thread) < read.horizon and event.thread not in read.whole_threads
        ]

    def _is_recordable(self, record: Record) -> bool:
        return not self._slack.me.wrote(record) and self._slack.command_in(record) is None

    def _news(self, channel: Channel, records: list[Record], known: Snapshot, now: float, names: Names) -> list[Event]:
        url = self._slack.me.channel_url(channel.id)
        told = (with_clip(each, events_from_history(each, names, channel_url=url, seen_at=now)) for each in records)
        return [event for events in told for event in known.news(events, now)]
