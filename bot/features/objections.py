"""The "Not right" button, and the "Strike" buttons that discard a misread ballot or decision."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence

from adapters.store.store import Store
from core.chat.cards import Button, Card, Line, Section, Strong
from core.chat.lines import cited, name_of, shortened
from core.chat.platform import Platform
from core.chat.requests import Press
from core.events import Channel, Event, Objection, Strike
from core.findings import Evidence, Finding, Withdrawal
from core.text.hashing import short_hash

logger = logging.getLogger(__name__)

STRIKE = "strike"

_MOST_BUTTONS = 20
_GONE = Card.saying("That correction no longer stands.")
_NOT_YOURS = Card.saying("Only the claim's author or a moderator can do that.")


class Objections:
    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        apply: Callable[[Channel, Sequence[Event]], Awaitable[None]],
    ) -> None:
        self._store = store
        self._platforms = platforms
        self._apply = apply

    async def not_right(self, press: Press) -> Card:
        """Withdraw all that the reply holds, since it is the reply that was called wrong."""
        pressed = await self._store.finding(press.channel, press.value)
        if pressed is None:
            return _GONE
        if not await self._may(press, pressed):
            return _NOT_YOURS
        findings = await self._store.findings_on(press.channel, pressed.message_id)
        standing = [finding for finding in findings if finding.is_contradiction]
        objections = [
            Objection(at=time.time(), message_id=finding.message_id, finding_id=finding.id, person=press.person)
            for finding in standing
        ]
        await self._apply(press.channel, objections)
        for finding in standing:
            logger.info('%s in %s was marked "Not right"', finding.id, press.channel.key)
        objected = standing or [finding for finding in findings if finding.withdrawal is Withdrawal.NOT_RIGHT]
        return _withdrawn_card(objected) if objected else _GONE

    async def strike(self, press: Press) -> Card:
        finding = await self._store.finding(press.channel, press.value.partition(":")[0])
        if finding is None or finding.withdrawal is not Withdrawal.NOT_RIGHT:
            return _GONE
        if not await self._may(press, finding):
            return _NOT_YOURS
        misread = _readings(finding).get(press.value)
        if not (misread and misread.message_id and misread.sender_id):
            return Card.saying("That is no longer on record.")
        said = await self._store.message(press.channel, misread.message_id)
        root = said and await self._store.message(press.channel, said.thread or said.reply_to or said.id)
        if root and root.terms:
            return Card.saying("In a formal vote only the voter can change a ballot, and the result stands.")
        strike = Strike(at=time.time(), message_id=misread.message_id, author_id=misread.sender_id, person=press.person)
        await self._apply(press.channel, [strike])
        return Card.saying(
            Strong("Struck."), f" I no longer count this as {_whose(misread)}: {misread.shown(misread.quote)}"
        )

    async def _may(self, press: Press, finding: Finding) -> bool:
        if press.person.id == finding.sender_id:
            return True
        return await self._platforms[press.channel.platform].is_moderator(press.channel, press.person.id)


def _readings(finding: Finding) -> dict[str, Evidence]:
    """The ballots and decisions behind a finding, by the value of the button that strikes each."""
    return {
        f"{finding.id}:{short_hash(item.message_id, item.sender_id)}": item
        for item in finding.evidence
        if item.role in ("ballot", "decision") and item.message_id and item.sender_id
    }


def _whose(reading: Evidence) -> str:
    return f"{shortened(reading.sender, 40)}'s {reading.role}"


def _withdrawn_card(findings: Sequence[Finding]) -> Card:
    buttons = {
        (item.message_id, item.sender_id): Button(label=f"Strike {_whose(item)}", action=STRIKE, value=value)
        for finding in findings
        for value, item in _readings(finding).items()
    }
    lines: list[Line] = [(Strong("Withdrawn."), " The case is kept for whoever runs OnRecord here.")]
    if buttons:
        lines.append((Strong("Did I misread one of these?"), " Strike it, and it will mislead nobody else."))
        read = {(item.message_id, item.sender_id): item for each in findings for item in _readings(each).values()}
        for item in list(read.values())[-_MOST_BUTTONS:]:
            lines.append(("• ", *cited(item), f", read as {name_of(item.choice)}" if item.choice else ""))
    return Card(sections=(Section(lines=tuple(lines)),), buttons=tuple(buttons.values())[-_MOST_BUTTONS:])
