"""The runs on record that still say something about a check."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from core.acts.work import PUSH, WORK_DONE, Edited, Run, may_be_same
from core.record.entries import Filed, Turn
from core.record.record import Record

_MOST_TURNS = 2000  # a run further back is left out, which can only leave a claim unverifiable


class Ran(NamedTuple):
    turn: Turn
    run: Run
    edit: Filed[Edited] | None  # the last sure change to the code since, by anyone
    maybe: Filed[Edited] | None  # likewise, a command that may have changed it


def runs_before(turn: Turn, record: Record) -> Iterator[Ran]:
    """Anyone's, newest first."""
    edit = maybe = None
    for each in islice(chain([turn], record.turns(WORK_DONE)), _MOST_TURNS):
        for act in reversed(each.acts):
            if isinstance(act, Run):
                yield Ran(each, act, edit, maybe)
            elif isinstance(act, Edited) and act.sure:
                edit = edit or Filed(each, act)
            elif isinstance(act, Edited):
                maybe = maybe or Filed(each, act)


def has_unpushed_edits(sender_id: str, record: Record) -> bool:
    """Then their tree is not what is on any branch."""
    for turn in islice(record.turns(WORK_DONE), _MOST_TURNS):
        for act in reversed(turn.acts) if turn.message.sender.id == sender_id else ():
            if isinstance(act, Run) and act.check == PUSH and act.ok:
                return False
            if isinstance(act, Edited) and act.sure:
                return True
    return False


def standing(runs: list[Ran]) -> list[Ran]:
    """Without those that a later run repeated, and those that never started where another did."""
    started = [each for each in runs if each.run.ran]
    kept: list[Ran] = []
    for each in started if started and not started[0].edit else runs:
        if not any(_repeats(later.run, each.run) for later in kept):
            kept.append(each)
    return kept


def _repeats(later: Run, earlier: Run) -> bool:
    is_as_wide = not later.targets or (earlier.targets and {*earlier.targets} == {*later.targets})
    is_same_place = not (later.folder and earlier.folder) or later.folder == earlier.folder
    return bool(is_as_wide) and is_same_place and may_be_same(later.tool, earlier.tool)
