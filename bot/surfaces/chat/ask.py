"""`/audit ask`, and any question that is put to the bot."""

import re
from dataclasses import replace

from bot.features.answers.asking import MOST_CHANNELS, ask_store
from bot.features.answers.query import LONGEST_QUESTION
from bot.features.privacy.visibility import is_public
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable, member_of
from core.chat.cards import Card, Code, Line, Section
from core.chat.requests import Command
from core.events import Channel

_HOW: Line = (
    "Ask me, for example, ",
    Code("what did we decide about the launch?"),
    " or ",
    Code("what did I miss?"),
    " For all that I can do, see ",
    Code("/audit help"),
)
_PLEASANTRY = re.compile(r"(?:hi|hello|hey|thanks|thank you|thx|cheers)?\W*", re.IGNORECASE)


async def ask(context: ChatContext, command: Command) -> Shareable | Card:
    if _PLEASANTRY.fullmatch(command.argument):
        raise DeclinedError(*_HOW)
    if len(command.argument) > LONGEST_QUESTION:
        raise DeclinedError(f"That is too long for me: a question has at most {LONGEST_QUESTION} characters.")
    here = command.channel

    channels = [here, *([] if command.public else await _others(context, command))][:MOST_CHANNELS]
    answer = await ask_store(command.argument, context.store, channels, context.world.models, asker=command.person)
    if not answer.found:
        return replace(answer.card, sections=(*answer.card.sections, Section(lines=(_HOW,))))
    if answer.channels != {here}:
        return answer.card  # with no way to share it: not everyone here may read those channels
    return Shareable(answer.card, sources=answer.evidence)


async def _others(context: ChatContext, command: Command) -> list[Channel]:
    platform, member = context.platforms[command.channel.platform], member_of(command)
    return [
        each
        for each in context.channels_of(member)
        if each != command.channel
        and is_public(context.platforms, each)
        and await platform.can_read(each, member.person_id)
    ]
