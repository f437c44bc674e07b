"""Verify a whole store from one snapshot: its checkpoints, then each channel against them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, select

from adapters.store.database import tables
from adapters.store.trail import checkpoints
from adapters.store.trail.rehashing import Rehashing
from adapters.store.trail.sealed import UnreadableError, reading
from core.trail.checkpoint import Checkpoint, Fault, Head
from core.trail.tree import WholeTree

# Says what is wrong with a checkpoint's signature.
Doubt: TypeAlias = Callable[[Checkpoint], str | None]


class Kept(NamedTuple):
    """A checkpoint that was kept elsewhere, and is known to be genuine. A short one has no heads."""

    checkpoint: Checkpoint
    heads: Sequence[Head]


@dataclass(slots=True)
class Verification:
    channels: int = 0
    entries: int = 0
    erased: int = 0  # entries that lawfully lack a part
    last: Checkpoint | None = None  # the last one that is sound
    faults: list[Fault] = field(default_factory=list)  # the first of each channel, then those of checkpoints


def verify(db: Connection, doubt: Doubt, kept: Sequence[Kept] = ()) -> Verification:
    result = Verification()
    try:
        with reading():
            _verify(db, doubt, kept, result)
    except UnreadableError:
        result.faults.append(Fault("a channel or a checkpoint was altered, and cannot be read"))
    return result


def _verify(db: Connection, doubt: Doubt, kept: Sequence[Kept], result: Verification) -> None:
    places, faults = _replay(db, doubt, kept, result)
    sound = result.last.number if result.last else 0
    elsewhere: dict[str, list[tuple[int, Head]]] = defaultdict(list)
    for checkpoint, heads in kept:
        for head in heads:
            elsewhere[head.channel_key].append((checkpoint.number, head))

    def signed(key: str) -> list[tuple[int, Head]]:
        stored = checkpoints.heads_at_place(db, places.pop(key)) if key in places else []
        return [*(each for each in stored if each[0] <= sound), *elsewhere.pop(key, [])]

    for channel in db.execute(select(tables.channels).order_by(tables.channels.c.id)).all():
        rehashing = Rehashing(db, channel, signed(channel.key))
        if fault := rehashing.first_fault():
            result.faults.append(fault._replace(channel_name=channel.name))
        result.channels += rehashing.entries > 0
        result.entries += rehashing.entries
        result.erased += rehashing.erased
    for key in {**places, **elsewhere}:
        number = max(number for number, _ in signed(key))
        result.faults.append(Fault(f"was removed with its whole channel, which checkpoint {number} signed", key, 1))
    firsts = select(tables.log.c.channel_id).where(tables.log.c.seq == 1)
    if db.scalar(firsts.where(tables.log.c.channel_id.not_in(select(tables.channels.c.id)))) is not None:
        result.faults.append(Fault("the log has entries of a channel that was removed"))
    result.faults += faults


def _replay(
    db: Connection, doubt: Doubt, kept: Sequence[Kept], result: Verification
) -> tuple[dict[str, int], list[Fault]]:
    """Go through the stored checkpoints as far as they are sound. Returns each signed channel's place."""
    tree = WholeTree()
    places: dict[str, int] = {}
    unmet = {checkpoint for checkpoint, _ in kept}
    for number, (checkpoint, moved) in enumerate(checkpoints.history(db), 1):
        try:
            problem = "was removed" if checkpoint.number != number else doubt(checkpoint)
            problem = problem or _regrow(tree, checkpoint, moved)
        except (TypeError, ValueError):
            problem = "was altered"
        if problem:
            return places, [Fault(f"checkpoint {number} {problem}")]
        places.update((head.channel_key, place) for place, head in moved.items())
        unmet.discard(checkpoint)
        result.last = checkpoint
    lacking = "is not in this store: the trail was cut back or rewritten, or it is another store's"
    return places, [Fault(f"checkpoint {number} {lacking}") for number in sorted(each.number for each in unmet)]


def _regrow(tree: WholeTree, checkpoint: Checkpoint, moved: dict[int, Head]) -> str | None:
    problem = "does not match its heads: one was altered or removed"
    for place, head in moved.items():
        if not (1 <= place <= tree.size + 1 and isinstance(head.size, int)):
            return problem
        tree.put(place, head.leaf)
    return None if tree.root == checkpoint.root else problem
