"""Links the log's entries into the trail. It runs on every append, so it asks nothing of the database."""

import os
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from core.trail import seals
from core.trail.seals import ENTRY, HASH_SIZE, SALT_SIZE, Content
from core.trail.tree import Peaks, leaf_hash

# The two types of entry that are neither events nor findings: a list of what was erased, and what is left of an entry.
RECEIPT = "erasure"
ERASED = "erased"

_content = itemgetter(*Content._fields)


def start(channel_key: str) -> bytes:
    """A new channel's tip. A tip is the last link and then the tree's peaks: all that the next entry needs."""
    return seals.origin(channel_key)


def tip_of(link: bytes, peaks: Peaks) -> bytes:
    return link + b"".join(peaks.hashes)


def blank(seq: int) -> Content:
    return Content(f"{ERASED}:{seq}", ERASED, 0.0, None, None, standing=False, imported=False, body="{}")


def extend(tip: bytes, rows: Sequence[dict[str, Any]], texts: Sequence[dict[str, Any]]) -> bytes:
    """Add the trail's columns to the next rows of `log` and `words`, and return the channel's new tip."""
    first = rows[0]["seq"]
    # A tip that was tampered with must not stop the recording. Verifying finds it.
    tip = (tip if isinstance(tip, bytes) else b"").ljust(HASH_SIZE * (1 + (first - 1).bit_count()), b"\0")
    link, *hashes = (tip[at : at + HASH_SIZE] for at in range(0, len(tip), HASH_SIZE))
    peaks = Peaks(first - 1, hashes)
    parts: list[dict[str, bytes]] = [{} for _ in rows]
    for text in texts:
        place = text["seq"] - first
        text["salt"] = salt = os.urandom(SALT_SIZE)
        parts[place][text["slot"]] = seals.commit_words(salt, rows[place]["type"], text["person_id"], text["text"])
    for row, commitments in zip(rows, parts, strict=True):
        row["salt"] = None if row["type"] == ERASED else os.urandom(SALT_SIZE)
        if row["salt"]:
            commitments[ENTRY] = seals.commit_content(row["salt"], _content(row))
        row["commitments"] = seals.packed(commitments)
        row["link"] = link = seals.link(link, row["seq"], row["recorded_at"], row["commitments"])
        node = peaks.add(leaf_hash(link))
        row["node"] = None if row["seq"] & 1 else node  # an odd entry's node is its own leaf
    return tip_of(link, peaks)
