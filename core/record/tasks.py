"""The action items on record."""

from core.acts.decisions import TASKS, Task, TaskDone, sequel_key
from core.record.decisions import adopted_evidence, ref_of, successor, text_of
from core.record.entries import LAST_ARRIVAL, Filed
from core.record.mentions import holders
from core.record.record import Record
from core.summary import ActionSummary


def completion(record: Record, task: Filed[Task]) -> Filed[TaskDone] | None:
    """Where its owner said that it is done."""
    said = record.acts(sequel_key(task.turn.id), TaskDone, task.turn.order)
    return next((each for each in said if each.act.task == ref_of(task) and each.act.sure), None)


def owner_name(record: Record, task: Task) -> str | None:
    return " or ".join(record.person(person_id).name for person_id in holders(record, task.owner)) or None


def list_actions(record: Record, since: float, until: float) -> tuple[ActionSummary, ...]:
    """Those given or last changed in the period, done or not, oldest first."""
    listed = []
    for task in record.acts(TASKS.key, Task, (since, 0), (until, LAST_ARRIVAL)):
        later = successor(record, task)
        if not task.act.removed and (later is None or later.turn.order[0] > until):
            listed.append(_summary(record, task))
    return tuple(reversed(listed))


def _summary(record: Record, task: Filed[Task]) -> ActionSummary:
    act, done, owners = task.act, completion(record, task), holders(record, task.act.owner)
    return ActionSummary(
        text=text_of(record, task),
        source=task.cite("decision"),
        part=act.part,
        sure=act.sure,
        corrected=act.corrected,
        request=adopted_evidence(record, task),
        owner=owner_name(record, act),
        owner_id=owners[0] if len(owners) == 1 else None,
        due=act.due,
        due_date=act.date,
        done=act.done or done is not None,
        done_in=done.cite() if done else None,
    )
