"""Whether to answer a contradiction, and whether in public: modes, repeats and the hourly cap."""

import logging
import time
from collections.abc import Sequence

from adapters.store.state.modes import Mode
from adapters.store.state.outbox import Delivery, State, is_fresh
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.roster import Roster
from core.events import Channel
from core.findings import Finding
from core.text.hashing import short_hash

logger = logging.getLogger(__name__)

_HOUR = 3600
# Editing a message back and forth gets its reply posted and withdrawn this often, and no more.
_MOST_SENDS = 3


def corrections_in(contradictions: Sequence[Finding]) -> set[str]:
    """Two findings make the same correction when kind, figure and evidence agree, whatever each one claimed."""
    return {
        short_hash(
            finding.kind,
            finding.actual,
            sorted({short_hash(item.message_id or item.url, item.sender_id) for item in finding.evidence})
            or finding.headline,
        )
        for finding in contradictions
    }


async def reply_mode(
    store: Store,
    roster: Roster,
    settings: Settings,
    channel: Channel,
    delivery: Delivery,
    contradictions: Sequence[Finding],
) -> Mode:
    """REPLY, PRIVATE, or SILENT for saying nothing."""
    claim, now = contradictions[0], time.time()
    mode = roster.mode_for(channel, claim.sender_id, bot=claim.sender_is_bot)
    if mode not in (Mode.REPLY, Mode.PRIVATE):
        return Mode.SILENT
    # This delivery's stored row may still count a try that has just been found not to have landed.
    stored = await store.outbox.sent_since(channel, now - _HOUR)
    sent = [delivery if other.subject == delivery.subject else other for other in stored]
    seen = {
        correction
        for other in sent
        if other.state in (State.SENDING, State.POSTED, State.WHISPERED) and other.only_for in (None, claim.sender_id)
        for correction in other.corrections.split()
    }
    if not any(is_fresh(each, now) for each in contradictions):
        reason = "the claim is too old"
    elif corrections_in(contradictions) <= seen:
        reason = "it would repeat a correction"
    elif delivery.sends >= _MOST_SENDS or sum(other.sends for other in sent) >= settings.replies_per_hour:
        reason = "the cap on replies is reached"
    else:
        return mode
    logger.info("not answering %s in %s: %s", claim.id, channel.key, reason)
    return Mode.SILENT
