"""Whether an edit or a deletion matters. A corrected typo, or deleted chatter, should put no verdict in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite

from core.acts.base import Act, Claim, Unchanged
from core.acts.people import Answer
from core.events import Amendment, Edit, Message, Strike
from core.record.entries import Placed, Turn, last_wording

_MOST_WORDINGS = 5


def is_unchanged(turn: Turn, old: Turn | None, events: Sequence[Placed], read: Callable[[Turn], Sequence[Act]]) -> bool:
    """Superseded wordings are soon erased. Then `old`, the turn as it was filed, says whether they mattered."""
    if not isfinite(turn.revised_at) or any(isinstance(event, Strike | Amendment) for _, event in events):
        return False
    [posted] = [each for each in events if isinstance(each[1], Message)]
    edits = [each for each in events if isinstance(each[1], Edit)]
    earlier = [last_wording([posted]), *(last_wording([posted, edit]) for edit in edits)]
    if len(earlier) > _MOST_WORDINGS or not earlier[0] or earlier[0].message.edited_at is not None:
        return False
    was_unchanged = old is not None and any(isinstance(act, Unchanged) for act in old.acts)
    return all(
        _on_record(read(each)) == _on_record(turn.acts) if each.message.text else was_unchanged
        for each in earlier
        if each and (turn.deleted or each.message != turn.message)
    )


def _on_record(acts: Sequence[Act]) -> list[Act]:
    return [replace(act, span=(0, 0)) for act in acts if not isinstance(act, Claim | Answer)]
