"""Salted commitments to the parts of an entry, and the link that chains it to the one before."""

import struct
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

SALT_SIZE = 16
HASH_SIZE = 32
# The name of the part that holds all but the words. Each slot of words is a part of its own.
ENTRY = "entry"

_length = struct.Struct(">I").pack
_time = struct.Struct(">d").pack
_ABSENT = _length(0xFFFFFFFF)
# An edit's words are credited to their author only once its message is known, so the author is not committed to.
EDIT = "edit"


class Content(NamedTuple):
    """What an entry says, apart from its words."""

    key: str
    type: str
    at: float
    message_id: str | None
    person_id: str | None
    standing: bool
    imported: bool
    body: str


def digest(*fields: bytes | str | None) -> bytes:
    """Each field goes in after its length, so that no two lists of fields read alike."""
    framed: list[bytes] = []
    for field in fields:
        if field is None:
            framed.append(_ABSENT)
        else:
            data = _utf8(field) if isinstance(field, str) else field
            framed += _length(len(data)), data
    return sha256(b"".join(framed)).digest()


def origin(channel_key: str) -> bytes:
    """What a channel's first entry is linked to."""
    return digest(b"onrecord origin", channel_key)


def commit_content(salt: bytes, content: Content) -> bytes:
    key, kind, at, message_id, person_id, standing, imported, body = content
    flags = bytes((standing, imported))
    return digest(b"onrecord entry", salt, key, kind, _seconds(at), message_id, person_id, flags, body)


def commit_words(salt: bytes, kind: str, person_id: str | None, text: str) -> bytes:
    return digest(b"onrecord words", salt, None if kind == EDIT else person_id, text)


def link(previous: bytes, seq: int, recorded_at: float, commitments: bytes) -> bytes:
    return digest(b"onrecord link", previous, str(seq), _seconds(recorded_at), commitments)


def head_leaf(channel_key: str, size: int, root: bytes) -> bytes:
    """What stands for a channel in a checkpoint."""
    return digest(b"onrecord head", channel_key, str(size), root)


def packed(commitments: Mapping[str, bytes]) -> bytes:
    return b"".join([part.encode() + b"\0" + commitments[part] for part in sorted(commitments)])


def unpacked(data: bytes) -> dict[str, bytes]:
    """Raises ValueError for what `packed` did not make."""
    commitments, start = {}, 0
    while start < len(data):
        end = data.index(0, start) + 1
        commitments[data[start : end - 1].decode()] = data[end : end + HASH_SIZE]
        start = end + HASH_SIZE
    return commitments


def _seconds(at: float) -> bytes:
    # SQLite gives back -0.0 as 0.0, and so does this sum.
    return _time(at + 0.0)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        # JSON joins two surrogates that make a pair, and a proof travels as JSON.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass").encode("utf-8", "surrogatepass")
