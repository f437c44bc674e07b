"""Changes that people make to decisions and action items: add, confirm, correct, finish or remove one."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from hashlib import blake2s
from typing import Any, TypeAlias

from core.chat.items import sources_of
from core.errors import InputError
from core.events import END_OF_TIME, NO_TIME, Amendment, Person
from core.judge import Judge
from core.record.decisions import list_decisions
from core.record.tasks import list_actions
from core.summary import ActionSummary, DecisionSummary
from core.text.sentences import sentences_of
from core.text.tokens import tokenise
from core.text.values import Sort, values_in

Item: TypeAlias = DecisionSummary | ActionSummary

LONGEST_CORRECTION = 300

_DUE = re.compile(r"(?:^|\s)(?:due by|due|by)\s+((?:(?!\bby\b).){1,40})$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AmendableItem:
    item: Item
    concerns: frozenset[str | None]  # the ids of those who may amend it, besides moderators
    recorders: frozenset[str]  # those who put it on record, and so may take it off again


def code_of(item: Item) -> str:
    """Short enough to type, and the same after a restart."""
    key = f"{type(item).__name__}:{item.source.message_id}:{item.part}"
    return blake2s(key.encode(errors="replace"), digest_size=3).hexdigest()


def standing_items(judge: Judge, since: float = NO_TIME) -> list[Item]:
    return [*list_decisions(judge.record, since, END_OF_TIME), *list_actions(judge.record, since, END_OF_TIME)]


def find(code: str, judge: Judge) -> AmendableItem | None:
    found = [item for item in standing_items(judge) if code_of(item) == code.lower()]
    if not found:
        return None
    item = found[-1]
    own = replace(item, earlier=(), question=None) if isinstance(item, DecisionSummary) else item
    concerns = {getattr(item, "owner_id", None), *(source.sender_id for source in sources_of(own))}
    recorders = (each.person.id for each in amendments_to(item.source.message_id, judge) if each.action == "record")
    return AmendableItem(item, frozenset(concerns), frozenset(recorders))


def amendments_to(message_id: str | None, judge: Judge) -> list[Amendment]:
    return [event for event in judge.events_about(message_id or "") if isinstance(event, Amendment)]


def amendment(item: Item, person: Person, action: Any) -> Amendment:
    return Amendment(
        at=time.time(),
        message_id=item.source.message_id or "",
        person=person,
        item="task" if isinstance(item, ActionSummary) else "decision",
        action=action,
        part=item.part,
    )


def parse_correction(item: Item, person: Person, words: str, named: Person | None, judge: Judge) -> Amendment:
    """For a task, an opening "@Bo" gives it to Bo and a closing "by Friday" sets its day. The rest is its new words."""
    if not 0 < len(words) <= LONGEST_CORRECTION:
        raise InputError(f"A correction has from 1 to {LONGEST_CORRECTION} characters.")
    owner = due = None
    if isinstance(item, ActionSummary):
        if named and words.startswith(f"@{named.name}"):
            owner, words = named, words.removeprefix(f"@{named.name}")
        elif words.startswith("@"):
            name = judge.names.name_at(tokens := tokenise(words), 0)
            if name is None or len(name.who) != 1 or name.who[0].startswith("?"):
                raise InputError("I cannot tell who that is. Pick them from the list that @ opens.")
            owner, words = judge.record.person(name.who[0]), words[tokens[name.end - 1].end :]
        if (said := _DUE.search(words)) and (due := _day_in(said[1], person)):
            words = words[: said.start()]
    return replace(amendment(item, person, "correct"), text=words.strip(" ,:"), owner=owner, due=due)


def _day_in(words: str, person: Person) -> str | None:
    with suppress(ValueError):
        return str(date.fromisoformat(words))
    clauses = (clause for sentence in sentences_of(f"by {words}") for clause in sentence.clauses)
    values = (value for clause in clauses for value in values_in(clause, time.time(), person.utc_offset))
    days = sorted(int(day) for value in values if value.sort is Sort.DAY for day in value.readings)
    coming = [day for day in days if day >= date.fromtimestamp(time.time()).toordinal() - 1]  # noqa: DTZ012
    return str(date.fromordinal((coming or days)[0])) if days else None
