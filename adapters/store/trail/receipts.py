"""The one lawful way to take anything out of the log: what goes is listed in a new entry, which is chained too."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, delete, select, update

from adapters.store.database import tables
from adapters.store.log.entries import HERE, Log, chunks
from adapters.store.trail import chain
from core.trail.seals import ENTRY

Reason: TypeAlias = Literal["forgotten", "deleted", "expired"]

_log, _words = tables.log.c, tables.words.c
_BLANK = update(tables.log).where(_log.channel_id == bindparam("channel"), _log.seq == bindparam("number"))
_RECEIPTS = select(_log.seq, cast(_log.body, Text)).where(HERE, _log.type == chain.RECEIPT)


class Receipts:
    """What a channel's receipts list. Whether they are genuine is for the chain to show."""

    def __init__(self, db: Connection, channel_id: int) -> None:
        self._runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for seq, body in db.execute(_RECEIPTS, {"channel": channel_id}):
            with suppress(ValueError, TypeError, LookupError, AttributeError):
                for part, runs in json.loads(body)["parts"].items():
                    self._runs[part] += [(first, last) for first, last in runs if 0 < first <= last < seq]
        for runs in self._runs.values():
            runs.sort()

    def cover(self, seq: int, part: str) -> bool:
        runs = self._runs[part]
        after = bisect_right(runs, (seq, inf))
        return after > 0 and seq <= runs[after - 1][1]


def erase(log: Log, reason: Reason, *, words: Iterable[ColumnElement[bool]] = (), entries: Iterable[int] = ()) -> int:
    """Erase the words that meet any one condition, and these entries whole. Returns how many parts went.

    Salts go with what they salted, so that nothing can be guessed from the commitments that stay.
    """
    gone: dict[str, list[int]] = defaultdict(list)
    whole = list(chunks(set(entries)))
    for numbers in whole:
        there = (
            _log.channel_id == log.channel_id,
            _log.seq.in_(numbers),
            _log.type.not_in((chain.RECEIPT, chain.ERASED)),
        )
        if found := log.db.scalars(select(_log.seq).where(*there)).all():
            blanks = [{"channel": log.channel_id, "number": n, "salt": None, **chain.blank(n)._asdict()} for n in found]
            log.db.execute(_BLANK, blanks)
            gone[ENTRY] += found
    for condition in (*words, *(_words.seq.in_(numbers) for numbers in whole)):
        erasing = delete(tables.words).where(_words.channel_id == log.channel_id, condition)
        for seq, slot in log.db.execute(erasing.returning(_words.seq, _words.slot)):
            gone[slot].append(seq)
    if gone:
        parts = {part: _runs(numbers) for part, numbers in gone.items()}
        log.append_receipt(json.dumps({"parts": parts, "reason": reason}, separators=(",", ":"), sort_keys=True))
    return sum(map(len, gone.values()))


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """Each is a first and a last number."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return runs
