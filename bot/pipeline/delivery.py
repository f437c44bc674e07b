"""Make what people see match the findings: post, update or withdraw, and leave one reply whatever goes wrong."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from adapters.store.state.formal_votes import CARD
from adapters.store.state.modes import Mode
from adapters.store.state.outbox import ANSWER_WITHIN, Delivery, State
from adapters.store.store import Store
from bot.config.logs import describe
from bot.config.settings import Settings
from bot.pipeline import counters
from bot.pipeline.pace import Pace
from bot.pipeline.replies import RETRACTION, announcement_card, reply_card
from bot.pipeline.reply_policy import corrections_in, reply_mode
from bot.pipeline.roster import Roster
from core.chat.cards import Card
from core.chat.platform import ChecksMessages, Destination, Platform, SendRefusedError
from core.events import Channel, Deletion, Message
from core.findings import Finding, Withdrawal
from core.text.hashing import short_hash

logger = logging.getLogger(__name__)

# The platform's clock may be behind ours.
_CLOCK_SLACK = 60
_STRAGGLER_POLL = 0.1  # seconds


class _OvertakenError(Exception):
    """This process stood still for so long that another took over the delivery."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplySender:
    store: Store
    roster: Roster

    settings: Settings
    platforms: Mapping[str, Platform]
    pace: Pace
    may_speak: Callable[[Channel], bool]
    awaits_stragglers: Callable[[Channel, float], Awaitable[bool]]
    awaits_model_until: Callable[[Channel, Sequence[Message]], float]
    judge: Callable[[Channel], Awaitable[object]]
    for_votes: "type[Attempt]"

    async def deliver(self, channel: Channel) -> float | None:
        """See to the delivery that is due, if one is, and return how long to wait for the next."""
        delivery = await self.store.outbox.next(channel) if self.may_speak(channel) else None
        if delivery is None or delivery.due_at is None:
            return None
        is_vote = delivery.subject.startswith(CARD)
        if (wait := delivery.due_at + self.pace.hold - time.time()) > 0:
            # A deadline may be days away, and what is due is looked for all the time.
            return None if is_vote and wait > self.pace.hold else wait
        if await self.awaits_stragglers(channel, delivery.due_at):
            return _STRAGGLER_POLL
        with suppress(_OvertakenError):
            attempt = self.for_votes if is_vote else Attempt
            await attempt(self, self.platforms[channel.platform], self.roster.named(channel), delivery).run()
        return 0


class Attempt:
    """One round of work on one delivery."""

    def __init__(self, sender: ReplySender, platform: Platform, channel: Channel, delivery: Delivery) -> None:
        self._sender = sender
        self._store = sender.store
        self._pace = sender.pace
        self._platform = platform
        self._channel = channel
        self._delivery = delivery
        self._sent_at = delivery.sent_at  # as it is stored

    @property
    def _to(self) -> Destination:
        return Destination(channel=self._channel, message_id=self._delivery.message_id, thread=self._delivery.thread)

    async def run(self) -> None:
        try:
            async with asyncio.timeout(self._pace.send_patience):
                await self._look_up()
                if not await self._reconcile():
                    return
        except _OvertakenError:
            raise
        except SendRefusedError as error:
            self._count("refused")
            logger.warning("a message in %s was refused (%s)", self._channel.key, describe(error))
            # A reply that is in sight can still be withdrawn later, though it could not be changed now.
            state = State.POSTED if self._delivery.handle else State.CLOSED
            done = replace(self._delivery, state=state, due_at=self._next_look())
        except Exception as error:
            self._count("failed")
            logger.warning("a message in %s will be tried again (%s)", self._channel.key, describe(error))
            failures = self._delivery.failures + 1
            done = replace(self._delivery, failures=failures, due_at=time.time() + self._pace.retry_after(failures))
        else:
            done = replace(self._delivery, failures=0, due_at=self._next_look())
        await self._save(done)

    async def _save(self, delivery: Delivery) -> None:
        if not await self._store.outbox.save(self._channel, delivery, sent_at=self._sent_at):
            raise _OvertakenError
        self._delivery, self._sent_at = delivery, delivery.sent_at

    def _count(self, outcome: str, claimed_at: float | None = None) -> None:
        counters.count_reply(self._channel.platform, outcome, claimed_at=claimed_at)

    async def _look_up(self) -> None:
        """If a post may or may not have gone through, find it: keep the first copy and delete the others."""
        delivery = self._delivery
        is_first_doubt = delivery.doubted_at is None
        if delivery.state is State.SENDING:
            delivery = self._delivery = replace(delivery, doubted_at=time.time())
        if delivery.doubted_at is None or delivery.tag is None:
            return
        # Every try for one message falls within ANSWER_WITHIN, so this reaches back to the first.
        since = (delivery.sent_at or 0) - ANSWER_WITHIN - _CLOCK_SLACK
        found = await self._platform.find(self._to, tag=delivery.tag, since=since)
        handles = list(dict.fromkeys([*found, *filter(None, [delivery.handle])]))
        for double in handles[1:]:
            logger.info("deleting a double of %s in %s", delivery.tag, self._channel.key)
            await self._platform.delete(self._to, double)
        if handles:
            # Of several tries, we cannot tell which one landed, nor so what it says.
            shown = delivery.shown if handles[0] == delivery.handle or is_first_doubt else None
            self._delivery = replace(delivery, state=State.POSTED, handle=handles[0], shown=shown)
        elif delivery.state is State.SENDING:
            self._delivery = replace(delivery, state=State.UNSENT, sends=delivery.sends - 1, corrections="")

    async def _reconcile(self) -> bool:
        """Post, update or withdraw the reply. Returns False if this process may no longer post there."""
        if self._delivery.message_id is None:
            await self._announce()
            return True
        findings = await self._current_findings(self._delivery.message_id)
        if not self._sender.may_speak(self._channel):
            return False
        contradictions = [finding for finding in findings if finding.is_contradiction]
        handle = self._delivery.handle
        if contradictions and handle and self._would_say_more_than_it_may(contradictions):
            await self._withdraw()
            await self._speak(contradictions)
        elif contradictions and handle:
            await self._update(handle, reply_card(contradictions))
            self._delivery = replace(self._delivery, corrections=_listed(contradictions))
        elif contradictions:
            await self._speak(contradictions)
        elif handle and any(finding.withdrawal is Withdrawal.NOT_RIGHT and finding.claim for finding in findings):
            # Those who saw the accusation should see it taken back. And Slack hides a thread that has no replies,
            # together with the private answer to the press.
            await self._update(handle, RETRACTION)
        else:
            await self._withdraw()
        return True

    async def _current_findings(self, message_id: str) -> list[Finding]:
        """The findings on a message, once all that a reply would newly quote is known to exist."""
        checked: set[str] = set()
        while True:
            await self._sender.judge(self._channel)
            findings = await self._store.findings_on(self._channel, message_id)
            unchecked = self._to_be_quoted([finding for finding in findings if finding.is_contradiction]) - checked
            if not unchecked or not await self._record_deletions(unchecked, message_id):
                return findings
            checked |= unchecked

    def _to_be_quoted(self, contradictions: list[Finding]) -> set[str]:
        if not contradictions or self._delivery.state not in (State.UNSENT, State.POSTED):
            return set()
        claim = contradictions[0]
        mode = self._sender.roster.mode_for(self._channel, claim.sender_id, bot=claim.sender_is_bot)
        if mode not in (Mode.REPLY, Mode.PRIVATE) or short_hash(reply_card(contradictions)) == self._delivery.shown:
            return set()
        return {item.message_id for finding in contradictions for item in finding.evidence if item.message_id}

    async def _record_deletions(self, message_ids: set[str], claim_id: str) -> bool:
        """Ask the platform about these messages, and return whether any is gone."""
        if not isinstance(self._platform, ChecksMessages):
            return False
        stored = [await self._store.message(self._channel, each) for each in sorted({*message_ids, claim_id})]
        deleted = await self._platform.deleted_among(
            self._channel, [each for each in stored if each and not each.terms]
        )
        # The claim has only just been heard. If it cannot be found either, history is being withheld.
        if not deleted or claim_id in deleted:
            return False
        # When they went is unknown. Dated now, a deletion can withdraw a finding but never cause one.
        await self._store.record(self._channel, [Deletion(at=time.time(), message_id=each) for each in sorted(deleted)])
        return True

    def _would_say_more_than_it_may(self, contradictions: list[Finding]) -> bool:
        """A reply from before the channel or the author chose a quieter mode must not carry a new correction."""
        claim = contradictions[0]
        mode = self._sender.roster.mode_for(self._channel, claim.sender_id, bot=claim.sender_is_bot)
        return mode is not Mode.REPLY and short_hash(reply_card(contradictions)) != self._delivery.shown

    async def _announce(self) -> None:
        roster = self._sender.roster
        if self._delivery.state is State.UNSENT and roster.is_recording(self._channel):
            card = announcement_card(roster.mode(self._channel), reader=self._sender.settings.reader)
            await self._post(card, "hello-" + short_hash(self._channel.key))

    async def _speak(self, contradictions: list[Finding]) -> None:
        if self._delivery.state is not State.UNSENT:
            return
        mode = await reply_mode(
            self._store, self._sender.roster, self._sender.settings, self._channel, self._delivery, contradictions
        )
        if mode is Mode.SILENT:
            return
        claim, card = contradictions[0], reply_card(contradictions)
        self._delivery = replace(self._delivery, corrections=_listed(contradictions))
        if mode is Mode.REPLY:
            await self._post(card, self._delivery.tag or claim.id)
        else:
            # A whisper cannot be looked up, so it counts as sent before it is: never twice, at worst not at all.
            await self._commit_to_sending(replace(self._delivery, state=State.WHISPERED, only_for=claim.sender_id))
            await self._platform.whisper(self._to, claim.sender_id, card)
        self._count("posted" if mode is Mode.REPLY else "whispered", claim.at if self._delivery.sends == 1 else None)
        logger.info("answered %s in %s (%s)", claim.id, self._channel.key, mode)

    async def _post(self, card: Card, tag: str) -> None:
        await self._commit_to_sending(replace(self._delivery, state=State.SENDING, tag=tag, shown=short_hash(card)))
        handle = await self._platform.post(self._to, card, tag=tag)
        self._delivery = replace(self._delivery, state=State.POSTED, handle=handle)

    async def _commit_to_sending(self, delivery: Delivery) -> None:
        await self._save(replace(delivery, sends=delivery.sends + 1, sent_at=time.time()))

    async def _update(self, handle: str, card: Card) -> None:
        if short_hash(card) != self._delivery.shown:
            # If this goes unanswered, the reply may say either thing.
            await self._save(replace(self._delivery, shown=None))
            await self._platform.update(self._to, handle, card, tag=self._delivery.tag or "")
            self._delivery = replace(self._delivery, shown=short_hash(card))
            self._count("updated")

    async def _withdraw(self) -> None:
        delivery = self._delivery
        if delivery.handle:
            await self._platform.delete(self._to, delivery.handle)
            # The tag is kept only while a post that carries it may still land.
            tag = delivery.tag if self._next_look() else None
            self._delivery = replace(delivery, state=State.UNSENT, handle=None, shown=None, tag=tag)
            self._count("withdrawn")
            logger.info("withdrew %s in %s", delivery.tag, self._channel.key)
        elif delivery.state is State.WHISPERED:
            await self._platform.unwhisper(self._to)
            self._delivery = replace(delivery, state=State.CLOSED)
            self._count("withdrawn")

    def _next_look(self) -> float | None:
        doubted_at, now = self._delivery.doubted_at, time.time()
        looks = () if doubted_at is None else (doubted_at + delay for delay in self._pace.second_looks)
        return next((at for at in looks if at > now), None)


def _listed(contradictions: list[Finding]) -> str:
    return " ".join(sorted(corrections_in(contradictions)))
