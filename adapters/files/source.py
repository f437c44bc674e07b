"""One file to read, wherever it lies: on disk, in a ZIP, or on standard input."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, TextIO

from charset_normalizer import from_bytes

from adapters.files.limits import LONGEST_RECORD, MEGABYTE
from adapters.files.tidying import tidy
from core.errors import InputError

HEAD_SIZE = 64 * 1024
_SAMPLE_SIZE = 16 * MEGABYTE
_FENCE = re.compile(r"```\w*[ \t]*$", re.MULTILINE)
_ENCODINGS = ["utf_8", "cp1252"]
_ENCODINGS_WITH_NULS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


class NotTextError(InputError):
    """The file is a picture, a recording or the like."""


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str  # as the user would write it
    path: PurePosixPath  # within its folder or ZIP
    size: int
    opener: Callable[[], IO[bytes]]
    on_read: Callable[[int], None] = lambda size: None
    encoding: str | None = None  # where it is certain, whatever the user says

    @cached_property
    def _detected(self) -> str:
        with self.binary() as stream:
            sample = stream.read(_SAMPLE_SIZE)
        while len(sample) < self.size and sample[-1:] >= b"\x80":
            sample = sample[:-4]  # it may end inside a character
        has_nuls = b"\0" in sample
        with suppress(UnicodeError):  # a guess can take sound UTF-8 for Windows-1252
            if not has_nuls and sample.decode():
                return "utf-8-sig"
        if best := from_bytes(sample, cp_isolation=_ENCODINGS_WITH_NULS if has_nuls else _ENCODINGS).best():
            return "utf-8-sig" if best.bom and best.encoding == "utf_8" else best.encoding.replace("_", "-")
        if has_nuls:
            raise NotTextError(f"{self.name}: this is not a text file; save or export it as text, JSON or CSV")
        raise InputError(f"{self.name}: it is not UTF-8, UTF-16 or Windows-1252; name its encoding with --encoding")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or error}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(f"{self.name}: it cannot be unpacked ({error}); download the ZIP again") from None

    @contextmanager
    def text(self, encoding: str | None, *, counted: bool = True) -> Iterator[TextIO]:
        """The file as text, with every kind of line end read as a newline."""
        codec = self.encoding or encoding or self._detected
        with self.binary() as stream:
            buffered = io.BufferedReader(_Counted(stream, self.on_read if counted else None), HEAD_SIZE)
            try:
                yield io.TextIOWrapper(buffered, codec)
            except UnicodeError:
                raise InputError(
                    f"{self.name}: not all of it is {codec} text; name its encoding with --encoding"
                ) from None

    def head(self, encoding: str | None) -> str:
        with self.text(encoding, counted=False) as text:
            head = tidy(text.read(HEAD_SIZE).lstrip("\ufeff"))
        return _FENCE.sub("", head) if _FENCE.match(head) else head

    def lines(self, encoding: str | None, *, counted: bool = True) -> Iterator[tuple[int, str]]:
        """Each line without its end, numbered from 1. A code fence around the whole file becomes blank lines."""
        fenced = False
        with self.text(encoding, counted=counted) as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_RECORD + 1), ""), 1):
                if len(line) > LONGEST_RECORD:
                    raise InputError(f"{self.name}, line {number}: over the limit of {LONGEST_RECORD // MEGABYTE} MB")
                # Joining files leaves their byte order marks at the start of lines. Old editors end with Ctrl-Z.
                line = tidy(line.lstrip("\ufeff").rstrip("\n\x1a"))
                fenced = fenced or (number == 1 and bool(_FENCE.match(line)))
                yield number, "" if fenced and _FENCE.match(line) else line


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None] | None) -> None:
        self._stream = stream
        self._on_read = on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        if self._on_read:
            self._on_read(len(chunk))
        return len(chunk)
