"""A channel's settings: `/audit mode` and `/audit web`."""

from adapters.store.state.modes import Mode
from adapters.store.state.web import WHOLE_CHANNEL
from bot.features.models import ADD_A_KEY
from bot.surfaces.chat.context import ChatContext, DeclinedError
from bot.surfaces.chat.phrasing import chosen
from core.chat.cards import Card, Code, Line, Section, Strong
from core.chat.lines import name_of
from core.chat.requests import Command
from core.events import Channel, MeetingEnd, MeetingStart
from core.judge import Judge
from core.record.entries import CALLS
from core.witnesses.spending import dollars

DEFAULT = "default"
MODES = (*(mode.value for mode in Mode), DEFAULT)
AUDIENCES = ("people", "bots")

_MEANINGS = {
    Mode.REPLY: "a contradiction is answered in its thread",
    Mode.PRIVATE: "a contradiction is shown only to its author",
    Mode.SILENT: "contradictions appear only in reports",
    Mode.OFF: "nothing is recorded",
    DEFAULT: "follow the mode that OnRecord is set up with",
}
CHOICES = ("on", "meeting", "off")

_STATES = {
    "on": "Messages here that seem to state a fact are sent to Anthropic, and public claims checked on the web.",
    "meeting": "What is said in this meeting is sent to Anthropic, and claims about the world checked on the web.",
    "off": "Claims here are checked on the web only when someone asks.",
}


async def mode(context: ChatContext, command: Command) -> Card:
    channel, platform = command.channel, context.platforms[command.channel.platform]
    context.require_membership(command)
    before = _modes(context, channel)
    if not command.argument:
        choices = (("• ", Code(f"/audit mode {each}"), f": {meaning}") for each, meaning in _MEANINGS.items())
        apart: Line = ("Add ", Code("people"), " or ", Code("bots"), " to change it for only those.")
        return Card(
            sections=(
                Section(lines=_lines(*before)),
                Section(heading="A moderator can change it", lines=(*choices, apart)),
            )
        )
    first, _, rest = command.argument.partition(" ")
    wanted = chosen(first, MODES, "/audit mode")
    whom = chosen(rest.strip().removeprefix("for "), AUDIENCES, f"/audit mode {wanted}") if rest else None
    if not await platform.is_moderator(channel, command.person.id):
        raise DeclinedError(
            "Only an admin or this channel's manager can change the mode. For yourself, see ", Code("/audit me"), "."
        )
    choice = None if wanted == DEFAULT else Mode(wanted)
    await context.roster.set_modes(channel, **dict.fromkeys([whom] if whom else AUDIENCES, choice))
    if (after := _modes(context, channel)) == before:
        outcome = "Nothing has changed." if choice else "It follows the default, which is the mode that it had."
        return Card(sections=(Section(lines=((outcome,), *_lines(*after))),))
    news = (f"{name_of(command.person.name)} changed OnRecord's mode in this channel.",), *_lines(*after)
    return await announced(context, channel, news, "The mode")


async def announced(context: ChatContext, channel: Channel, news: tuple[Line, ...], what: str) -> Card:
    """Tell the channel of a change, and say to whoever made it whether that worked."""
    if not await context.announce(channel, Card(sections=(Section(lines=news),))):
        return Card.saying(f"{what} is changed, but I could not announce it here. Please tell the channel.")
    return Card.saying(f"{what} is changed, and I have told the channel.")


def _modes(context: ChatContext, channel: Channel) -> tuple[Mode, Mode]:
    return context.roster.mode(channel), context.roster.mode(channel, bots=True)


def _lines(people: Mode, bots: Mode) -> tuple[Line, ...]:
    modes = {"The mode": people} if people is bots else {"For people the mode": people, "For bots it": bots}
    return tuple((f"{subject} is ", Strong(each), f": {_MEANINGS[each]}.") for subject, each in modes.items())


async def web(context: ChatContext, command: Command) -> Card:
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


def _meeting_under_way(judge: Judge) -> str | None:
    notices = [notice.event for notice in judge.record.notices(CALLS)]
    ended = {event.meeting for event in notices if isinstance(event, MeetingEnd)}
    heard = (event.meeting for event in notices if isinstance(event, MeetingStart) and event.heard)
    return next((meeting for meeting in heard if meeting not in ended), None)


async def _state_card(context: ChatContext, state: str) -> Card:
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
