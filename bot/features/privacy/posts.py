"""The transcripts and minutes that the bot posts, which must stop quoting someone who is forgotten."""

import time
from functools import partial

from adapters.store.state.shares import TRANSCRIPT, Share
from adapters.store.store import Store
from bot.features.amending import standing_items
from bot.features.meeting_cards import transcript_card
from core.chat.items import sources_of
from core.chat.platform import Destination, Platform
from core.events import Channel, Message
from core.record.entries import ALL
from core.speech import Spoken

_MOST_LINES = 10  # of one post: a line's id ends in one digit


async def expect_minutes(store: Store, channel: Channel, start: float, *, tag: str, host_id: str) -> Share:
    """Note whom a meeting's minutes may quote, before they are posted with that tag."""
    quoted = await store.consult(
        channel, lambda judge: {turn.message.sender.id for turn in judge.record.turns(ALL, (start, 0))}
    )
    items = await store.consult(channel, partial(standing_items, since=start))
    quoted.update(source.sender_id for item in items for source in sources_of(item) if source.sender_id)
    findings = await store.findings(channel, since=start)
    quoted.update(item.sender_id for finding in findings for item in finding.evidence if item.sender_id)
    share = Share(id=tag, channel=channel, thread=None, person_id=host_id, at=time.time(), card=None)
    await store.shares.expect(share, quoted)
    return share


async def redact_transcript(store: Store, platform: Platform, share: Share) -> None:
    """Leave in a transcript's post only the lines that are still on record."""
    post = share.id.removeprefix(TRANSCRIPT)
    lines = [await store.message(share.channel, f"{post}.{place}") for place in range(_MOST_LINES)]
    kept = [_spoken(line) for line in lines if line and line.text]
    # Only Discord has calls that can be heard, and this is the form of its handles.
    to, handle = Destination(channel=share.channel, thread=share.thread), f"{share.thread or share.channel.id}/{post}"
    if kept:
        await platform.update(to, handle, transcript_card(kept), tag="")
    else:
        await platform.delete(to, handle)


def _spoken(line: Message) -> Spoken:
    return Spoken(speaker=line.sender, at=line.at, until=line.at, text=line.text, unsure=line.unsure)
