"""One of the API's channels, as one caller takes part in it."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fastapi import HTTPException

from adapters.files.records import tool_run
from adapters.reports.json_report import SCHEMA
from adapters.store.state.modes import Mode
from adapters.store.state.outbox import ANSWER_WITHIN
from bot.features.api import finding_form
from bot.features.work.repositories import repository_of
from bot.pipeline.replies import reply_card
from bot.surfaces.http.api.bodies import NewMessage
from bot.surfaces.http.api.callers import Caller
from core.chat.plain import plain_text
from core.events import Deletion, Event, Message
from core.findings import Finding, Status
from core.report import has_date
from core.work.errands import errands

# How far the sender's clock may be ahead of ours, in seconds.
_CLOCK_SLACK = 60
# Between looks at a message that is waited for, in seconds. Another process may be checking it.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 1.0


class ApiConversation:
    def __init__(self, caller: Caller, name: str) -> None:
        self.channel = caller.channel_to_post_in(name)
        self._caller = caller
        self._service = caller.service
        self._store = caller.service.store

    async def post(self, bodies: Sequence[NewMessage], *, wait: float) -> list[dict[str, Any]]:
        """All of them are recorded or, if one is refused, none."""
        now = time.time()
        posted: dict[str, Message] = {}
        for body in bodies:
            message = self._message(body, now)
            if message.id in posted:
                raise HTTPException(422, f"the id {message.id!r} is given twice")
            if body.id:
                await self._first_wording(message)
            if body.thread and (parent := posted.get(body.thread) or await self._stored(body.thread)):
                message = replace(message, thread=parent.thread or parent.id)
            posted[message.id] = message
        await self.record(list(posted.values()))
        # Looked up again: its sender may go unrecorded, or another caller may have just taken the id.
        stored = [await self._first_wording(message) for message in posted.values()]
        recorded = [message for message in stored if message]
        outcomes = dict(zip((each.id for each in recorded), await self.outcomes(recorded, wait=wait), strict=True))
        return [outcomes.get(message.id) or self._outcome(message, [], recorded=False) for message in posted.values()]

    async def record(self, events: Sequence[Event]) -> None:
        """Return once they are committed and judged."""
        if not self._service.roster.is_readable(self.channel):
            await self._service.discovered(self.channel, switch_on=True)
        if not self._service.is_recording(self.channel):
            raise HTTPException(409, f"the channel {self.channel.id!r} is in the mode off, so nothing is recorded")
        await self._service.record(self.channel, events)
        await self._store.advance(self.channel)

    async def message(self, message_id: str) -> Message:
        message = await self._stored(message_id)
        if message is None:
            raise HTTPException(404, f"there is no message {message_id!r} in {self.channel.id!r}")
        return message

    async def standing_message(self, message_id: str) -> Message:
        message = await self.message(message_id)
        if await self._store.has(self.channel, Deletion(at=message.at, message_id=message_id)):
            raise HTTPException(404, f"the message {message_id!r} was deleted")
        return message

    def must_own(self, message: Message) -> None:
        if self._caller.grant and message.sender.id != self._caller.sender(None).id:
            raise HTTPException(403, "this token may change only its own messages")

    async def outcomes(self, messages: Sequence[Message], *, wait: float) -> list[dict[str, Any]]:
        """As soon as all are settled, or after `wait` seconds."""
        deadline, pause = time.monotonic() + wait, _FIRST_PAUSE
        while True:
            # In this order: once a claim is taken up, it has a finding.
            awaited = await self._awaiting_work_checks(messages)
            outcomes = [
                self._outcome(each, await self._store.findings_on(self.channel, each.id), awaits=each.id in awaited)
                for each in messages
            ]
            if all(outcome["settled"] for outcome in outcomes) or (left := deadline - time.monotonic()) <= 0:
                return outcomes
            await asyncio.sleep(min(pause, left))
            pause = min(2 * pause, _LONGEST_PAUSE)
            if await self._caller.is_revoked():
                raise HTTPException(401, "that token was revoked", {"WWW-Authenticate": "Bearer"})

    async def _awaiting_work_checks(self, messages: Sequence[Message]) -> set[str]:
        """A claim of work has no finding, not even a pending one, until its repository has been fetched."""
        repository = repository_of(self._service.settings, self.channel)
        if repository is None:
            return set()
        ids = {message.id for message in messages if self._service.roster.records(self.channel, message.sender)}
        since = time.time() - ANSWER_WITHIN

        def is_wanted(message: Message) -> bool:
            return message.id in ids and (message.edited_at or message.at) >= since

        due = await self._store.consult(self.channel, lambda judge: errands(judge, repository, is_wanted))
        return {errand.message.id for errand in due}

    def _outcome(
        self, message: Message, findings: list[Finding], *, recorded: bool = True, awaits: bool = False
    ) -> dict[str, Any]:
        contradictions = [finding for finding in findings if finding.is_contradiction]
        mode = self._service.roster.mode_for(self.channel, message.sender.id, bot=message.sender.bot)
        is_own = self._caller.grant is None or self._caller.sender(None).id == message.sender.id
        is_answered = contradictions and (mode is Mode.REPLY or (mode is Mode.PRIVATE and is_own))
        return {
            "schema": SCHEMA,
            "id": message.id,
            "channel": self.channel.label,
            "recorded": recorded,
            "settled": not awaits and all(finding.status is not Status.PENDING for finding in findings),
            "findings": list(map(finding_form, findings)),
            "reply": plain_text(reply_card(contradictions), links=True) if is_answered else None,
        }

    def _message(self, body: NewMessage, now: float) -> Message:
        at = body.timestamp.timestamp() if body.timestamp else now
        if body.timestamp and self._caller.grant:
            raise HTTPException(403, "timestamp: an agent's message is dated when it arrives")
        if at > now + _CLOCK_SLACK or not has_date(at):
            raise HTTPException(422, "timestamp: it is in the future, or before 1974")
        if body.id and body.id in (body.thread, body.reply_to):
            raise HTTPException(422, f"the message {body.id!r} cannot answer itself")
        return Message(
            id=body.id or secrets.token_hex(8),
            at=min(at, now),
            sender=self._caller.sender(body.sender, bot=body.bot),
            text=body.content or "",
            tool=tool_run(body.tool.model_dump()) if body.tool else None,
            thread=body.thread,
            reply_to=body.reply_to,
        )

    async def _stored(self, message_id: str) -> Message | None:
        return await self._store.message(self.channel, message_id)

    async def _first_wording(self, message: Message) -> Message | None:
        """What is on record under its id, which must be this very message. One that was erased has no text."""
        stored = await self._stored(message.id)
        if stored and (
            stored.sender.id != message.sender.id
            or (stored.text, stored.tool) not in (("", None), (message.text, message.tool))
        ):
            raise HTTPException(409, f"the id {message.id!r} belongs to another message in {self.channel.id!r}")
        return stored
