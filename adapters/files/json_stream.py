"""Read JSON a record at a time, so that a large array never has to fit in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from adapters.files.limits import DEEPEST_NESTING, LONGEST_RECORD, MEGABYTE
from adapters.files.skips import BadRecordError
from core.errors import InputError

_CHUNK = 256 * 1024
_NEAR_END = 32  # a number or a `true` cut by the end of the buffer fails, or ends, this close to it
_next_mark = re.compile("[^ \t\n\r\ufeff\x1a]").search
_decode = json.JSONDecoder(strict=False).raw_decode


class JsonStream:
    """Broken JSON raises BadRecordError, with `line` at the fault."""

    def __init__(self, text: TextIO, file: str) -> None:
        self._text = text
        self._file = file
        self._buffer = ""
        self._position = 0
        self._counted = 0
        self._ended = False
        self.line = 1  # where the last value or mark began

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while not (mark := _next_mark(self._buffer, self._position)):
            self._position = len(self._buffer)
            if not self._fill():
                return ""
        self._position = position = mark.start()
        self.line += self._buffer.count("\n", self._counted, position)
        self._counted = position
        return mark[0]

    def value(self) -> Any:
        """The value at which `peek` stopped."""
        while True:
            start = self._position
            try:
                value, end = _decode(self._buffer, start)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _NEAR_END
                if cut and self._fill():
                    continue
                raise self._broken(error) from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise BadRecordError("a number is too long") from None
            if end > len(self._buffer) - _NEAR_END and self._fill():
                continue
            if end - start > 2 * DEEPEST_NESTING:
                self._check_depth(value, start, end)
            self._position = end
            return value

    def items(self) -> Iterator[Any]:
        """The values of the array at which `peek` stopped."""
        for _ in self._members("]"):
            yield self.value()

    def keys(self) -> Iterator[str]:
        """The keys of the object at which `peek` stopped. The caller reads each one's value."""
        for _ in self._members("}"):
            key = self.value()
            if not isinstance(key, str) or self.peek() != ":":
                raise BadRecordError('not valid JSON: expecting a "name" and a colon')
            self._position += 1
            self.peek()
            yield key

    def skip_line(self) -> None:
        while (end := self._buffer.find("\n", self._position)) < 0:
            self._position = len(self._buffer)
            if not self._fill():
                return
        self._position = end + 1

    def _members(self, closer: str) -> Iterator[None]:
        self._position += 1
        while (mark := self.peek()) != closer:
            if not mark:
                raise BadRecordError("not valid JSON: the file is cut short")
            yield
            mark = self.peek()
            if mark == ",":
                self._position += 1
            elif mark and mark != closer:
                raise BadRecordError(f"not valid JSON: expecting a comma or {closer}")
        self._position += 1

    def _fill(self) -> bool:
        held = len(self._buffer) - self._position
        if held > LONGEST_RECORD:
            raise InputError(
                f"{self._file}, line {self.line}: a record is over the limit of {LONGEST_RECORD // MEGABYTE} MB"
            )
        chunk = "" if self._ended else self._text.read(max(_CHUNK, min(held, LONGEST_RECORD + 1 - held)))
        if not chunk:
            self._ended = True
            return False
        self.line += self._buffer.count("\n", self._counted, self._position)
        self._buffer = self._buffer[self._position :] + chunk
        self._position = self._counted = 0
        return True

    def _broken(self, error: json.JSONDecodeError) -> BadRecordError:
        if error.pos >= len(self._buffer.rstrip()) or error.msg.startswith("Unterminated"):
            return BadRecordError("not valid JSON: the record is cut short")
        further = self._buffer.count("\n", self._position, error.pos)
        where = f" on line {self.line + further}" if further else ""
        return BadRecordError(f"not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}{where}")

    def _check_depth(self, value: Any, start: int, end: int) -> None:
        if self._buffer.count("[", start, end) + self._buffer.count("{", start, end) <= DEEPEST_NESTING:
            return
        level = [value]
        for _ in range(DEEPEST_NESTING):
            inner = (item for held in level for item in (held.values() if isinstance(held, dict) else held))
            level = [item for item in inner if isinstance(item, dict | list)]
        if level:
            raise self._too_deep()

    def _too_deep(self) -> InputError:
        return InputError(f"{self._file}, line {self.line}: nested over the limit of {DEEPEST_NESTING} levels")
