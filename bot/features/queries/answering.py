"""Questions and action items, for programs."""

from collections.abc import Sequence
from math import inf
from typing import Any

from adapters.files.tidying import tidy
from adapters.reports.json_report import SCHEMA, action_json, evidence_json
from bot.features.answers.asking import ask_store
from bot.features.demo import without_the_demo
from bot.features.queries.scope import Scope
from bot.features.witnesses.models import Models
from core.chat.items import sources_of
from core.events import END_OF_TIME, NO_TIME
from core.record.tasks import list_actions


async def answer_question(scope: Scope, models: Models, question: str, names: Sequence[str]) -> dict[str, Any]:
    answer = await ask_store(tidy(question), scope.store, await scope.chosen(names), models)
    places = {source: found.channel for found in answer.found for source in sources_of(found.item)}
    evidence = [evidence_json(each) | {"channel": places[each].label} for each in answer.evidence]
    return {"schema": SCHEMA, "text": answer.text, "evidence": evidence}


async def action_items(
    scope: Scope, names: Sequence[str], *, owner: str | None, status: str, limit: int
) -> dict[str, Any]:
    """Newest first. The owner is a name or an id, and the status is "open", "done" or "all"."""
    wanted = owner and owner.removeprefix("@").casefold()
    found = [
        (channel, action)
        for channel, start in (await without_the_demo(scope.store, await scope.chosen(names), -inf)).items()
        for action in await scope.store.consult(channel, lambda judge: list_actions(judge.record, NO_TIME, END_OF_TIME))
        if status in (action.status, "all")
        and (action.source.at or NO_TIME) >= start
        and (not wanted or wanted in ((action.owner or "").casefold(), (action.owner_id or "").casefold()))
    ]
    newest = sorted(found, key=lambda pair: pair[1].source.at or NO_TIME)[::-1][:limit]
    actions = [
        action_json(action) | {"channel": channel.label, "channel_key": channel.key} for channel, action in newest
    ]
    return {"schema": SCHEMA, "actions": actions}
