"""What a message says, wherever Slack keeps it: text, blocks or attachments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from adapters.slack.translation.fields import Record, part, parts, string
from adapters.slack.translation.markup import Markup, quoted, unescape
from adapters.slack.translation.people import Names
from core.events import Person

_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\s]+\)")
_MARKDOWN_BOLD = re.compile(r"\*\*|^#{1,6} ", re.MULTILINE)
_UNFURL_MARKS = ("from_url", "original_url", "app_unfurl_url", "is_msg_unfurl", "is_share")


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    mentions: tuple[Person, ...]
    pings_group: bool


def wording_of(message: Record, names: Names) -> Wording:
    markup = Markup(names)
    # With blocks, the text is only what a notification shows.
    pieces = [_blocks(message, markup) or _text(message, markup)]
    if string(message, "bot_id") or message.get("subtype") == "bot_message":
        # On a person's post, attachments are previews of links and of other people's messages.
        own = [item for item in parts(message, "attachments") if not any(map(item.get, _UNFURL_MARKS))]
        pieces += [_attachment(attachment, markup) for attachment in own]
    return Wording(_lines(pieces).strip(), tuple(markup.mentions.values()), markup.pings_group)


def _lines(pieces: Iterable[str]) -> str:
    return "\n".join(piece.rstrip("\n") for piece in pieces if piece)


def _text(message: Record, markup: Markup) -> str:
    read = markup.tokens if message.get("mrkdwn") is False else markup.mrkdwn
    return read(string(message, "text"))


def _attachment(attachment: Record, markup: Markup) -> str:
    pieces = [markup.mrkdwn(string(attachment, key)) for key in ("pretext", "title", "text")]
    for field in parts(attachment, "fields"):
        pieces.append(markup.mrkdwn(": ".join(filter(None, [string(field, "title"), string(field, "value")]))))
    return _lines([*pieces, _blocks(attachment, markup)]) or markup.mrkdwn(string(attachment, "fallback"))


def _blocks(holder: Record, markup: Markup) -> str:
    return _lines(_block(block, markup) for block in parts(holder, "blocks"))


def _block(block: Record, markup: Markup) -> str:
    match block.get("type"):
        case "rich_text":
            return _lines(_paragraph(paragraph, markup) for paragraph in parts(block, "elements"))
        case "section" | "header":
            return _lines(_text_object(text, markup) for text in [part(block, "text"), *parts(block, "fields")])
        case "context":
            return " ".join(filter(None, (_text_object(text, markup) for text in parts(block, "elements"))))
        case "markdown":
            return markup.mrkdwn(_MARKDOWN_BOLD.sub("", _MARKDOWN_LINK.sub(r"\1", string(block, "text"))))
    return ""


def _text_object(text: Record, markup: Markup) -> str:
    read = markup.mrkdwn if text.get("type") == "mrkdwn" else unescape
    return read(string(text, "text"))


def _paragraph(paragraph: Record, markup: Markup) -> str:
    match paragraph.get("type"):
        case "rich_text_list":
            numbered = paragraph.get("style") == "ordered"
            items = enumerate(parts(paragraph, "elements"), start=1)
            return _lines((f"{place}. " if numbered else "• ") + _runs(item, markup) for place, item in items)
        case "rich_text_quote":
            return quoted(_runs(paragraph, markup))
        case "rich_text_preformatted":
            return f"```{_runs(paragraph, markup)}```"
    return _runs(paragraph, markup)


def _runs(paragraph: Record, markup: Markup) -> str:
    runs = []
    for mark, leaves in groupby(parts(paragraph, "elements"), key=_mark):
        text = "".join(_leaf(leaf, markup) for leaf in leaves)
        runs.append("\n".join(_marked(line, mark) for line in text.split("\n")))
    return "".join(runs)


def _mark(leaf: Record) -> str:
    style = part(leaf, "style")
    return "`" if style.get("code") else "~~" if style.get("strike") else ""


def _marked(line: str, mark: str) -> str:
    words = line.strip()
    return line.replace(words, mark + words + mark, 1) if words and mark else line


def _leaf(leaf: Record, markup: Markup) -> str:
    match leaf.get("type"):
        case "user" if user_id := string(leaf, "user_id"):
            return markup.user(user_id)
        case "usergroup":
            return markup.group(markup.names.group(string(leaf, "usergroup_id")))
        case "broadcast":
            return markup.group(string(leaf, "range"))
        case "channel":
            return "#" + markup.names.channel(string(leaf, "channel_id"))
        case "emoji":
            return f":{string(leaf, 'name')}:"
    return string(leaf, "text", "fallback", "url", "value")
