"""Asks Slack whether messages on record still exist."""

from collections import defaultdict
from collections.abc import Sequence

from adapters.slack.api import PAGE_SIZE, Api, RefusedError
from adapters.slack.translation.fields import Record, is_ts, parts, string
from core.events import Message

_MARGIN = 1e-5  # seconds; both ends of a range are exclusive


async def deleted_among(api: Api, channel_id: str, messages: Sequence[Message]) -> set[str]:
    by_thread: defaultdict[str | None, set[str]] = defaultdict(set)
    for message in messages:
        # What was transcribed or imported into this channel was never a message in it.
        if is_ts(message.id) and not message.meeting and f"/archives/{channel_id}/" in (message.url or ""):
            by_thread[message.thread].add(message.id)
    deleted: set[str] = set()
    for thread, ids in by_thread.items():
        try:
            deleted |= await _missing(api, channel_id, thread, ids)
        except RefusedError as refusal:
            # A free workspace gives this answer for a thread that it hides, too, so the root is looked for.
            if thread and refusal.code == "thread_not_found" and await _missing(api, channel_id, None, {thread}):
                deleted |= ids
    return deleted


async def _missing(api: Api, channel_id: str, thread: str | None, ids: set[str]) -> set[str]:
    """A page starts at the first message still wanted, so each settles at least that one."""
    wanted, missing = sorted(ids, key=float, reverse=thread is None), set()
    while wanted:
        page = await _page(api, channel_id, thread, *sorted([float(wanted[0]), float(wanted[-1])]))
        subtypes = {string(record, "ts"): record.get("subtype") for record in parts(page, "messages")}
        missing |= {ts for ts in wanted if subtypes.get(ts) == "tombstone"}
        if wanted[0] not in subtypes and "messages" in page and not page.get("is_limited"):
            missing.add(wanted[0])
        wanted = [ts for ts in wanted[1:] if ts not in subtypes]
    return missing


async def _page(api: Api, channel_id: str, thread: str | None, first: float, last: float) -> Record:
    """A thread comes oldest first, and a channel newest first."""
    span = {"oldest": f"{first - _MARGIN:.6f}", "latest": f"{last + _MARGIN:.6f}"}
    method = "conversations.replies" if thread else "conversations.history"
    return await api.call(method, channel=channel_id, ts=thread, limit=PAGE_SIZE, **span)
