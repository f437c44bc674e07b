"""What a bot shows in the place of a message that it has yet to write."""

import re

UNFINISHED = "it is still being written"  # a value of `Message.unread`

_DECORATION = r"(?:\W|_|:[\w+-]{1,40}:){0,12}"
_BUSY = "typing|working|processing|loading|generating|searching|analy[sz]ing|one moment|please wait"
_PLACEHOLDER = re.compile(
    rf"{_DECORATION}(?:thinking|(?:(?:\w+ )?is )?(?:thinking|{_BUSY})(?: [a-z]+){{0,3}} ?(?:\.\.\.|…)){_DECORATION}",
    re.IGNORECASE,
)
_LONGEST = 80


def is_placeholder(text: str) -> bool:
    """True of "Thinking", ":hourglass: Searching the web..." and the like."""
    return len(text) <= _LONGEST and _PLACEHOLDER.fullmatch(text) is not None
