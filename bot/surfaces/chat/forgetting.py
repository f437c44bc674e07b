"""`/audit me forget`: erase a person's words from their whole workspace."""

import asyncio
import time

from adapters.store.state.modes import Preference
from bot.features.demo import MAIN
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import carry_out, forget
from bot.surfaces.chat.answer import Context, DeclinedError, member_of
from bot.surfaces.chat.sharing import Sharing
from core.chat.cards import Button, Card, Code, Line, Section, Strong
from core.chat.lines import counted
from core.chat.requests import Press
from core.events import Channel, Person

FORGET = "forget"

# Each try holds up all writing, so one that fails is not repeated at once.
_RETRY_AFTER = 600


def confirmation_card(channel: Channel, person: Person) -> Card:
    messages = "Your messages in the chat stay, as do what others said about you and any reports already sent out."
    if channel.platform == MAIN.platform:
        messages = "Your messages leave the room, which has no other copy. What others said about you stays."
    lines = (
        (Strong("Erase all that I have recorded of you, in every channel here?"), " This cannot be undone."),
        ("• Your words, reactions and attendance leave my record. My posts stop quoting you.",),
        ("• Your ballots and decisions stop counting, and you are opted out.",),
        (f"• {messages}",),
        ("Nothing happens unless you press the button.",),
    )
    return Card(
        sections=(Section(lines=lines),), buttons=(Button(label="Erase my words", action=FORGET, value=person.id),)
    )


class Forgetting:
    def __init__(self, context: Context, sharing: Sharing) -> None:
        self._context = context
        self._store = context.store
        self._sharing = sharing
        self._erasing = asyncio.Lock()
        self._started = time.time()
        self._tried_at = 0.0

    async def press(self, press: Press) -> Card:
        if press.value != press.person.id:
            raise DeclinedError("That button was for someone else. For yourself: ", Code("/audit me forget"))
        async with self._erasing:
            self._tried_at = time.time()
            await self._context.roster.set_preference(press.channel, press.person, Preference.OFF)
            erased = await forget(self._store, ErasureList.of(self._context.settings), [member_of(press)])
        for channel in erased:
            await self._context.apply(channel, [])
        lines: list[Line] = [
            (
                Strong("Erased."),
                f" I have forgotten {counted(sum(erased.values()), 'message')} of yours, and every quote that I kept.",
            ),
            ("You are opted out. To be recorded again from then on: ", Code("/audit me on")),
        ]
        if left := await self._sharing.tidy(time.time()):
            lines.append((f"I am still trying to remove {counted(left, 'post')} of mine.",))
        return Card(sections=(Section(lines=tuple(lines)),))

    async def resume(self, now: float) -> None:
        """Finish what a crash or a fault cut short. A recent erasure is left to the process that began it."""
        if now < self._tried_at + _RETRY_AFTER:
            return
        async with self._erasing:
            begun_before = max(self._started, now - _RETRY_AFTER)
            if members := await self._store.erasures.unfinished(begun_before=begun_before):
                self._tried_at = now
                await carry_out(self._store, members)
