"""One channel's record, for features that work the same on the store and in memory."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from core.events import Channel, Event, Person
from core.judge import Judge

if TYPE_CHECKING:
    from adapters.store.store import Store

T = TypeVar("T")


class Consult(Protocol):
    async def __call__(self, ask: Callable[[Judge], T]) -> T: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordAccess:
    consult: Consult
    log: Callable[[Sequence[Event]], Awaitable[object]]
    may_send: Callable[[Person], bool] = lambda _: True  # whose words a model may see

    @classmethod
    def in_memory(cls, judge: Judge, logged: list[Event] | None = None) -> Self:
        async def consult(ask: Callable[[Judge], T]) -> T:
            return ask(judge)

        async def log(events: Sequence[Event]) -> None:
            judge.advance(events)
            if logged is not None:
                logged.extend(events)

        return cls(consult=consult, log=log)

    @classmethod
    async def in_store(cls, store: "Store", channel: Channel) -> Self:
        opted_out = await store.preferences.opted_out(channel)
        return cls(
            consult=partial(store.consult, channel),
            log=partial(store.record, channel),
            may_send=lambda person: person.id not in opted_out,
        )
