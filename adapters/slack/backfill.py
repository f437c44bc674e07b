"""Read what happened in a channel while the bot was away. Whatever the limits leave unread becomes a gap."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from adapters.slack.api import Api, RefusedError, UnavailableError, next_cursor, paged
from adapters.slack.clips import with_clip
from adapters.slack.membership import OUT_OF_REACH
from adapters.slack.snapshot import Snapshot
from adapters.slack.translation.fields import Record, number, part, parts, string, tag_of, time_of
from adapters.slack.translation.history import events_from_history, is_cut_short, thread_of
from adapters.slack.translation.people import Names
from adapters.slack.workspace import Workspace
from core.events import NO_TIME, Channel, Event, Gap, Message

_LOOKUP_TIMEOUT = 20.0
_READS_KEPT = 20
log = logging.getLogger(__name__)

FIRST_READ = 400  # messages, on joining a channel
MOST_MISSED = 5_000  # messages, after an outage
LOOK_BACK = 1_000  # messages from before an outage, whose threads and reactions may have changed in it
MOST_THREADS = 50
MOST_REPLIES = 1_000  # in one thread
MOST_REACTION_LISTS = 50
# A reply's edits and reactions leave no trace on its root, so threads this recently active are read again.
RECENTLY_ACTIVE = 3 * 86_400
# Replies wait for the read, so under a tight rate limit it stops after this long.
MOST_SECONDS = 90


class _HistoryReader:
    def __init__(self, api: Api, channel_id: str, known: Snapshot, *, since: float | None, live: float) -> None:
        """From `live` on, events came as they happened."""
        self._live = live
        self._api = api
        self._channel_id = channel_id
        self._known = known
        self._first = since is None
        self._since = since or NO_TIME
        self.whole_threads: set[str] = set()
        self.records: dict[str, Record] = {}
        self.gaps: list[Gap] = []
        self.horizon = inf  # every message of the channel itself from this time on was read
        self.refusal = ""
        self._deadline = asyncio.get_running_loop().time() + MOST_SECONDS

    async def run(self) -> None:
        await self._read_channel()
        if self.horizon == inf:
            return
        for place, (root, latest) in enumerate(self._threads()):
            if place >= MOST_THREADS or not await self._read_thread(root):
                # On a first read the root tells when the thread went quiet, and later replies come live.
                until = latest if self._first else time.time()
                start = max(self._since, float(root))
                self.gaps.append(Gap(at=start, until=until, reason="this thread could not be read", thread=root))
        await self._complete_reactions()

    def missing(self) -> list[str]:
        """The known messages that would have been read if they still existed."""
        if all(map(tag_of, self.records.values())):
            return []  # with nothing in it but our own posts, the history is more likely withheld than deleted
        return [
            message.id
            for message in self._known.messages.values()
            if message.id not in self.records
            and (message.thread in self.whole_threads if message.thread else float(message.id) > self.horizon)
        ]

    async def _call(self, method: str, **arguments: object) -> Record:
        try:
            async with asyncio.timeout_at(self._deadline):
                return await self._api.call(method, channel=self._channel_id, **arguments)
        except TimeoutError:
            raise UnavailableError(f"Slack was too slow with {method}") from None

    def _pages(self, method: str, **arguments: object) -> AsyncIterator[Record]:
        return paged(partial(self._call, method, **arguments))

    async def _read_channel(self) -> None:
        reason = "older history was not read" if self._first else "too much was said while the bot was away"
        missed = older = 0
        try:
            async for page in self._pages("conversations.history"):
                for record in parts(page, "messages"):
                    self.records[record["ts"]] = record
                    self.horizon = min(self.horizon, at := time_of(record))
                    missed, older = missed + (at >= self._since), older + (at < self._since)
                # A free workspace hides its older messages, which are then neither absent nor deleted.
                if not (next_cursor(page) or page.get("has_more") or page.get("is_limited")):
                    self.horizon = NO_TIME
                if missed >= (FIRST_READ if self._first else MOST_MISSED) or older >= LOOK_BACK:
                    break
        except (RefusedError, UnavailableError) as error:
            log.warning("%s", error)
            self.refusal = error.code if isinstance(error, RefusedError) else ""
            reason = "Slack did not give the channel's history"
        if self.horizon > self._since:
            self.gaps.append(Gap(at=self._since, until=min(self.horizon, self._live, time.time()), reason=reason))

    def _threads(self) -> list[tuple[str, float]]:
        """The threads that may have changed, each with the time of its last known reply; the latest first."""
        latest = {root: max(reply.at for reply in replies) for root, replies in self._known.threads.items()}
        wanted = {root: at for root, at in latest.items() if at >= self._since - RECENTLY_ACTIVE}
        for ts, record in self.records.items():
            replies = number(record, "reply_count")
            last = time_of(record, "latest_reply") if string(record, "latest_reply") else time.time()
            if (replies and last >= self._since) or replies < len(self._known.threads.get(ts, ())):
                wanted[ts] = last
            elif (root := thread_of(record)) and time_of(record) >= self._since:
                wanted.setdefault(root, time_of(record))  # a reply sent to the channel too, perhaps of an old root
        return sorted(wanted.items(), key=lambda thread: -thread[1])

    async def _read_thread(self, root: str) -> bool:
        read = 0
        try:
            async for page in self._pages("conversations.replies", ts=root):
                replies = parts(page, "messages")
                self.records |= {record["ts"]: record for record in replies}
                read += len(replies)
                if page.get("has_more") and (read >= MOST_REPLIES or not next_cursor(page)):
                    return False
        except (RefusedError, UnavailableError) as error:
            if not (isinstance(error, RefusedError) and error.code == "thread_not_found"):
                log.warning("%s", error)
                return False
            if float(root) < self.horizon:
                return False  # it may be hidden rather than deleted
        self.whole_threads.add(root)
        return True

    async def _complete_reactions(self) -> None:
        short = [
            ts
            for ts, record in self.records.items()
            if any(map(is_cut_short, parts(record, "reactions")))
            and (ts in self._known.messages or time_of(record) >= self._since)
        ]
        for ts in short[:MOST_REACTION_LISTS]:
            try:
                whole = await self._call("reactions.get", timestamp=ts, full=True)
            except (RefusedError, UnavailableError) as error:
                log.warning("%s", error)  # a list that stays short is translated with a gap
                return
            self.records[ts] = {**self.records[ts], "reactions": parts(part(whole, "message"), "reactions")}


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
        reader = _HistoryReader(self._slack.api, channel.id, snapshot, since=since, live=live)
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
            partial(self._news, channel, sorted(records, key=time_of), snapshot, now), wait=_LOOKUP_TIMEOUT
        )
        events += [deletion for message_id in reader.missing() for deletion in snapshot.vanished(message_id, now)]
        events += [*reader.gaps, *huddles.match(channel, [*known, *events])]
        stored = {event.key for event in known}
        fresh = {event.key: event for event in events if event.key not in stored}
        return sorted(fresh.values(), key=lambda event: event.at)

    def thread_gaps(self, channel: Channel, events: Sequence[Event]) -> list[Gap]:
        """Gaps for old threads that get a new reply. Slack cannot list those that got one during an outage."""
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
        fetched = (with_clip(each, events_from_history(each, names, channel_url=url, seen_at=now)) for each in records)
        return [event for events in fetched for event in known.news(events, now)]
