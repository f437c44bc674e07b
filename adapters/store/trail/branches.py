"""Roots and paths in a channel's tree, from the few rows of the log that they need."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from adapters.store.database import tables
from adapters.store.log.entries import HERE, chunks
from core.trail.checkpoint import Head
from core.trail.tree import Peaks, Piece, leaf_hash, pieces, siblings

_log = tables.log.c
_HASHES = select(_log.seq, _log.link, _log.node).where(HERE, _log.seq.in_(bindparam("numbers", expanding=True)))


def path(db: Connection, channel_id: int, seq: int, size: int) -> list[bytes]:
    """From an entry to the root of the first `size`."""
    spans = [pieces(*span) for span in siblings(seq, size)]
    kept = _kept(db, channel_id, [piece for span in spans for piece in span])
    return [_grown(Peaks(), span, kept).root for span in spans]


def root_after(db: Connection, channel_id: int, signed: Head | None, size: int) -> bytes | None:
    """The root of the first `size` entries, grown from a signed head. None if the log no longer starts that way."""
    start = signed.size if signed else 0
    old, new = pieces(0, start), pieces(start, size)
    kept = _kept(db, channel_id, [*old, *new])
    peaks = _grown(Peaks(), old, kept)
    if size < start or (signed and peaks.root != signed.root) or not all(kept.values()):
        return None
    return _grown(peaks, new, kept).root


def _grown(peaks: Peaks, added: Sequence[Piece], kept: dict[Piece, bytes]) -> Peaks:
    for piece in added:
        peaks.add(kept[piece], piece.width)
    return peaks


def _kept(db: Connection, channel_id: int, wanted: Sequence[Piece]) -> dict[Piece, bytes]:
    """Empty where the log lacks the hash."""
    rows = {
        seq: (link, node)
        for numbers in chunks({piece.end for piece in wanted})
        for seq, link, node in db.execute(_HASHES, {"channel": channel_id, "numbers": numbers})
    }
    kept = {}
    for piece in wanted:
        found = rows.get(piece.end, (None, None))[piece.width > 1]
        kept[piece] = b"" if not isinstance(found, bytes) else found if piece.width > 1 else leaf_hash(found)
    return kept
