"""`/audit mode [reply|private|silent|off|default] [people|bots]`."""

import logging
from secrets import token_hex

from adapters.store.state.modes import Mode
from bot.config.logs import describe
from bot.surfaces.chat.answer import Context, DeclinedError
from bot.surfaces.chat.phrasing import chosen
from core.chat.cards import Card, Code, Line, Section, Strong
from core.chat.lines import name_of
from core.chat.platform import Destination
from core.chat.requests import Command
from core.events import Channel

logger = logging.getLogger(__name__)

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


async def mode(context: Context, command: Command) -> Card:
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


async def announced(context: Context, channel: Channel, news: tuple[Line, ...], what: str) -> Card:
    """Tell the channel of a change, and say to whoever made it whether that worked."""
    try:
        await context.platforms[channel.platform].post(
            Destination(channel=channel), Card(sections=(Section(lines=news),)), tag="mode-" + token_hex(8)
        )
    except Exception as error:
        logger.warning("could not announce a change of mode in %s (%s)", channel.key, describe(error))
        return Card.saying(f"{what} is changed, but I could not announce it here. Please tell the channel.")
    return Card.saying(f"{what} is changed, and I have told the channel.")


def _modes(context: Context, channel: Channel) -> tuple[Mode, Mode]:
    return context.roster.mode(channel), context.roster.mode(channel, bots=True)


def _lines(people: Mode, bots: Mode) -> tuple[Line, ...]:
    modes = {"The mode": people} if people is bots else {"For people the mode": people, "For bots it": bots}
    return tuple((f"{subject} is ", Strong(each), f": {_MEANINGS[each]}.") for subject, each in modes.items())
