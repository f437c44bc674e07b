"""`/audit mentions` and `/audit presence`."""

from collections.abc import Sequence
from difflib import get_close_matches

from bot.features.lists import newest_first
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import RECENT_DAYS, SEE_REPORT, recently, section_of_more
from core.chat.cards import Card, Line, Section
from core.chat.lines import and_more, cited, in_quotes, joined, linked, name_of
from core.chat.minutes import attendee_line, meeting_line
from core.chat.requests import Command
from core.record.meetings import list_meetings
from core.record.requests import list_mentions
from core.summary import MeetingSummary, MentionSummary

_MOST_WAITING = 15
_MOST_OTHERS = 5
_MOST_MEETINGS = 8


async def mentions(context: ChatContext, command: Command) -> Shareable:
    everyones = await newest_first(context.store, command.channel, list_mentions, recently())
    person_id, name = _person_meant(command, everyones)
    theirs = [mention for mention in everyones if mention.person_id == person_id]
    if not theirs:
        whom = "you" if person_id == command.person.id else name_of(name)
        raise DeclinedError(f"I have seen no mention of {whom} here in the last {RECENT_DAYS} days.")
    waiting = [mention for mention in theirs if mention.waiting]
    # While they were not recorded they may have answered.
    open_heading = "Waiting for an answer" if context.has_heard(command.channel, person_id) else "No answer on record"
    groups = (
        (open_heading, waiting, _MOST_WAITING),
        ("Answered", [mention for mention in theirs if mention.answer], _MOST_OTHERS),
        ("Other mentions", [mention for mention in theirs if not mention.asks], _MOST_OTHERS),
    )
    sections = [] if waiting else [Section(lines=(("Nothing is waiting for an answer.",),))]
    sections += (
        Section(heading=f"{heading} ({len(group):,})", lines=(*map(_line, group[:most]), *and_more(len(group) - most)))
        for heading, group, most in groups
        if group
    )
    card = Card(title=f"Mentions of {name_of(name)}, last {RECENT_DAYS} days", sections=tuple(sections))
    return Shareable(card, sources=[mention.source for _, group, most in groups for mention in group[:most]])


def _line(mention: MentionSummary) -> Line:
    answer = (" (", linked("answer", mention.answer.url), ")") if mention.answer and mention.answer.url else ()
    return ("• ", *cited(mention.source), *answer)


def _person_meant(command: Command, among: Sequence[MentionSummary]) -> tuple[str, str]:
    """An id and a name. A name may be typed without being picked from the platform's list."""
    typed = command.argument.lstrip("@").casefold()
    if command.mentions or typed in ("", "me"):
        person = next(iter(command.mentions), command.person)
        return person.id, person.name
    names = {mention.person_id: mention.person for mention in reversed(among)}
    fitting = [each for each in names.items() if each[1].casefold() == typed] or [
        each for each in names.items() if typed in each[1].casefold().split()
    ]
    if len(fitting) > 1:
        raise DeclinedError(f"More than one person here is called {in_quotes(command.argument)}. Pick one with @.")
    if fitting:
        return fitting[0]
    spellings = {name.casefold(): name for name in names.values()}
    near = get_close_matches(typed[:80], spellings, n=1)
    advice = f" Did you mean {name_of(spellings[near[0]])}?" if near else ""
    raise DeclinedError(
        f"I have seen no mention of {in_quotes(command.argument)} here in the last {RECENT_DAYS} days.{advice}"
    )


async def presence(context: ChatContext, command: Command) -> Shareable:
    meetings = await newest_first(context.store, command.channel, list_meetings, recently())
    if not meetings:
        raise DeclinedError(f"I have seen no meeting, huddle or call here in the last {RECENT_DAYS} days.")
    shown = meetings[:_MOST_MEETINGS]
    sections = (*map(_section, shown), *section_of_more(len(meetings) - len(shown), *SEE_REPORT))
    # A meeting that was held in chat is named by someone's words, and any attendee's may be those.
    sources = [attendee.source for meeting in shown for attendee in meeting.attendees]
    return Shareable(Card(title="Recent meetings", sections=sections), sources=sources)


def _section(meeting: MeetingSummary) -> Section:
    attendees = joined(map(attendee_line, meeting.attendees)) or ("Nobody is on record as attending.",)
    return Section(lines=(meeting_line(meeting), attendees))
