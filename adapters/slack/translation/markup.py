"""Slack's mrkdwn as the core's text."""

import re

from adapters.slack.translation.people import Names
from core.events import Person

_TOKEN = re.compile(r"<([^<>|\s][^<>|\n]*)(?:\|([^<>]*))?>")
# Code, tokens and emoji names hold `*`, `_` and `~` that are not formatting.
_LITERAL = re.compile(r"```.+?```|`[^`\n]+`|<[^<>\n]+>|:[\w+-]{1,100}:", re.DOTALL)
_EMPHASIS = re.compile(r"(?<![^\W_])([*_])(?=[^\s*_]|(?!\1)[*_])([^\n]{1,1000}?)(?<=\S)\1(?![^\W_])")
_STRIKE = re.compile(r"(?<![\w~])~(?=\S)([^~\n]+)(?<=\S)~(?![\w~])")
_QUOTE = re.compile(r"^(?:&gt;|>) ?", re.MULTILINE)
_QUOTE_TO_THE_END = re.compile(r"^(?:&gt;|>){3}\s*(.*)", re.MULTILINE | re.DOTALL)
_HELD = "\0"
_BROADCASTS = frozenset({"here", "channel", "everyone"})


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.rstrip("\n").split("\n"))


class Markup:
    """Reads the pieces of one message, and keeps track of whom they ping and of what could not be read."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.mentions: dict[str, Person] = {}
        self.pings_group = False
        self.unread: str | None = None

    def user(self, user_id: str, label: str = "") -> str:
        person = self.mentions.setdefault(user_id, self.names.person(user_id, label))
        return f"@{person.name}"

    def group(self, name: str) -> str:
        self.pings_group = True
        return f"@{name}"

    def mrkdwn(self, source: str) -> str:
        source = source.replace(_HELD, "")
        literals = iter(_LITERAL.findall(source))
        text = _LITERAL.sub(_HELD, source)
        text = _QUOTE_TO_THE_END.sub(lambda match: quoted(match[1]), text)
        text = _QUOTE.sub("> ", text)
        for _ in ("bold", "italic"):
            text = _EMPHASIS.sub(r"\2", text)
        text = unescape(_STRIKE.sub(r"~~\1~~", text))
        return re.sub(_HELD, lambda _: self.tokens(next(literals)), text)

    def tokens(self, source: str) -> str:
        """Tokens are read before anything is unescaped, so that a typed "<@U1>" stays text."""
        pieces, position = [], 0
        for match in _TOKEN.finditer(source):
            pieces.append(unescape(source[position : match.start()]))
            pieces.append(self._token(unescape(match[1]), unescape(match[2] or "")))
            position = match.end()
        return "".join(pieces) + unescape(source[position:])

    def _token(self, target: str, label: str) -> str:
        sigil, name = target[0], target[1:]
        if sigil == "@" and name:
            return self.user(name, label)
        if sigil == "#":
            return "#" + self.names.channel(name, label)
        if sigil == "!" and name in _BROADCASTS:
            return self.group(name)
        if target.startswith("!subteam^"):
            return self.group(self.names.group(name.partition("^")[2], label))
        return label or target.removeprefix("mailto:")
