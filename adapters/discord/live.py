"""Messages, and what becomes of them, as the gateway reports it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

import discord
from cachetools import LRUCache

from adapters.discord.client import REQUEST_ERRORS
from adapters.discord.clock import time_of
from adapters.discord.mentions import Mentions
from adapters.discord.messages import Translator, emoji_name, is_speech, words_of
from adapters.discord.rooms import Place
from adapters.discord.session import Session
from core.events import Deletion, Event, Message, PollVote, Reaction, ReactionsCleared

_Translation: TypeAlias = Callable[[discord.Guild, Place], Awaitable[Sequence[Event]]]


def _fingerprint(message: discord.Message) -> int:
    return hash((words_of(message), message.flags.loading))


class Live:
    def __init__(self, session: Session, mentions: Mentions) -> None:
        self._session = session
        self._mentions = mentions
        self._fingerprints: LRUCache[int, int] = LRUCache(20_000)
        self._own: LRUCache[int, bool] = LRUCache(5_000)
        self._poll_answers: LRUCache[int, list[int]] = LRUCache(1_000)
        # A person can give one emoji twice: plainly, and as a super reaction.
        self._reaction_kinds: LRUCache[int, set[tuple[int, str, bool]]] = LRUCache(5_000)
        # Deleting a thread deletes its messages without a word about any of them.
        self._in_thread: LRUCache[str, set[str]] = LRUCache(5_000)

    def remember(self, events: Iterable[Event]) -> None:
        """Note which thread each recorded message is in."""
        for event in events:
            if isinstance(event, Message) and event.thread:
                self._in_thread.setdefault(event.thread, set()).add(event.id)

    def on_message(self, message: discord.Message) -> None:
        self._session.clock.saw(time_of(message.id))
        if message.author.id == self._session.client.own_id:
            self._own[message.id] = True
        if not is_speech(message, self._session.client.own_id) or self._mentions.take(message):
            return
        self._fingerprints[message.id] = _fingerprint(message)
        if message.poll:
            self._poll_answers[message.id] = [answer.id for answer in message.poll.answers]

        async def translate(guild: discord.Guild, place: Place) -> list[Message]:
            said = await Translator(self._session.people, guild, place).messages([message])
            self.remember(said)
            return said

        self._route(message.guild.id if message.guild else None, message.channel.id, translate)

    def on_raw_message_edit(self, update: discord.RawMessageUpdateEvent) -> None:
        message = update.message
        wording, before = _fingerprint(message), self._fingerprints.get(message.id)
        # Link previews, pins and new threads are reported as edits too. A deferred answer arrives as an unmarked one.
        may_be_deferred = message.interaction_metadata is not None and not message.flags.loading
        if before == wording or not (message.edited_at or may_be_deferred):
            return
        if not is_speech(message, self._session.client.own_id):
            return
        self._fingerprints[message.id] = wording
        if message.edited_at:
            self._session.clock.passed(message.edited_at.timestamp())
        at = self._session.clock.stamp()

        async def translate(guild: discord.Guild, place: Place) -> list[Event]:
            said = await Translator(self._session.people, guild, place).messages([message])
            return [each.as_edit(each.edited_at or at) for each in said]

        self._route(update.guild_id, update.channel_id, translate)

    def on_raw_message_delete(self, deleted: discord.RawMessageDeleteEvent) -> None:
        self._pass_on(deleted.guild_id, deleted.channel_id, self._deletions([deleted.message_id]))

    def on_raw_bulk_message_delete(self, deleted: discord.RawBulkMessageDeleteEvent) -> None:
        self._pass_on(deleted.guild_id, deleted.channel_id, self._deletions(deleted.message_ids))

    def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        parent = self._session.client.get_channel(deleted.parent_id)
        if not isinstance(parent, discord.TextChannel | discord.ForumChannel):
            return
        if deleted.thread_type is discord.ChannelType.private_thread:
            return
        # A forum post's root is inside it; any other thread's root stays in the channel.
        root = [deleted.thread_id] if isinstance(parent, discord.ForumChannel) else []
        at = self._session.clock.stamp()

        async def translate(_guild: discord.Guild, _place: Place) -> list[Deletion]:
            inside = sorted(self._in_thread.pop(str(deleted.thread_id), set()))
            return [Deletion(at=at, message_id=str(message_id)) for message_id in (*root, *inside)]

        self._route(deleted.guild_id, deleted.parent_id, translate)

    def on_raw_reaction_add(self, reaction: discord.RawReactionActionEvent) -> None:
        if reaction.user_id == self._session.client.own_id or reaction.message_id in self._own:
            return
        added, emoji = reaction.event_type == "REACTION_ADD", emoji_name(reaction.emoji)
        kinds = self._reaction_kinds.setdefault(reaction.message_id, set())
        (kinds.add if added else kinds.discard)((reaction.user_id, emoji, reaction.burst))
        if (reaction.user_id, emoji, not reaction.burst) in kinds:
            return
        at, people = self._session.clock.stamp(), self._session.people
        people.note(reaction.member)

        async def translate(guild: discord.Guild, _place: Place) -> list[Reaction]:
            await people.look_up(guild, [reaction.user_id])
            person = people.by_id(guild, reaction.user_id)
            return [Reaction(at=at, message_id=str(reaction.message_id), person=person, emoji=emoji, added=added)]

        self._route(reaction.guild_id, reaction.channel_id, translate)

    on_raw_reaction_remove = on_raw_reaction_add

    def on_raw_reaction_clear(self, clear: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent) -> None:
        emoji = emoji_name(clear.emoji) if isinstance(clear, discord.RawReactionClearEmojiEvent) else None
        self._reaction_kinds.pop(clear.message_id, None)
        cleared = ReactionsCleared(at=self._session.clock.stamp(), message_id=str(clear.message_id), emoji=emoji)
        self._pass_on(clear.guild_id, clear.channel_id, [cleared])

    on_raw_reaction_clear_emoji = on_raw_reaction_clear

    def on_raw_poll_vote_add(self, vote: discord.RawPollVoteActionEvent, *, added: bool = True) -> None:
        at, people = self._session.clock.stamp(), self._session.people

        async def translate(guild: discord.Guild, _place: Place) -> list[PollVote]:
            await people.look_up(guild, [vote.user_id])
            person, option = people.by_id(guild, vote.user_id), await self._option(vote)
            return [PollVote(at=at, message_id=str(vote.message_id), person=person, option=option, added=added)]

        self._route(vote.guild_id, vote.channel_id, translate)

    def on_raw_poll_vote_remove(self, vote: discord.RawPollVoteActionEvent) -> None:
        self.on_raw_poll_vote_add(vote, added=False)

    async def _option(self, vote: discord.RawPollVoteActionEvent) -> int:
        """Answers are numbered from 1 today, but Discord does not promise it."""
        if vote.message_id not in self._poll_answers:
            self._poll_answers[vote.message_id] = []
            with suppress(*REQUEST_ERRORS):
                room = self._session.client.get_partial_messageable(vote.channel_id)
                if poll := (await room.fetch_message(vote.message_id)).poll:
                    self._poll_answers[vote.message_id] = [answer.id for answer in poll.answers]
        answers = self._poll_answers[vote.message_id]
        return answers.index(vote.answer_id) if vote.answer_id in answers else vote.answer_id - 1

    def _deletions(self, message_ids: Iterable[int]) -> list[Deletion]:
        at = self._session.clock.stamp()
        return [Deletion(at=at, message_id=str(each)) for each in sorted(message_ids) if each not in self._own]

    def _pass_on(self, guild_id: int | None, room_id: int, events: Sequence[Event]) -> None:
        async def translate(_guild: discord.Guild, _place: Place) -> Sequence[Event]:
            return events

        if events:
            self._route(guild_id, room_id, translate)

    def _route(self, guild_id: int | None, room_id: int, translate: _Translation) -> None:
        session = self._session

        async def step() -> None:
            guild = session.client.get_guild(guild_id or 0)
            if (
                guild
                and (place := await session.discovery.place(room_id))
                and session.listener.is_recording(place.channel)
            ):
                session.inbox.translate(place.channel, lambda: translate(guild, place))

        session.inbox.in_turn(step)
