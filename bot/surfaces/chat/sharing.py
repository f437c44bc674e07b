"""The Share button: post a private answer to the channel, once, in the name of whoever asked."""

import asyncio
import logging
from dataclasses import replace
from secrets import token_hex

from adapters.store.state.shares import TRANSCRIPT, Share
from bot.config.logs import describe
from bot.features.privacy.posts import redact_transcript
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from core.chat.cards import Button, Card, Section, Strong
from core.chat.lines import name_of
from core.chat.platform import Destination, Platform, SendRefusedError
from core.chat.requests import Command, Press
from core.text.periods import DAY

logger = logging.getLogger(__name__)

SHARE = "share"

_GONE = "That answer can no longer be shared. Ask again for a fresh one."


class Sharing:
    """It posts what the asker saw, less any file, which could not be taken down for words that are erased."""

    def __init__(self, context: ChatContext) -> None:
        self._context = context
        self._shares = context.store.shares
        self._posting = asyncio.Lock()

    async def offer(self, command: Command, answer: Shareable, *, asked_at: float) -> Card:
        """The answer, with a button that shares it."""
        share = await self._keep(command, answer, asked_at)
        buttons = (Button(label="Share", action=SHARE, value=share.id),) if share else ()
        return replace(answer.card, buttons=(*answer.card.buttons, *buttons))

    async def publish(self, command: Command, answer: Shareable, *, asked_at: float) -> None:
        """For an answer that is public from the start."""
        share = await self._keep(command, answer, asked_at)
        if share is None:
            raise DeclinedError("The record is being changed just now. Please ask again in a moment.")
        async with self._posting:
            await self._post(share, "Asked by ", command.person.name)
        if answer.then:
            answer = await answer.then()
            card = _credited(answer.card, "Asked by ", command.person.name)
            # It may have been taken down meanwhile.
            if (posted := await self._shares.get(command.channel, share.id)) and posted.handle:
                await self._shares.expect(share, answer.quoted)
                platform = self._context.platforms[share.channel.platform]
                await platform.update(_place(share), posted.handle, card, tag=share.id)

    async def press(self, press: Press) -> Card:
        async with self._posting:
            share = await self._shares.get(press.channel, press.value)
            if share is None or share.person_id != press.person.id:
                raise DeclinedError(_GONE)
            if await self._handles(share):
                return Card.saying("You have already shared that.")
            if not self._context.may_be_public(press.channel, ()):
                raise DeclinedError("This channel's mode has changed, and answers here are private now.")
            await self._post(share, "Shared by ", press.person.name)
        return Card.saying("Shared.")

    async def tidy(self, now: float) -> int:
        """Drop stale offers and take down recalled posts. Returns how many of those are still in sight."""
        await self._shares.drop_offers(before=now - DAY)
        left = 0
        async with self._posting:
            for share in await self._shares.recalled():
                platform = self._context.platforms.get(share.channel.platform)
                if platform is None or not self._context.is_ready(platform.name, ()):
                    left += 1  # it waits for a process that is connected there
                    continue
                try:
                    await self._take_down(platform, share)
                except SendRefusedError as refusal:
                    logger.warning("could not take down %s in %s (%s)", share.id, share.channel.key, describe(refusal))
                except Exception as error:
                    logger.info("taking down %s will be tried again (%s)", share.id, describe(error))
                    left += 1
                    continue
                await self._shares.drop(share)
        return left

    async def _take_down(self, platform: Platform, share: Share) -> None:
        if share.id.startswith(TRANSCRIPT):
            await redact_transcript(self._context.store, platform, share)
        else:
            for handle in await self._handles(share):
                await platform.delete(_place(share), handle)

    async def _keep(self, command: Command, answer: Shareable, asked_at: float) -> Share | None:
        share = Share(
            id="share-" + token_hex(8),
            channel=command.channel,
            thread=command.thread,
            person_id=command.person.id,
            at=asked_at,
            card=replace(answer.card, buttons=(), file=None),
        )
        return share if await self._shares.offer(share, answer.quoted) else None

    async def _handles(self, share: Share) -> list[str]:
        if share.handle or not share.tried:
            return [share.handle] if share.handle else []
        return await self._context.platforms[share.channel.platform].find(_place(share), tag=share.id, since=share.at)

    async def _post(self, share: Share, credit: str, name: str) -> None:
        if share.card is None or not await self._shares.note_try(share):
            raise DeclinedError(_GONE)
        card = _credited(share.card, credit, name)
        try:
            handle = await self._context.platforms[share.channel.platform].post(_place(share), card, tag=share.id)
        except SendRefusedError as refusal:
            logger.warning("sharing in %s was refused (%s)", share.channel.key, describe(refusal))
            raise DeclinedError("I am not allowed to post here. OnRecord's log says why.") from None
        await self._shares.note_posted(share, handle)


def _credited(card: Card, credit: str, name: str) -> Card:
    return replace(card, sections=(Section(lines=((credit, Strong(name_of(name))),)), *card.sections))


def _place(share: Share) -> Destination:
    return Destination(channel=share.channel, thread=share.thread)
