"""The transcripts that the bot posts, which must stop quoting words that are erased."""

from adapters.store.state.shares import TRANSCRIPT, Share
from adapters.store.store import Store
from bot.features.meeting_cards import transcript_card
from core.chat.platform import Destination, Platform
from core.events import Message
from core.speech import Spoken

_MOST_LINES = 10  # of one post: a line's id ends in one digit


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
