"""`/audit presence`."""

from bot.surfaces.chat.answer import Answer, Context, DeclinedError
from bot.surfaces.chat.phrasing import section_of_more
from bot.surfaces.chat.recent import RECENT_DAYS, SEE_REPORT, recent_summary
from core.chat.cards import Card, Section
from core.chat.lines import joined
from core.chat.minutes import attendee_line, meeting_line
from core.chat.requests import Command
from core.summary import MeetingSummary

_MOST_MEETINGS = 8


async def presence(context: Context, command: Command) -> Answer:
    meetings = (await recent_summary(context, command.channel)).meetings[::-1]
    if not meetings:
        raise DeclinedError(f"I have seen no meeting, huddle or call here in the last {RECENT_DAYS} days.")
    shown = meetings[:_MOST_MEETINGS]
    sections = (*map(_section, shown), *section_of_more(len(meetings) - len(shown), *SEE_REPORT))
    # A meeting that was held in chat is named by someone's words, and any attendee's may be those.
    sources = [attendee.source for meeting in shown for attendee in meeting.attendees]
    return Answer(Card(title="Recent meetings", sections=sections), sources=sources)


def _section(meeting: MeetingSummary) -> Section:
    attendees = joined(map(attendee_line, meeting.attendees)) or ("Nobody is on record as attending.",)
    return Section(lines=(meeting_line(meeting), attendees))
