"""Compare a channel's record with what Discord says now, to find missed edits, reactions and poll votes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import discord

from adapters.discord.clock import INSTANT, time_of
from adapters.discord.messages import emoji_name
from adapters.discord.session import Session
from core.events import Deletion, Edit, Event, Gap, Message, Person, PollVote, Reaction, ReactionsCleared

# What a person can put on a message: an emoji, or the position of a poll's answer.
Choice: TypeAlias = str | int
# For one channel. Discord lists the people behind one emoji or answer at a time, a hundred to a request.
REQUESTS = 200
# Of those, how many may go to lists whose length has not changed, in case one person took another's place.
_SPOT_CHECKS = 40
_PAGE = 100


@dataclass
class Reactions:
    """The reactions and poll votes on one message."""

    chosen: defaultdict[Choice, dict[str, Person]] = field(default_factory=lambda: defaultdict(dict))
    latest: float = 0.0

    def apply(self, event: Reaction | PollVote | ReactionsCleared) -> None:
        self.latest = event.at
        if isinstance(event, ReactionsCleared):
            for choice, people in self.chosen.items():
                if isinstance(choice, str) and event.emoji in (None, choice):
                    people.clear()
            return
        people = self.chosen[event.emoji if isinstance(event, Reaction) else event.option]
        if event.added:
            people[event.person.id] = event.person
        else:
            people.pop(event.person.id, None)


class Snapshot:
    def __init__(self, events: Iterable[Event]) -> None:
        self.messages: dict[str, Message] = {}  # oldest first, without the deleted
        self.reactions: defaultdict[str, Reactions] = defaultdict(Reactions)
        self._edits: dict[str, Edit] = {}
        deleted = set()
        for event in sorted(events, key=lambda event: event.at):
            # What was imported or transcribed into this channel has no Discord id, and cannot be looked for there.
            if isinstance(event, Message) and event.id.isdecimal():
                self.messages[event.id] = event
            elif isinstance(event, Edit):
                self._edits[event.message_id] = event
            elif isinstance(event, Deletion):
                deleted.add(event.message_id)
            elif isinstance(event, Reaction | PollVote | ReactionsCleared):
                self.reactions[event.message_id].apply(event)
        for message_id in deleted:
            self.messages.pop(message_id, None)

    def is_news(self, edit: Edit) -> bool:
        """Goes by the time as well as the text, which also differs when someone mentioned in it changes their name."""
        message = self.messages[edit.message_id]
        last = self._edits.get(edit.message_id)
        known = last or message
        at = last.at if last else message.edited_at or message.at
        return edit.at > at and (edit.text, edit.unread) != (known.text, known.unread)

    def is_unfinished(self, message_id: str) -> bool:
        return bool((self._edits.get(message_id) or self.messages[message_id]).unread)


class ReactionReader:
    def __init__(self, session: Session, guild: discord.Guild) -> None:
        self._session = session
        self._guild = guild
        self._requests = REQUESTS
        self._spot_checks = _SPOT_CHECKS

    async def changes(self, message: discord.Message, known: Reactions, thread: str | None) -> list[Event]:
        counts: defaultdict[Choice, int] = defaultdict(int)
        for reaction in message.reactions:
            counts[emoji_name(reaction.emoji)] += reaction.count - reaction.me
        for position, answer in enumerate(message.poll.answers if message.poll else ()):
            counts[position] = answer.vote_count
        events: list[Event] = []
        for choice in {**counts, **known.chosen}:
            count = counts[choice]
            # An open poll's counts are only roughly right, so they prove nothing.
            exact = isinstance(choice, str) or bool(message.poll and message.poll.is_finalised())
            if exact and count == len(known.chosen[choice]):
                if not count or self._spot_checks <= 0:
                    continue
                self._spot_checks -= 1
            if count or not exact:
                self._requests -= count // _PAGE + 1
                if self._requests < 0:
                    reason = "there were too many reactions and poll votes to read"
                    return [
                        *events,
                        Gap(at=time_of(message.id), until=self._session.clock.now(), reason=reason, thread=thread),
                    ]
            events += await self._compare(message, choice, known)
        return events

    async def _compare(self, message: discord.Message, choice: Choice, known: Reactions) -> list[Event]:
        people, before = self._session.people, known.chosen[choice]
        users = {str(user.id): user for user in await _users(message, choice) if user.id != self._guild.me.id}
        new = [user for user_id, user in users.items() if user_id not in before]
        await people.look_up(self._guild, [user.id for user in new], limit=min(self._requests, 20))
        changes = [(people.person(self._guild, user), True) for user in new]
        changes += [(person, False) for person in before.values() if person.id not in users]
        # It has to come after all that is on record, or an earlier taking back would undo it.
        at = max(time_of(message.id), known.latest + INSTANT)
        seen_at, message_id = self._session.clock.now(), str(message.id)
        return [
            Reaction(at=at, message_id=message_id, person=person, emoji=choice, added=added, seen_at=seen_at)
            if isinstance(choice, str)
            else PollVote(at=at, message_id=message_id, person=person, option=choice, added=added, seen_at=seen_at)
            for person, added in changes
        ]


async def _users(message: discord.Message, choice: Choice) -> list[discord.User | discord.Member]:
    if isinstance(choice, int):
        answers = message.poll.answers[choice : choice + 1] if message.poll else []
        return [user for answer in answers async for user in answer.voters(limit=answer.vote_count + _PAGE)]
    users: list[discord.User | discord.Member] = []
    for reaction in message.reactions:
        if emoji_name(reaction.emoji) == choice:
            # Super reactions are a list of their own.
            counts = {
                discord.ReactionType.normal: reaction.count - reaction.burst_count,
                discord.ReactionType.burst: reaction.burst_count,
            }
            users += [user for kind, count in counts.items() async for user in reaction.users(limit=count, type=kind)]
    return users
