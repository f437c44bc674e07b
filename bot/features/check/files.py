"""`onrecord audit --read-with-model` and `--web`: what models add, as events to be judged with the rest."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from adapters.files.conversation import Conversation
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.features.check.automatic import check_on_web
from bot.features.check.world import WorldChecker
from bot.features.model_reader import STRETCH, ModelReader
from bot.features.models import ADD_A_KEY, open_models
from bot.features.record_access import RecordAccess
from core.errors import InputError
from core.events import Edit, Event, Message
from core.judge import Judge
from core.rules import Rules
from core.witnesses.spending import dollars


async def add_model_events(
    conversations: Sequence[Conversation],
    settings: Settings,
    rules: Rules,
    *,
    read: bool,
    web: bool,
    progress: Callable[[int, int], None],
) -> tuple[list[str], str]:
    """Prepend them to each conversation. Returns what was not checked, and the cost. Only the cost is stored."""
    if web and settings.anthropic_api_key is None:
        raise InputError(f"--web cannot search. {ADD_A_KEY}")
    not_checked = Counter[str]()
    done, total = 0, sum(len(conversation.events) for conversation in conversations)
    waiting = iter(conversations)

    async def go_through(conversation: Conversation) -> None:
        nonlocal done
        # The audit itself judges again, and reports any fault then.
        judge = Judge(conversation.channel, rules=rules, on_failure=lambda *_: None)
        added: list[Event] = []
        access = RecordAccess.in_memory(judge, added)
        for chunk in _chunks(conversation.events):
            judge.advance(chunk)
            fresh = [event.id for event in chunk if isinstance(event, Message)]
            if reader:
                edited = (event.message_id for event in chunk if isinstance(event, Edit))
                await reader.read_among(access, [*fresh, *edited])
            if web and fresh:
                not_checked.update(await check_on_web(access, world, is_wanted=lambda _: True, newest=len(fresh)))
            done += len(chunk)
            progress(done, total)
        conversation.events[:0] = added

    async def work() -> None:
        for conversation in waiting:
            await go_through(conversation)

    async with configured_store(settings) as store, open_models(settings, store.account, per_meeting=False) as models:
        world, reader = WorldChecker(models, store.web_cache), ModelReader(models.reader()) if read else None
        before = await store.account.spending()
        await asyncio.gather(*(work() for _ in range(settings.model_concurrency)))
        after = await store.account.spending()
    undone = [f"Not checked on the web: {count:,}. {reason}" for reason, count in not_checked.most_common(3)]
    cost = f"Model calls: {after.calls - before.calls:,}, costing {dollars(after.total - before.total)}."
    return [*(reader.notes() if reader else ()), *undone], cost


def _chunks(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """Each has as many messages as one call reads."""
    starts = [at for at, event in enumerate(events) if isinstance(event, Message)][STRETCH::STRETCH]
    return (events[start:end] for start, end in zip([0, *starts], [*starts, len(events)], strict=True))
