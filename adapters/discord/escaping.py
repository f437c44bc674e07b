"""Writes a card's spans in Discord's markup, such that no text in them can ping, format or become a link."""

import re
from urllib.parse import quote

from core.chat.cards import Code, Link, Moment, Span, Strong

_MARKUP = re.compile(
    r"""[\\*_~|`\[\]<]
    | :(?=/|$)                # an address, even one that goes on in the next span
    | @(?=everyone|here|$)""",
    re.VERBOSE,
)
_LINE_START = re.compile(r"^[ \t]*(?:[#>-]|\+(?= )|\d+\.(?=\s|$))", re.MULTILINE)
_WEB_ADDRESS = re.compile(r"https?://[^\s/]")


def well_formed(text: str) -> str:
    """Without half surrogate pairs, which JSON can carry and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()


def escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", well_formed(text))
    return _LINE_START.sub(lambda start: f"{start[0][:-1]}\\{start[0][-1]}", text)


def markup(span: Span) -> str:
    match span:
        case Moment():
            return f"<t:{int(span.at)}:{'f' if span.with_date else 't'}>"
        case Strong(text) if text.strip():
            before, words, after = text.partition(text.strip())
            return f"{before}**{escape(words)}**{after}"
        case Code(text) if text.strip() and "`" not in text and "\n" not in text:
            return f"`{well_formed(text)}`"
        case Link(text, url) if _WEB_ADDRESS.match(url):
            return _link(" ".join(well_formed(text).split()), quote(well_formed(url), safe="%/:=&?#+!$,;@~"))
    return escape(span if isinstance(span, str) else span.text)


def _link(text: str, url: str) -> str:
    # Discord shows the backslashes in a link's text, so text that needs any stands beside its link.
    if text and not _MARKUP.search(text):
        return f"[{text}]({url})"
    return f"{escape(text)} [(link)]({url})"
