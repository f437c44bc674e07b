"""`/audit me forget`: erase a person's words from their whole workspace."""

import asyncio
import logging
import sys
import time

from adapters.reports.wording import counted
from adapters.store.modes import Preference
from adapters.store.preferences import Member
from bot.commands.answer import Context, DeclinedError, member_of
from bot.commands.sharing import Sharing
from core.chat.cards import Button, Card, Code, Line, Section, Strong
from core.chat.requests import Press
from core.events import Person

logger = logging.getLogger(__name__)

FORGET = "forget"

# Each try holds up all writing, so one that fails is not repeated at once.
_RETRY_AFTER = 600


def confirmation_card(person: Person) -> Card:
    lines = (
        (Strong("Erase all that I have recorded of you, in every channel here?"), " This cannot be undone."),
        ("• Your words, reactions and attendance leave my record. My posts stop quoting you.",),
        ("• Your ballots and decisions stop counting, and you are opted out.",),
        ("• Your messages in the chat stay, as do what others said about you and any reports already sent out.",),
        ("Nothing happens unless you press the button.",),
    )
    return Card(
        sections=(Section(lines=lines),), buttons=(Button(label="Erase my words", action=FORGET, value=person.id),)
    )


class Forgetting:
    def __init__(self, context: Context, sharing: Sharing) -> None:
        self._context = context
        self._erasures = context.store.erasures
        self._sharing = sharing
        self._erasing = asyncio.Lock()
        self._tried_at = 0.0

    async def press(self, press: Press) -> Card:
        if press.value != press.person.id:
            raise DeclinedError("That button was for someone else. For yourself: ", Code("/audit me forget"))
        member = member_of(press)
        async with self._erasing:
            await self._context.roster.set_preference(press.channel, press.person, Preference.OFF)
            await self._erasures.begin(member)
            erased = await self._erase(member)
        lines: list[Line] = [
            (
                Strong("Erased."),
                f" I have forgotten {counted(erased, 'message')} of yours, and every quote that I kept.",
            ),
            ("You are opted out. To be recorded again from then on: ", Code("/audit me on")),
        ]
        if left := await self._sharing.tidy(time.time()):
            lines.append((f"I am still trying to remove {counted(left, 'post')} of mine.",))
        return Card(sections=(Section(lines=tuple(lines)),))

    async def resume(self, now: float) -> None:
        """Finish what a crash or a fault cut short."""
        if now < self._tried_at + _RETRY_AFTER:
            return
        async with self._erasing:
            for member in await self._erasures.unfinished():
                await self._erase(member)

    async def _erase(self, member: Member) -> int:
        erased, self._tried_at = 0, time.time()
        for channel in filter(member.belongs_to, await self._context.store.channels.with_events()):
            erased += await self._erasures.erase(channel, member.person_id)
            await self._context.apply(channel, [])
        _clear_text_caches()
        await self._erasures.finish(member)
        logger.info("forgot %s in %s:%s", member.person_id, member.platform, member.workspace)
        return erased


def _clear_text_caches() -> None:
    """The rules remember sentences that they have read. All their caches are swept, so that a new one is not missed."""
    for name, module in list(sys.modules.items()):
        if name.startswith("core."):
            for value in list(vars(module).values()):
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
