"""One file to read, wherever it lies: on disk, in a ZIP, or on standard input."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, TextIO

from adapters.files.encoding import encoding_of
from adapters.files.limits import LONGEST_RECORD, MEGABYTE
from adapters.files.tidying import tidy
from core.errors import InputError

HEAD_SIZE = 64 * 1024


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    name: str  # as the user would write it
    path: PurePosixPath  # within its folder or ZIP
    size: int
    opener: Callable[[], IO[bytes]]
    on_read: Callable[[int], None] = lambda size: None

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
        with self.binary() as stream:
            buffered = io.BufferedReader(_Counted(stream, self.on_read if counted else None), HEAD_SIZE)
            codec, errors = (encoding, "strict") if encoding else encoding_of(buffered.peek(HEAD_SIZE), self.name)
            try:
                yield io.TextIOWrapper(buffered, codec, errors)
            except UnicodeError:
                raise InputError(f"{self.name}: it is not {codec} text; check --encoding") from None

    def head(self, encoding: str | None) -> str:
        with self.text(encoding, counted=False) as text:
            return tidy(text.read(HEAD_SIZE).lstrip("\ufeff"))

    def lines(self, encoding: str | None, *, counted: bool = True) -> Iterator[tuple[int, str]]:
        """Each line without its end, numbered from 1."""
        with self.text(encoding, counted=counted) as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_RECORD + 1), ""), 1):
                if len(line) > LONGEST_RECORD:
                    raise InputError(f"{self.name}, line {number}: over the limit of {LONGEST_RECORD // MEGABYTE} MB")
                # Joining files leaves their byte order marks at the start of lines. Old editors end with Ctrl-Z.
                yield number, tidy(line.lstrip("\ufeff").rstrip("\n\x1a"))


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
