"""Sum up a channel's recent past without holding up the bot."""

import time

from bot.surfaces.chat.answer import Context
from core.chat.cards import Code
from core.events import Channel
from core.record.summarise import summarise
from core.summary import Summary
from core.text.periods import DAY

RECENT_DAYS = 30
SEE_REPORT = ": see ", Code(f"/audit report {RECENT_DAYS}d")


async def recent_summary(context: Context, channel: Channel, *, since: float | None = None) -> Summary:
    start = time.time() - RECENT_DAYS * DAY if since is None else since
    return await context.store.consult(channel, lambda judge: summarise(judge.record, since=start))
