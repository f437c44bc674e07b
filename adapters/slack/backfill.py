"""What happened in a channel while the bot was not listening."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from adapters.slack.addressing import command_said
from adapters.slack.api import Api
from adapters.slack.directory import Directory
from adapters.slack.huddles import Huddles
from adapters.slack.installation import Installation
from adapters.slack.membership import OUT_OF_REACH, Membership
from adapters.slack.recollection import Recollection
from adapters.slack.sweep import Sweep
from adapters.slack.translation.fields import Record, time_of
from adapters.slack.translation.history import events_from_history
from adapters.slack.translation.people import Names
from core.chat.platform import Listener
from core.events import NO_TIME, Channel, Event, Gap, Message

_PATIENCE = 60.0
_OUTAGES_KEPT = 20


class Backfill:
    def __init__(
        self,
        *,
        api: Api,
        me: Installation,
        listener: Listener,
        membership: Membership,
        directory: Directory,
        huddles: Huddles,
    ) -> None:
        self._api = api
        self._me = me
        self._listener = listener
        self._membership = membership
        self._directory = directory
        self._huddles = huddles
        # For each read that stopped short of the channel's beginning: how far back it went, and the time it was for.
        self._outages: defaultdict[Channel, deque[tuple[float, Gap]]] = defaultdict(lambda: deque(maxlen=_OUTAGES_KEPT))

    async def read(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        self._huddles.tie(channel, known)
        start = since or NO_TIME
        sweep = Sweep(self._api, channel.id, Recollection(known, since=start, now=start), since=since, now=time.time())
        await sweep.run()
        now = time.time()
        if sweep.refusal in OUT_OF_REACH:
            await self._membership.leave(channel.id)
        elif sweep.horizon > NO_TIME:
            unseen = Gap(at=start, until=now, reason="this thread is older than the history that was read")
            self._outages[channel].append((sweep.horizon, unseen))

        recollection = Recollection(known, since=start, now=now)
        records = [record for record in sweep.records.values() if self._belongs_on_record(record)]
        events = await self._directory.with_names(
            partial(self._news, channel, sorted(records, key=time_of), recollection, now), patience=_PATIENCE
        )
        events += [deletion for message_id in sweep.missing() for deletion in recollection.vanished(message_id)]
        events += [*sweep.gaps, *self._huddles.tie(channel, [*known, *events])]
        stored = {event.key for event in known}
        fresh = {event.key: event for event in events if event.key not in stored}
        return sorted(fresh.values(), key=lambda event: event.at)

    def blind_spots(self, channel: Channel, events: Sequence[Event]) -> list[Gap]:
        """Gaps for old threads that come back to life. Slack has no list of those that did so during an outage."""
        return [
            replace(gap, thread=event.thread)
            for event in events
            if isinstance(event, Message) and event.thread
            for horizon, gap in self._outages.get(channel, ())
            if float(event.thread) < min(horizon, gap.until)
        ]

    def _belongs_on_record(self, record: Record) -> bool:
        return not self._me.wrote(record) and command_said(record, self._me, self._listener.commands) is None

    def _news(
        self, channel: Channel, records: list[Record], known: Recollection, now: float, names: Names
    ) -> list[Event]:
        url = self._me.channel_url(channel.id)
        told = (events_from_history(record, names, channel_url=url, seen_at=now) for record in records)
        return [event for events in told for event in known.news(events)]
