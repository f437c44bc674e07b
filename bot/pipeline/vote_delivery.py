"""A formal vote's deliveries: its card, which also closes it when that is due; its reminder; and its result."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace

from adapters.store.state.formal_votes import CARD, REMINDER, RESULT, Called
from adapters.store.state.outbox import State
from bot.config.logs import describe
from bot.features.votes.cards import ERASED, reminder_card, result_card, vote_card
from bot.features.votes.holding import close_if_due, expiry_of, load_vote
from bot.features.votes.requesting import with_approvers
from bot.pipeline.delivery import Attempt
from core.chat.cards import Card
from core.chat.platform import Destination, HoldsVotes, SendRefusedError
from core.errors import InputError
from core.events import Message, RequestStep, VoteCall
from core.judge import Judge
from core.judging.formal import formal_in

logger = logging.getLogger(__name__)


class VoteAttempt(Attempt):
    """The `thread` of these deliveries is the card's id, by which a ballot in words makes them due."""

    _wake_at: float | None = None

    @property
    def _to(self) -> Destination:
        return Destination(channel=self._channel)

    @property
    def _vote_id(self) -> str:
        return self._delivery.subject.rpartition("-")[2]

    async def _reconcile(self) -> bool:
        subject, called = self._delivery.subject, await self._store.votes.called(self._channel, self._vote_id)
        if subject.startswith(REMINDER):
            await self._remind(called)
        elif subject.startswith(RESULT):
            found = await load_vote(self._store, self._channel, called.card_id)
            findings = await self._store.findings_on(self._channel, subject)
            await self._show(result_card(found.vote, findings[0].id if findings else None) if found else ERASED)
        elif self._delivery.thread or await self._open(called.call):
            vote = await close_if_due(self._store, self._channel, self._delivery.thread or "", waits_for=self._waits)
            if vote and not vote.closing:
                self._wake_at = self._wake_at or vote.terms.deadline
            elif vote and vote.terms.request and expiry_of(vote) > time.time():
                self._wake_at = expiry_of(vote)
            await self._show(vote_card(vote, called.steps) if vote else ERASED)
        return True

    def _waits(self, unread: Sequence[Message]) -> bool:
        """A reading makes the card due, so only the end of the wait needs a look of its own."""
        until = self._sender.awaits_model_until(self._channel, unread)
        self._wake_at = until if until > time.time() else None
        return self._wake_at is not None

    def _next_look(self) -> float | None:
        return min(filter(None, (super()._next_look(), self._wake_at)), default=None)

    async def _show(self, card: Card) -> None:
        if self._delivery.handle:
            await self._update(self._delivery.handle, card)
        elif self._delivery.state is State.UNSENT:
            await self._post(card, self._delivery.subject)

    async def _open(self, call: VoteCall | None) -> bool:
        """Post the card, and log it as a message under the id that the platform gave it."""
        platform = self._platform
        if call is None or self._delivery.state is State.CLOSED:
            return False
        if time.time() >= call.terms.deadline and not self._delivery.handle:
            return False
        try:
            if not isinstance(platform, HoldsVotes):
                raise InputError("that channel has no buttons: use one on Slack, on Discord or in the room")
            if call.terms.request:
                call = await with_approvers(platform, self._channel, call)
            message = Message(id=CARD, at=call.at, sender=call.person, text=call.text, poll=call.poll, mentions=())
            judge = Judge(self._channel)
            judge.advance([message])
            vote = formal_in(judge.record, CARD)
            await self._show(vote_card(vote, {}) if vote else ERASED)
        except (InputError, SendRefusedError) as error:
            why = str(error) if isinstance(error, InputError) else f"the card was refused ({describe(error)})"
            failed = RequestStep(at=time.time(), message_id=call.message_id, action="failed", text=why)
            await self._store.votes.add(self._channel, call.message_id, [failed])
            self._delivery = replace(self._delivery, state=State.CLOSED)
            return False
        card_id, at, url = platform.posted_as(self._channel, self._delivery.handle or "")
        await self._store.record(self._channel, [replace(message, id=card_id, at=at, url=url)])
        await self._save(replace(self._delivery, thread=card_id))
        return True

    async def _remind(self, called: Called) -> None:
        found, channel = await load_vote(self._store, self._channel, called.card_id), self._channel
        if not found or found.vote.closing or time.time() >= found.vote.terms.deadline:
            return
        if self._delivery.state is State.UNSENT:
            # A direct message cannot be looked up, so it counts as sent before it is: never twice, at worst not at all.
            await self._commit_to_sending(replace(self._delivery, state=State.WHISPERED))
            card = reminder_card(found.vote, channel.label)
            for voter in found.vote.awaited:
                try:
                    if self._sender.roster.records(channel, voter) and await self._platform.can_read(channel, voter.id):
                        await self._platform.send_direct(channel.workspace, voter.id, card)
                except SendRefusedError as error:
                    logger.info("%s was not reminded of a vote (%s)", voter.id, describe(error))
