"""Tell a file that breaks off, in the formats for which FFmpeg gives the length of what is there."""

import os
import re
from typing import IO

_LARGEST_PAGE = 65_307  # of Ogg
_PAGE_HEADER = 27
_LAST_PAGE = 4
_UNKNOWN_SIZE = 0x7FFF0000  # a recorder that writes to a pipe puts a size from here up
_MP3_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)


def is_cut_short(stream: IO[bytes]) -> bool:
    head = stream.read(4096)
    size = stream.seek(0, os.SEEK_END)
    if head.startswith(b"OggS"):
        stream.seek(max(0, size - 2 * _LARGEST_PAGE))
        return not _has_last_page(stream.read())
    if head.startswith(b"RIFF"):
        return size < int.from_bytes(head[4:8], "little") < _UNKNOWN_SIZE
    stated = _MP3_SIZE.search(head) if head.startswith((b"ID3", b"\xff")) else None
    return stated is not None and size < int.from_bytes(stated[1])


def _has_last_page(tail: bytes) -> bool:
    start = tail.rfind(b"OggS\0")
    if start < 0 or len(tail) < start + _PAGE_HEADER:
        return False
    table = start + _PAGE_HEADER
    body = table + tail[table - 1]
    return bool(tail[start + 5] & _LAST_PAGE) and body + sum(tail[table:body]) <= len(tail)
