"""Live events, from Slack's envelope to the bot's record."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from adapters.slack.backfill import Backfill
from adapters.slack.clips import with_clip
from adapters.slack.requests import Requests
from adapters.slack.translation.fields import Record, number, part, string, time_of
from adapters.slack.translation.history import after, emoji_name, events_from_history
from adapters.slack.translation.people import Names
from adapters.slack.workspace import Workspace
from core.events import Deletion, Edit, Event, Gap, Join, Leave, Reaction

log = logging.getLogger(__name__)

# Of the three seconds that Slack allows for an acknowledgement, the share that look-ups may use.
_LOOKUP_TIMEOUT = 1.5
_LOST = frozenset(
    {"channel_left", "group_left", "channel_deleted", "group_deleted", "channel_archive", "group_archive"}
)
_CHANGED = frozenset({"channel_rename", "group_rename", "channel_unarchive", "group_unarchive", "channel_shared"})
# Membership has events of its own, which come even where a workspace hides these notices.
_JOIN_NOTICES = frozenset({"channel_join", "channel_leave", "group_join", "group_leave"})
_END_OF_SECOND = 0.99


class Ordering:
    """Orders an edit or a deletion among the messages of its second, since Slack stamps it only to the second."""

    def __init__(self, *, has_peers: bool) -> None:
        self._has_peers = has_peers
        self._last_message: LRUCache[tuple[str, int], float] = LRUCache(10_000)  # by channel and second
        self._preceding: LRUCache[tuple[str, float], float] = LRUCache(10_000)  # by channel and stamp

    def note(self, channel_id: str, event: Record) -> float:
        """Take in a message event as it arrives. For a change, returns the time of the message that it followed."""
        stamp = time_of(event)
        second = channel_id, int(stamp)
        if event.get("subtype") not in ("message_changed", "message_deleted"):
            self._last_message[second] = max(stamp, self._last_message.get(second, 0))
            return 0
        if self._has_peers:
            # Each process hears only some messages. Dated late, a change can withdraw a finding but not cause one.
            return int(stamp) + _END_OF_SECOND
        # Slack may send it again, and its time is part of its key.
        return self._preceding.setdefault((channel_id, stamp), self._last_message.get(second, 0))


def _placed_after(preceding: float, event: Record, events: Sequence[Event]) -> list[Event]:
    at = after(preceding, time_of(event))
    return [replace(each, at=max(each.at, at)) if isinstance(each, Edit | Deletion) else each for each in events]


class Intake:
    """Each entry returns once its events are committed, and raises if they are not."""

    def __init__(self, slack: Workspace, backfill: Backfill, requests: Requests, ordering: Ordering) -> None:
        self._ordering = ordering
        self._slack = slack
        self._backfill = backfill
        self._requests = requests
        self._channel_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def event(self, event: Record, *, shared: bool) -> None:
        """`shared` says that it comes from a channel that another organisation is in."""
        if shared and (channel_id := string(event, "channel") or string(part(event, "item"), "channel")):
            await self._slack.membership.note_shared(channel_id)
        match kind := string(event, "type"):
            case "message":
                await self._message(event, shared)
            case "reaction_added" | "reaction_removed":
                await self._reaction(event)
            case "member_joined_channel" | "member_left_channel":
                await self._member(event)
            case "user_huddle_changed":
                person = self._slack.directory.note_user(user := part(event, "user"))
                for channel, move in self._slack.huddles.changed(person, user, time_of(event, "event_ts")):
                    await self._slack.listener.record(channel, [move])
            case "user_change":
                self._slack.directory.note_user(part(event, "user"))
            case _ if kind in _LOST and string(event, "channel") in self._slack.membership:
                await self._slack.membership.leave(event["channel"])
            case _ if kind in _CHANGED:
                channel_id = string(event, "channel") or string(part(event, "channel"), "id")
                await self._slack.membership.look_up(channel_id, wait=_LOOKUP_TIMEOUT, afresh=True)

    async def rate_limited(self, notice: Record) -> None:
        """Past 30,000 events an hour Slack drops them, and says only in which minute."""
        minute = float(number(notice, "minute_rate_limited"))
        log.warning("Slack is dropping events, because this workspace makes more than it will deliver in an hour.")
        for channel in self._slack.membership.channels():
            await self._slack.listener.record(
                channel, [Gap(at=minute, until=minute + 60, reason="Slack dropped events")]
            )

    async def _message(self, event: Record, shared: bool) -> None:
        channel_id = string(event, "channel")
        subject = part(event, "previous_message") or part(event, "message") or event
        if event.get("channel_type") in ("im", "mpim") or string(event, "subtype") in _JOIN_NOTICES:
            return
        if self._slack.me.wrote(subject):
            return
        self._slack.membership.note_message(event, shared=shared)
        preceding = self._ordering.note(channel_id, event)
        said = self._slack.command_in(subject)
        if said is None:
            url = self._slack.me.channel_url(channel_id)
            translate = partial(events_from_history, event, channel_url=url, seen_at=time.time())
            await self._translate(
                channel_id, lambda names: with_clip(event, _placed_after(preceding, event, translate(names)))
            )
            said = self._slack.question_in(subject)
        if said is not None and subject is event:
            self._requests.mention(channel_id, event, said)

    async def _reaction(self, event: Record) -> None:
        item = part(event, "item")
        if item.get("type") != "message" or self._slack.me.user_id in (event.get("user"), event.get("item_user")):
            return
        stamp = time_of(event, "event_ts")
        at = after(time_of(item), stamp)
        reaction = partial(
            Reaction,
            at=at,
            # It was made at some time in the stamp's second, and no later than now.
            seen_at=max(at, min(time.time(), int(stamp) + 1)),
            message_id=item["ts"],
            emoji=emoji_name(event["reaction"]),
            added=event["type"] == "reaction_added",
        )
        await self._translate(item["channel"], lambda names: [reaction(person=names.person(event["user"]))])

    async def _member(self, event: Record) -> None:
        joined = event["type"] == "member_joined_channel"
        if event["user"] != self._slack.me.user_id:
            move, at = Join if joined else Leave, time_of(event, "event_ts")
            await self._translate(event["channel"], lambda names: [move(at=at, person=names.person(event["user"]))])
        elif joined:
            await self._slack.membership.look_up(event["channel"], wait=_LOOKUP_TIMEOUT, afresh=True)
        elif event["channel"] in self._slack.membership:
            await self._slack.membership.leave(event["channel"])

    async def _translate(self, channel_id: str, translate: Callable[[Names], list[Event]]) -> None:
        deadline = time.monotonic() + _LOOKUP_TIMEOUT
        is_on = self._slack.listener.is_recording(self._slack.membership.channel(channel_id))
        events = self._slack.directory.if_known(translate) if is_on else None
        # Events keep their order, or a tally could overtake a ballot that is waiting for its voter's name.
        async with self._channel_locks[channel_id]:
            await self._slack.membership.look_up(channel_id, wait=deadline - time.monotonic())
            channel = self._slack.membership.channel(channel_id)
            if not self._slack.listener.is_recording(channel):
                return
            if events is None:
                events = await self._slack.directory.with_names(translate, wait=deadline - time.monotonic())
            events += [*self._slack.huddles.match(channel, events), *self._backfill.thread_gaps(channel, events)]
        if events:
            await self._slack.listener.record(channel, events)
