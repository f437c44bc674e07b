"""Take out of text what saving, copying or logging it put in."""

import re
import unicodedata

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00")
_FIXED_SPACE = re.compile("[\xa0\u202f]")


def tidy(text: str) -> str:
    """With plain spaces and line ends, accents in one form, and no colour codes or NULs."""
    if "\x1b" in text or "\x00" in text:
        text = _TERMINAL_CODE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.isascii():
        return text
    # JSON can spell half of a character, which UTF-8 cannot store.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", _FIXED_SPACE.sub(" ", whole))
