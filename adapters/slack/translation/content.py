"""What a message says, wherever Slack keeps it: text, blocks or attachments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from adapters.slack.translation.fields import Record, number, part, parts, string
from adapters.slack.translation.markup import Markup, quoted, unescape
from adapters.slack.translation.people import Names
from core.chat.placeholders import UNFINISHED
from core.events import Person

_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\s]+\)")
_MARKDOWN_BOLD = re.compile(r"\*\*|^#{1,6} ", re.MULTILINE)
_UNFURL_MARKS = ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl", "is_msg_unfurl", "is_share")
_TEXTS = ("mrkdwn", "plain_text", "raw_text", "raw_number")
_CONTAINERS = ("alert", "card", "carousel", "container", "layout", "plan", "task_card", "video")
_WORDLESS = ("actions", "button", "call", "context_actions", "divider", "file", "icon", "image", "input", "url")
# These point at something, and need have no words.
_REFERENCES = ("text", "canvas", "canvas_message_unfurl", "file", "list_record", "message_mention", "team")
_DEEPEST = 12  # levels of JSON within a container

_BROKEN_OFF = "its stream broke off"
_UNKNOWN_BLOCK = "it has a kind of block that OnRecord cannot read"


@dataclass(frozen=True, slots=True)
class Content:
    text: str
    mentions: tuple[Person, ...]
    pings_group: bool
    unread: str | None


def content_of(message: Record, names: Names) -> Content:
    stream = string(message, "streaming_state")
    if stream == "in_progress":
        # Half a sentence can say the opposite of the whole.
        return Content("", (), pings_group=False, unread=UNFINISHED)
    markup = Markup(names)
    # With blocks, the text is only what a notification shows.
    pieces = [_blocks(message, markup) or _text(message, markup)]
    # Of a person's attachments, only a pasted table is their own. The rest preview links and other people's messages.
    read = _attachment if string(message, "bot_id") or message.get("subtype") == "bot_message" else _tables
    pieces += [read(item, markup) for item in parts(message, "attachments") if not any(map(item.get, _UNFURL_MARKS))]
    unread = markup.unread if stream in ("", "completed") else _BROKEN_OFF
    return Content(_lines(pieces).strip(), tuple(markup.mentions.values()), markup.pings_group, unread)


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


def _tables(holder: Record, markup: Markup) -> str:
    return _lines(_block(block, markup) for block in parts(holder, "blocks") if string(block, "type").endswith("table"))


def _block(block: Record, markup: Markup, depth: int = 0) -> str:
    match kind := string(block, "type"):
        case "rich_text":
            return _lines(_paragraph(paragraph, markup) for paragraph in parts(block, "elements"))
        case "section" | "header":
            return _lines(_text_object(text, markup) for text in [part(block, "text"), *parts(block, "fields")])
        case "context":
            return " ".join(filter(None, (_text_object(text, markup) for text in parts(block, "elements"))))
        case "markdown":
            return markup.mrkdwn(_MARKDOWN_BOLD.sub("", _MARKDOWN_LINK.sub(r"\1", string(block, "text"))))
        case "table" | "data_table" if isinstance(rows := block.get("rows"), list):
            cells = (" | ".join(_contents(row, markup, depth + 1)).replace("\n", " ") for row in rows)
            return _lines([string(block, "caption"), *cells])
        case _ if kind in _TEXTS:
            return _text_object(block, markup)
        case _ if kind in _CONTAINERS:
            return _lines(_contents({**block, "type": None, "fallback": None}, markup, depth + 1))
        case _ if kind not in _WORDLESS:
            markup.unread = _UNKNOWN_BLOCK
    return ""


def _contents(value: object, markup: Markup, depth: int) -> Iterator[str]:
    """The text of each block within a container, whichever fields hold them."""
    if depth > _DEEPEST:
        markup.unread = _UNKNOWN_BLOCK
    elif isinstance(value, dict) and value.get("type"):
        yield _block(value, markup, depth)
    elif isinstance(value, dict | list):
        if isinstance(value, dict) and (title := string(value, "title", "label")):
            yield title
        for child in value.values() if isinstance(value, dict) else value:
            yield from _contents(child, markup, depth + 1)


def _text_object(text: Record, markup: Markup) -> str:
    read = markup.mrkdwn if text.get("type") == "mrkdwn" else unescape
    return read(string(text, "text"))


def _paragraph(paragraph: Record, markup: Markup) -> str:
    match paragraph.get("type"):
        case "rich_text_list":
            numbered = paragraph.get("style") == "ordered"
            items = enumerate(parts(paragraph, "elements"), start=int(number(paragraph, "offset")) + 1)
            text = _lines((f"{place}. " if numbered else "• ") + _runs(item, markup) for place, item in items)
            return quoted(text) if paragraph.get("border") else text
        case "rich_text_quote":
            return quoted(_runs(paragraph, markup))
        case "rich_text_preformatted":
            return f"```{_runs(paragraph, markup)}```"
        case kind if kind != "rich_text_section":
            markup.unread = _UNKNOWN_BLOCK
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
        case "user" | "canvas_user_mention" if user_id := string(leaf, "user_id"):
            return markup.user(user_id)
        case "usergroup":
            return markup.group(markup.names.group(string(leaf, "usergroup_id")))
        case "broadcast":
            return markup.group(string(leaf, "range"))
        case "channel":
            return "#" + markup.names.channel(string(leaf, "channel_id"))
        case "emoji":
            return f":{string(leaf, 'name')}:"
    text = string(leaf, "text", "fallback", "url", "value")
    if not text and leaf.get("type") not in _REFERENCES:
        markup.unread = _UNKNOWN_BLOCK
    return text
