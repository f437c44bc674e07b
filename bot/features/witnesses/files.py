"""`onrecord audit --read-with-model` and `--web`: what models add, as events to be judged with the rest."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from adapters.files.conversation import Conversation
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.features.witnesses.models import ADD_A_KEY, open_models
from bot.features.witnesses.unasked import Docket, check_on_web
from bot.features.witnesses.world import World
from core.errors import InputError
from core.events import Event, Message
from core.judge import Judge
from core.rules import Rules
from core.witnesses.spending import dollars

T = TypeVar("T")

# Few enough that each reading reopens little, and arrives while its message can still be judged again.
_EVENTS_AT_ONCE = 25


async def add_remarks(
    conversations: Sequence[Conversation],
    settings: Settings,
    rules: Rules,
    *,
    read: bool,
    web: bool,
    progress: Callable[[int, int], None],
) -> list[str]:
    """Put them before each conversation's events, and return what to tell the user. Only the meter is stored."""
    if web and settings.anthropic_api_key is None:
        raise InputError(f"--web cannot search. {ADD_A_KEY}")
    unread, not_checked = Counter[str](), Counter[str]()
    done, total = 0, sum(len(conversation.events) for conversation in conversations)
    waiting = iter(conversations)

    async def go_through(conversation: Conversation) -> None:
        nonlocal done
        # The audit itself judges again, and reports any fault then.
        judge = Judge(conversation.channel, rules=rules, on_failure=lambda *_: None)
        remarks: list[Event] = []

        async def consult(ask: Callable[[Judge], T]) -> T:
            return ask(judge)

        async def log(events: Sequence[Event]) -> None:
            remarks.extend(events)
            judge.advance(events)

        docket = Docket(consult=consult, log=log)
        for start in range(0, len(conversation.events), _EVENTS_AT_ONCE):
            chunk = conversation.events[start : start + _EVENTS_AT_ONCE]
            judge.advance(chunk)
            if web and (fresh := sum(isinstance(event, Message) for event in chunk)):
                not_checked.update(await check_on_web(docket, world, is_wanted=lambda _: True, newest=fresh))
            done += len(chunk)
            progress(done, total)
        conversation.events[:0] = remarks

    async def work() -> None:
        for conversation in waiting:
            await go_through(conversation)

    async with configured_store(settings) as store, open_models(settings, store.account, per_meeting=False) as models:
        world = World(models, store.web_cache)
        before = await store.account.spending()
        await asyncio.gather(*(work() for _ in range(settings.model_concurrency)))
        after = await store.account.spending()
    return [
        *(f"Not read by the model: {count:,}. {reason}" for reason, count in unread.most_common(3)),
        *(f"Not checked on the web: {count:,}. {reason}" for reason, count in not_checked.most_common(3)),
        f"Model calls: {after.calls - before.calls:,}, costing {dollars(after.total - before.total)}.",
    ]
