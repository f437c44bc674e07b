"""Take a command to its handler, and see that the answer reaches only those who may have it."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from bot.features.objections import STRIKE, Objections
from bot.features.votes.holding import VoteButtons
from bot.pipeline.replies import NOT_RIGHT
from bot.pipeline.service import Service
from bot.surfaces.chat import items
from bot.surfaces.chat.catalogue import ASK, LISTED, PUT_ON_RECORD, TALLY, ChatCommand
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.digest import send_due_digests
from bot.surfaces.chat.items import AMEND
from bot.surfaces.chat.me import FORGET, Forgetting
from bot.surfaces.chat.sharing import SHARE, Sharing
from core.chat.cards import Card, Code
from core.chat.lines import in_quotes, name_of
from core.chat.requests import Command, Press, is_question

logger = logging.getLogger(__name__)

_ENTRIES = {entry.name: entry for entry in (*LISTED, TALLY, PUT_ON_RECORD)}
# What people may try in place of a command's own name.
_ELSEWHERE = {
    "forget": "me forget",
    "off": "me off",
    "optout": "me off",
    "summary": "report",
    "attendance": "presence",
    "tasks": "actions",
    "todo": "actions",
}


class CommandRouter:
    def __init__(self, service: Service) -> None:
        self._context = context = ChatContext(service)
        objections = Objections(service.store, service.platforms, service.apply)
        self._sharing = Sharing(context)
        self._forgetting = Forgetting(context, self._sharing)
        self.specs = tuple(entry.spec for entry in LISTED)
        self._buttons: dict[str, Callable[[Press], Awaitable[Card | None]]] = {
            AMEND: partial(items.press, context),
            PUT_ON_RECORD.name: partial(items.record, context),
            SHARE: self._sharing.press,
            FORGET: self._forgetting.press,
            NOT_RIGHT: objections.not_right,
            STRIKE: objections.strike,
            **service.speech.actions,
            **VoteButtons(service.store, service.platforms, service.roster.records).actions,
        }

    async def answer(self, request: Command | Press) -> Card | None:
        try:
            if isinstance(request, Command):
                return await self._run(request)
            if action := self._buttons.get(request.action):
                return await action(request)
            return Card.saying("That button no longer works.")
        except DeclinedError as declined:
            return declined.card
        except Exception:
            logger.exception("a request failed in %s", request.channel.key)
            return Card.saying("That did not work. Please try again; the cause is in OnRecord's log.")

    async def _run(self, command: Command) -> Card | None:
        if command.name.lower() not in _ENTRIES and is_question(said := f"{command.name} {command.argument}"):
            command = replace(command, name=ASK.name, argument=said)
        asked_at, entry = time.time(), _entry_for(command.name)
        channel = command.channel if command.channel.name else self._context.roster.named(command.channel)
        command = replace(command, channel=channel, argument=command.argument.strip())
        if command.public and entry.personal:
            raise _not_in_public(entry)
        if entry.reads_record:
            await self._context.require_access(command)
            if command.public and not self._context.may_be_public(channel, ()):
                raise _not_in_public(entry)
        answer = await entry.run(self._context, command)
        if not isinstance(answer, Shareable):
            return answer
        if not command.public:
            return await self._in_private(command, answer, asked_at)
        if not self._context.may_be_public(channel, answer.findings):
            raise _not_in_public(entry)
        await self._sharing.publish(command, answer, asked_at=asked_at)
        return None

    async def _in_private(self, command: Command, answer: Shareable, asked_at: float) -> Card:
        if then := answer.then:

            async def sequel() -> Card:
                return await self._in_private(command, await then(), asked_at)

            return replace(answer.card, sequel=sequel)
        if not self._context.may_be_public(command.channel, answer.findings):
            return answer.card
        return await self._sharing.offer(command, answer, asked_at=asked_at)

    async def do_rounds(self, now: float) -> None:
        """Periodic work: send digests, take down recalled posts, and finish erasures."""
        await send_due_digests(self._context, now)
        await self._sharing.tidy(now)
        await self._forgetting.resume(now)


def _entry_for(typed: str) -> ChatCommand:
    name = typed.lower() or "help"
    if name in _ENTRIES:
        return _ENTRIES[name]
    near = get_close_matches(name[:40], [*_ENTRIES, *_ELSEWHERE], n=1)
    meant = "votes" if near == [TALLY.name] else _ELSEWHERE.get(near[0], near[0]) if near else None
    advice = ("Did you mean ", Code(f"/audit {meant}"), "?") if meant else ("See ", Code("/audit help"), ".")
    raise DeclinedError(f"I have no command {in_quotes(name_of(typed))}. ", *advice)


def _not_in_public(entry: ChatCommand) -> DeclinedError:
    name = "votes" if entry is TALLY else entry.name
    other = (', or "Check this" on the message',) if name == "check" else ()
    return DeclinedError(
        "That answer is private, and here everyone would see it. Use ", Code(f"/audit {name}"), *other, "."
    )
