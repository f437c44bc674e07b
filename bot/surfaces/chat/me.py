"""`/audit me [private|off|on|forget]`."""

import asyncio
import time

from adapters.reports.wording import VERDICTS, verdict_counts
from adapters.store.state.modes import Preference
from bot.features.demo import MAIN
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import carry_out, forget, list_choice
from bot.pipeline.replies import NOT_RIGHT
from bot.surfaces.chat.context import ChatContext, DeclinedError, member_of
from bot.surfaces.chat.phrasing import RECENT_DAYS, chosen, recently, section_of_more, verdict_section
from bot.surfaces.chat.sharing import Sharing
from core.chat.cards import Button, Card, Code, Line, Section, Strong
from core.chat.lines import counted, in_quotes, name_of
from core.chat.requests import Command, Press
from core.events import Channel, Person
from core.findings import Finding, Status, Verdict

CHOICES = ("private", "off", "on", "forget")

_MOST_FINDINGS = 8
_STANDING: dict[Preference, Line] = {
    Preference.ON: (
        Strong("You are recorded"),
        " in the channels where I am on. For corrections that only you see: ",
        Code("/audit me private"),
        ". To opt out: ",
        Code("/audit me off"),
    ),
    Preference.PRIVATE: (
        Strong("Corrections of what you say are shown only to you"),
        ", in every channel. You are still recorded. To undo this: ",
        Code("/audit me on"),
    ),
    Preference.OFF: (
        Strong("You are opted out"),
        ": I record nothing that you say or do, in any channel. To erase what I kept before: ",
        Code("/audit me forget"),
        ". To come back: ",
        Code("/audit me on"),
    ),
}
FORGET = "forget"

# Each try holds up all writing, so one that fails is not repeated at once.
_RETRY_AFTER = 600


async def me(context: ChatContext, command: Command) -> Card:
    channel, person = command.channel, command.person
    if not command.argument:
        standing = Section(lines=(_STANDING[context.roster.preference(channel, person.id)],))
        if not (command.bot_is_member and context.roster.is_recording(channel)):
            return Card(sections=(standing,))
        await context.require_access(command)
        return await _own_findings(context, command, standing)
    choice = chosen(command.argument, CHOICES, "/audit me")
    if choice == "forget":
        return confirmation_card(command.channel, person)
    was = context.roster.preference(channel, person.id)
    await context.roster.set_preference(channel, person, Preference(choice))
    await list_choice(ErasureList.of(context.settings), member_of(command), was, Preference(choice))
    if choice != Preference.ON:
        await context.store.shares.drop_offers(before=time.time(), quoting=person.id)
    return Card.saying(*_STANDING[Preference(choice)])


async def _own_findings(context: ChatContext, command: Command, standing: Section) -> Card:
    await context.store.advance(command.channel)
    recent = await context.store.findings(command.channel, since=recently())
    own = [f for f in reversed(recent) if f.sender_id == command.person.id and f.status is not Status.WITHDRAWN]
    counts = verdict_counts(lambda verdict: sum(finding.verdict is verdict for finding in own))
    # What needs their attention comes first; within a verdict the order stays newest first.
    shown = sorted(own, key=lambda finding: (*VERDICTS, None).index(finding.verdict))[:_MOST_FINDINGS]
    sections = (
        Section(lines=((counts if own else "You have made no claim that I could check.",),)),
        *map(verdict_section, shown),
        *section_of_more(len(own) - len(shown)),
        standing,
    )
    title = f"Your claims in #{name_of(command.channel.label)}, last {RECENT_DAYS} days"
    by_message = {finding.message_id: finding for finding in shown if finding.verdict is Verdict.CONTRADICTED}
    return Card(title=title, sections=sections, buttons=tuple(map(_objection, by_message.values())))


def _objection(finding: Finding) -> Button:
    """Where the correction was private or never posted, this is the only place to object to it."""
    return Button(label=f"Not right: {in_quotes(name_of(finding.claim))}", action=NOT_RIGHT, value=finding.id)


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
    def __init__(self, context: ChatContext, sharing: Sharing) -> None:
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
