"""`/audit me [private|off|on|forget]`."""

import time
from collections import Counter

from adapters.reports.wording import VERDICTS
from adapters.store.state.modes import Preference
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import list_choice
from bot.pipeline.replies import NOT_RIGHT
from bot.surfaces.chat.answer import Context, member_of
from bot.surfaces.chat.forgetting import confirmation_card
from bot.surfaces.chat.phrasing import MARKS, chosen, section_of_more, verdict_section
from bot.surfaces.chat.recent import RECENT_DAYS
from core.chat.cards import Button, Card, Code, Line, Section, Strong
from core.chat.lines import in_quotes, name_of
from core.chat.requests import Command
from core.findings import Finding, Status, Verdict
from core.text.periods import DAY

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


async def me(context: Context, command: Command) -> Card:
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


async def _own_findings(context: Context, command: Command, standing: Section) -> Card:
    await context.store.advance(command.channel)
    recent = await context.store.findings(command.channel, since=time.time() - RECENT_DAYS * DAY)
    own = [f for f in reversed(recent) if f.sender_id == command.person.id and f.status is not Status.WITHDRAWN]
    verdicts = Counter(finding.verdict for finding in own)
    counts = "   ".join(f"{MARKS[verdict]} {verdicts[verdict]:,} {verdict}" for verdict in VERDICTS)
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
