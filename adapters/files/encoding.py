"""Tell a file's encoding from its first bytes."""

import codecs
import re

from core.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile(rb"[\x00\x04-\x06\x10\x12-\x15\x17-\x19]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")

WINDOWS_FALLBACK = "onrecord-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A file's first accent may come long after its head, and IRC logs mix encodings line by line.
codecs.register_error(WINDOWS_FALLBACK, _as_windows_1252)


class NotTextError(InputError):
    """The file is a picture, a recording or the like."""


def encoding_of(head: bytes, file: str) -> tuple[str, str]:
    """The codec, and the handler for bytes that do not fit it."""
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec, WINDOWS_FALLBACK if codec == "utf-8-sig" else "replace"
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be", "replace"
    if head.startswith((b"%PDF", b"{\\rtf")) or len(_CONTROL.findall(head)) > max(2, len(head) / 100):
        raise NotTextError(f"{file}: this is not a text file; save or export it as text, JSON or CSV")
    if _is_another_alphabet(head):
        raise InputError(f"{file}: it is not UTF-8, UTF-16 or Windows-1252; {_suggestion(head)}")
    return "utf-8", WINDOWS_FALLBACK


def _is_another_alphabet(head: bytes) -> bool:
    """Western text has an accent here and there; Cyrillic, Greek or Japanese has whole words of high bytes."""
    runs = _HIGH_RUN.findall(head[:-1])
    foreign = [run for run in runs if len(run) > 3 and "\ufffd" in run.decode("utf-8", "replace")]
    return len(foreign) > max(1, len(runs) / 4)


def _suggestion(head: bytes) -> str:
    from charset_normalizer import from_bytes

    guess = from_bytes(head).best()
    return "name its encoding with --encoding" + (f" (it looks like {guess.encoding})" if guess else "")
