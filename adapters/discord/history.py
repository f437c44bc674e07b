"""Reads what happened in a channel and its threads while the bot was not listening."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from math import inf

import discord

from adapters.discord.clock import INSTANT, time_of
from adapters.discord.mentions import Mentions
from adapters.discord.messages import Translator, is_speech, url_of
from adapters.discord.permissions import UNKNOWN_CHANNEL, Room, how_to_grant, lacking
from adapters.discord.rooms import place_of
from adapters.discord.session import Session
from adapters.discord.snapshot import ReactionReader, Snapshot
from core.events import NO_TIME, Channel, Deletion, Event, Gap, Message

log = logging.getLogger(__name__)

FIRST_READ = 300  # messages, in the channel and in each thread
CATCH_UP = 2_000
THREADS = 30
_ARCHIVED = 100
_REFUSED = (discord.Forbidden, discord.NotFound)


async def read_history(
    session: Session, mentions: Mentions, channel: Channel, *, since: float | None, known: Sequence[Event]
) -> list[Event]:
    """A refusal becomes a gap. An outage raises instead, because a gap is permanent and a retry may succeed."""
    room = await session.rooms.get(int(channel.id))
    if room is None:
        reason = "the bot could not see this channel"
    elif missing := lacking(room, "read_message_history"):
        # Asked anyway, Discord would answer that there are no messages.
        log.warning("Cannot read history. %s", how_to_grant(room, missing))
        reason = f"the bot lacks {', '.join(missing)}"
    else:
        return await _HistoryReader(session, mentions, room, since, Snapshot(known)).events()
    return [Gap(at=since or NO_TIME, until=session.clock.now(), reason=reason)]


async def deleted_among(session: Session, channel: Channel, messages: Sequence[Message]) -> set[str]:
    room = await session.rooms.get(int(channel.id))
    if room is None or lacking(room, "read_message_history"):
        return set()
    by_room: defaultdict[int, set[int]] = defaultdict(set)
    for message in messages:
        if message.id.isdecimal() and (message.thread or "0").isdecimal() and not message.meeting:
            room_id = _room_id_of(message, room)
            # What was imported from elsewhere was never a message here.
            if message.url == url_of(channel.workspace, room_id, int(message.id)):
                by_room[room_id].add(int(message.id))
    deleted: set[int] = set()
    for room_id, ids in by_room.items():
        try:
            deleted |= await _missing(session.client.get_partial_messageable(room_id), ids)
        except _REFUSED as error:
            if error.code == UNKNOWN_CHANNEL:
                deleted |= ids
    return set(map(str, deleted))


async def _missing(room: discord.PartialMessageable, ids: set[int]) -> set[int]:
    """A page starts at the newest message still wanted, so each settles at least that one."""
    wanted, missing = set(ids), set()
    while wanted:
        newest = max(wanted)
        found = {message.id async for message in room.history(limit=100, before=discord.Object(newest + 1))}
        missing |= {newest} - found
        wanted -= {newest, *found}
    return missing


def _room_id_of(message: Message, room: Room) -> int:
    """A forum post's root is inside the post."""
    return int(message.thread or (message.id if isinstance(room, discord.ForumChannel) else room.id))


class _HistoryReader:
    def __init__(self, session: Session, mentions: Mentions, room: Room, since: float | None, known: Snapshot) -> None:
        self._session = session
        self._mentions = mentions
        self._room = room
        self._since = since or NO_TIME
        self._limit = FIRST_READ if since is None else CATCH_UP
        self._known = known
        heard = (message.at - INSTANT for message in known.messages.values() if message.at >= session.live_since)
        # What cannot be read is missing only up to the first message that came live, if the bot was away at all.
        was_away = since is None or since < session.live_since
        self._missed_until = min(session.clock.now(), min(heard, default=inf) if was_away else inf)
        self._reactions = ReactionReader(session, room.guild)
        self._events: list[Event] = []
        self._on_record: defaultdict[int, list[Message]] = defaultdict(list)
        for message in known.messages.values():
            self._on_record[_room_id_of(message, room)].append(message)

    async def events(self) -> list[Event]:
        whole_from = await self._read(self._room)
        if isinstance(self._room, discord.TextChannel | discord.ForumChannel):
            try:
                await self._read_threads(self._room, whole_from)
            except _REFUSED as error:
                self._failed(error, None)
        return sorted(self._events, key=lambda event: event.at)

    async def _read_threads(self, parent: discord.TextChannel | discord.ForumChannel, since: float) -> None:
        threads = {thread.id: thread for thread in parent.threads if not thread.is_private()}
        archived = await _archived_in(parent)
        threads |= {thread.id: thread for thread in archived}
        if len(archived) == _ARCHIVED and (oldest := archived[-1].archive_timestamp.timestamp()) > since:
            self._gap(oldest, "there were too many threads to read")
        for thread_id in self._on_record.keys() - threads.keys() - {parent.id}:
            try:
                found = await self._session.client.fetch_channel(thread_id)
            except discord.NotFound:
                self._deleted(self._on_record[thread_id])
            else:
                if isinstance(found, discord.Thread):
                    threads[thread_id] = found
        due = [thread for thread in threads.values() if _last_active(thread) >= since or thread.id in self._on_record]
        due.sort(key=_last_active, reverse=True)
        for thread in due[:THREADS]:
            await self._read(thread)
        for thread in due[THREADS:]:
            if _last_active(thread) >= since:
                self._gap(_last_active(thread), "there were too many threads to read", str(thread.id))

    async def _read(self, room: Room) -> float:
        """Read one room, and return the time from which all of it was read."""
        if isinstance(room, discord.ForumChannel):
            return self._since
        thread, on_record = place_of(room).thread, self._on_record.get(room.id, [])
        back_to = min([self._since, *(time_of(int(message.id)) for message in on_record)])
        found: list[discord.Message] = []
        # Discord answers that there are no messages where it withholds them, too. Only a thread is often emptied.
        is_shown = thread is not None
        try:
            # Newest first, so that what the limit leaves unread is what matters least.
            async for message in room.history(limit=self._limit + 1):
                is_shown = True
                if time_of(message.id) < back_to:
                    break
                found.append(message)
            if len(found) > self._limit:
                del found[self._limit :]
                back_to = time_of(found[-1].id)
                if back_to > self._since:
                    self._gap(back_to, "older messages were not read", thread)
            still_there = {str(message.id) for message in found}
            oldest = found[-1].id if len(found) == self._limit else 0
            if is_shown:
                self._deleted([each for each in on_record if int(each.id) > oldest and each.id not in still_there])
            await self._compare(room, found)
        except _REFUSED as error:
            self._failed(error, thread)
        return max(back_to, self._since)

    async def _compare(self, room: Room, found: list[discord.Message]) -> None:
        place = place_of(room)
        # What is older than `since` and not on record was left off it on purpose.
        sources = [source for source in found if str(source.id) in self._known.messages or self._is_new(source)]
        messages = await Translator(self._session.people, room.guild, place).messages(sources)
        for message in reversed(messages):
            if message.id not in self._known.messages:
                self._events.append(message)
            elif message.edited_at or self._known.is_unfinished(message.id):
                edit = message.as_edit(message.edited_at or self._session.clock.now())
                self._events += [edit] if self._known.is_news(edit) else []
        for source in sources:
            self._events += await self._reactions.changes(source, self._known.reactions[str(source.id)], place.thread)

    def _is_new(self, source: discord.Message) -> bool:
        return (
            time_of(source.id) >= self._since
            and is_speech(source, self._session.client.own_id)
            and self._mentions.command_in(source) is None
        )

    def _deleted(self, messages: list[Message]) -> None:
        self._events += [Deletion(at=self._session.clock.now(), message_id=message.id) for message in messages]

    def _failed(self, error: Exception, thread: str | None) -> None:
        log.warning("Could not read the history of #%s: %s", self._room.name, error)
        self._gap(max(self._since, self._missed_until), "Discord did not give the history", thread)

    def _gap(self, until: float, reason: str, thread: str | None = None) -> None:
        self._events.append(Gap(at=self._since, until=until, reason=reason, thread=thread))


async def _archived_in(parent: discord.TextChannel | discord.ForumChannel) -> list[discord.Thread]:
    try:
        return [thread async for thread in parent.archived_threads(limit=_ARCHIVED)]
    except discord.NotFound as error:
        if error.code:
            raise
        return []  # the route is unknown to a proxy; a thread in which anything was said lately is not archived


def _last_active(thread: discord.Thread) -> float:
    return time_of(thread.last_message_id or thread.id)
