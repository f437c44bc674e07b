"""`/audit web [on|meeting|off]`, and the part of `/audit check` that goes to the web."""

from collections.abc import Sequence

from adapters.store.state.web import WHOLE_CHANNEL
from bot.features.check.world import merged
from bot.features.models import ADD_A_KEY
from bot.surfaces.chat.answer import Context, DeclinedError
from bot.surfaces.chat.mode import announced
from bot.surfaces.chat.phrasing import chosen
from core.chat.cards import Card, Code, Line, Section
from core.chat.lines import name_of
from core.chat.requests import Command
from core.events import Channel, MeetingEnd, MeetingStart, Message
from core.findings import Finding
from core.judge import Judge
from core.record.entries import CALLS
from core.text.periods import HOUR
from core.witnesses.record import people_of
from core.witnesses.spending import dollars

CHOICES = ("on", "meeting", "off")

_CONTEXT_MESSAGES = 3
_CONTEXT_CHARACTERS = 400
_STATES = {
    "on": "Messages here that seem to state a fact are sent to Anthropic, and public claims checked on the web.",
    "meeting": "What is said in this meeting is sent to Anthropic, and claims about the world checked on the web.",
    "off": "Claims here are checked on the web only when someone asks.",
}


async def web(context: Context, command: Command) -> Card:
    channel, opt_ins = command.channel, context.store.web_opt_ins
    meeting = await context.store.consult(channel, _meeting_under_way)
    scopes = await opt_ins.of(channel)
    before = "on" if WHOLE_CHANNEL in scopes else "meeting" if meeting in scopes else "off"
    if not command.argument:
        return await _state_card(context, before)
    wanted = chosen(command.argument, CHOICES, "/audit web")
    if not await context.platforms[channel.platform].is_moderator(channel, command.person.id):
        raise DeclinedError("Only an admin or this channel's manager can change that.")
    if wanted != "off" and not context.world.models.has_key:
        raise DeclinedError(f"I cannot search the web. {ADD_A_KEY}")
    if wanted == "meeting" and meeting is None:
        raise DeclinedError("I am hearing no meeting here just now.")
    if wanted == before:
        return Card.saying(f"Nothing has changed. {_STATES[before]}")
    await opt_ins.clear(channel)
    if wanted != "off":
        await opt_ins.add(channel, meeting if meeting and wanted == "meeting" else WHOLE_CHANNEL)
    news = (f"{name_of(command.person.name)} changed OnRecord's web checks in this channel.",), (_STATES[wanted],)
    return await announced(context, channel, news, "The setting")


async def with_the_web(context: Context, channel: Channel, message: Message, found: Sequence[Finding]) -> list[Finding]:
    """The answer is for whoever asked: it is not logged, so a private question never leads to a public correction."""
    people = await context.store.consult(channel, people_of)
    earlier = await context.store.consult(channel, lambda judge: _said_before(judge, message))
    checked = await context.world.check(message, found, people, context=earlier)
    return merged(channel, message, found, checked)


def _said_before(judge: Judge, message: Message) -> str:
    """For what "it" or "that" means. A claim that was typed into the command stands alone."""
    if judge.record.turn(message.id) is None:
        return ""
    context = judge.context(message)
    nearby = [turn.message for turn in (*context.recent, context.root) if turn and message.at - turn.message.at < HOUR]
    return "\n".join(each.text[:_CONTEXT_CHARACTERS] for each in reversed(nearby[:_CONTEXT_MESSAGES]))


def _meeting_under_way(judge: Judge) -> str | None:
    notices = [notice.event for notice in judge.record.notices(CALLS)]
    ended = {event.meeting for event in notices if isinstance(event, MeetingEnd)}
    heard = (event.meeting for event in notices if isinstance(event, MeetingStart) and event.heard)
    return next((meeting for meeting in heard if meeting not in ended), None)


async def _state_card(context: Context, state: str) -> Card:
    models, spent = context.world.models, await context.store.account.spending()
    costs = (
        f"Models have cost {dollars(spent.last_24_hours)} of {dollars(models.settings.daily_budget)} in 24 hours, "
        f"{dollars(spent.last_30_days)} in 30 days and {dollars(spent.total)} in all."
    )
    lines: tuple[Line, ...] = (
        (_STATES[state] if models.has_key else f"I cannot search the web. {ADD_A_KEY}",),
        ("A moderator can choose ", Code(f"/audit web {'|'.join(CHOICES)}"), "."),
        (costs,),
    )
    return Card(sections=(Section(lines=lines),))
