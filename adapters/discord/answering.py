"""Puts a request to the bot, once it has recorded all that was said before it."""

import asyncio
import logging
from contextlib import suppress

from adapters.discord.session import Session
from core.chat.cards import Card
from core.chat.requests import Command, Press

log = logging.getLogger(__name__)

_PATIENCE = 10  # seconds


async def answer(session: Session, request: Command | Press) -> Card | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE):
            await session.inbox.reached()
            await session.inbox.recorded(request.channel)
    try:
        return await session.listener.answer(request)
    except Exception:
        log.exception("Could not answer a request in #%s", request.channel.label)
        return Card.saying("Something went wrong, and this was not answered. The bot's log has the cause.")
