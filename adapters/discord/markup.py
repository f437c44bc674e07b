"""Reads Discord's markup into the text that the core expects."""

import re
from collections.abc import Callable

from core.chat.cards import Moment
from core.chat.plain import plain_span
from core.events import END_OF_TIME

_CODE = r"```.+?```|``.+?``|`[^`]+`"
# The parts of a message in which an asterisk or an underscore is only itself.
_VERBATIM = re.compile(
    rf"""\\(?P<escaped>[^0-9A-Za-z\s])
    | (?P<code>{_CODE})
    | <(?P<sigil>@!?|@&|\#)(?P<id>\d{{1,20}})>
    | <a?(?P<emoji>:\w+:)\d+>
    | <t:(?P<time>\d{{1,12}})(?::[a-zA-Z])?>
    | <(?P<command>/[\w -]+):\d+>
    | <(?P<quiet_url>https?://[^\s>]+)>
    | (?P<url>https?://[^\s<]*[^\s<*_~|)])""",
    re.DOTALL | re.VERBOSE,
)
# While styles are stripped, each such part is stood in for by a character that no keyboard types.
_HELD = "\ufdd0"
_MASKED_LINK = re.compile(rf"\[([^\[\]\n]+)\]\(({_HELD})\)")
_HEADING = re.compile(r"^((?:> )?)(?:#{1,3}|-#) +", re.MULTILINE)
_QUOTE_TO_END = re.compile(r"^>>> (.*)", re.MULTILINE | re.DOTALL)
_STYLES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"\*\*(.+?)\*\*(?!\*)",
        r"__(.+?)__(?!_)",
        r"\|\|(.+?)\|\|",
        r"\*(?=\S)([^*]*[^*\s])\*",
        r"\b_([^_]+)_\b",
    )
]


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())


def mentioned_ids(content: str, *, roles: bool = False) -> list[int]:
    """The users, or the roles, that are typed as mentions outside code."""
    sigils = ("@&",) if roles else ("@", "@!")
    return list(dict.fromkeys(int(part["id"]) for part in _VERBATIM.finditer(content) if part["sigil"] in sigils))


def plain(content: str, name_of: Callable[[str, int], str]) -> str:
    """`name_of` takes a sigil ("@", "@&" or "#") and an id."""
    held: list[str] = []

    def hold(part: re.Match[str]) -> str:
        held.append(_reading(part, name_of))
        return _HELD

    text = _VERBATIM.sub(hold, content.replace(_HELD, ""))
    text = _QUOTE_TO_END.sub(lambda rest: quoted(rest[1]), text)
    text = _MASKED_LINK.sub(r"\1 (\2)", _HEADING.sub(r"\1", text))
    for style in _STYLES:
        text = style.sub(r"\1", text)
    parts = iter(held)
    return re.sub(_HELD, lambda _: next(parts), text).strip()


def _reading(part: re.Match[str], name_of: Callable[[str, int], str]) -> str:
    if sigil := part["sigil"]:
        return sigil[0] + name_of(sigil.rstrip("!"), int(part["id"]))
    if part["time"]:
        return plain_span(Moment(min(int(part["time"]), END_OF_TIME), with_date=True))
    return part[part.lastgroup or 0]
