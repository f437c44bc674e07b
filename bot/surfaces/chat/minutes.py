"""`/audit minutes [words of a title | since]`."""

import time
from functools import partial
from itertools import islice

from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.report import MOST_MESSAGES
from bot.surfaces.chat.times import period_since
from core.chat.minutes import minutes_card, sources_in
from core.chat.requests import Command
from core.events import NO_TIME
from core.judge import Judge
from core.record.entries import ALL
from core.record.meetings import find_meeting, openings
from core.record.minutes import minutes_among, minutes_of, thread_turns
from core.summary import Minutes
from core.text.periods import DAY
from core.text.words import stems

_MOST_MEETINGS = 200


async def minutes(context: ChatContext, command: Command) -> Shareable:
    """Of the thread that it is asked in, or else of the last meeting, or else of the last day of talk."""
    channel, store = command.channel, context.store

    held = await store.consult(channel, partial(_meant, command))
    if held is None:
        zone = await context.clock_of(command)
        try:
            since = period_since(command.argument, time.time(), zone)[0] if command.argument else None
        except DeclinedError as declined:
            [line] = declined.card.sections[0].lines
            raise DeclinedError("No meeting here has that in its title. ", *line) from None
        held = await store.consult(channel, partial(_of_the_talk, since))
    if held is None:
        raise DeclinedError("Nothing is on record here to draw up minutes from.")
    findings = await store.findings(channel, since=held.meeting.start)
    shown = [each for each in held.corrections(findings) if not context.is_private(channel, each)]
    return Shareable(minutes_card(held, shown), findings=shown, sources=sources_in(held))


def _meant(command: Command, judge: Judge) -> Minutes | None:
    record, words = judge.record, stems(command.argument[:200])
    root = None if words else command.thread or (command.message.id if command.message else None)
    for opening in islice(openings(record), _MOST_MEETINGS):
        meeting = find_meeting(record, opening.meeting) if words <= stems(opening.words) else None
        if meeting and (meeting.thread == root if root else len(meeting.attendees) > 1):
            return minutes_of(record, meeting)
    turns = thread_turns(record, root) if root else []
    return minutes_among(record, turns[0].cite().quote, turns) if turns else None


def _of_the_talk(since: float | None, judge: Judge) -> Minutes | None:
    if since is None:
        since = max((turn.order[0] - DAY for turn in judge.record.newest(1)), default=NO_TIME)
    turns = list(islice(judge.record.turns(ALL, (since, 0)), MOST_MESSAGES))[::-1]
    return minutes_among(judge.record, f"#{judge.channel.label}", turns) if turns else None
