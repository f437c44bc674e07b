"""What stands in a channel's record, newest first."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from adapters.store.store import Store
from core.chat.items import sources_of
from core.events import END_OF_TIME, NO_TIME, Channel
from core.record.decisions import list_decisions
from core.record.record import Record
from core.record.tasks import list_actions
from core.record.votes import list_votes
from core.summary import ActionSummary, DecisionSummary, VoteSummary
from core.text.words import stems

T = TypeVar("T")
Lister: TypeAlias = Callable[[Record, float, float], Sequence[T]]


async def newest_first(store: Store, channel: Channel, lister: Lister[T], since: float = NO_TIME) -> list[T]:
    return await store.consult(channel, lambda judge: list(lister(judge.record, since, END_OF_TIME))[::-1])


async def votes_in(store: Store, channel: Channel, *, about: str = "", since: float = NO_TIME) -> list[VoteSummary]:
    held = await newest_first(store, channel, list_votes, since)
    return [vote for vote in held if _has_words(about, vote.call.quote, *(row.option for row in vote.options))]


async def decisions_in(store: Store, channel: Channel, *, about: str = "") -> list[DecisionSummary]:
    held = await newest_first(store, channel, list_decisions)
    return [it for it in held if _has_words(about, it.subject, it.text, *(each.quote for each in sources_of(it)))]


async def actions_in(
    store: Store, channel: Channel, status: str, *, owner_id: str | None = None, about: str = "", since: float = NO_TIME
) -> list[ActionSummary]:
    """The status is "open", "done" or "all"."""
    return [
        task
        for task in await newest_first(store, channel, list_actions, since)
        if status in (task.status, "all") and owner_id in (None, task.owner_id)
        if _has_words(about, task.owner or "", task.text)
    ]


def _has_words(wanted: str, *texts: str) -> bool:
    return not wanted or stems(wanted) <= stems(" ".join(texts))
