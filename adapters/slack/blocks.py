"""Cards as Block Kit.

All wording goes into rich_text leaves, which Slack shows as they are: nothing in them can ping, format or unfurl.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeAlias

from adapters.slack.translation.fields import TAG_PREFIX
from core.chat.cards import Button, Card, Code, File, Link, Moment, Section, Span, Strong
from core.chat.lines import joined
from core.chat.plain import plain_span, plain_text

Block: TypeAlias = dict[str, Any]

_MOST_SECTIONS = 46  # of a message's 50 blocks; the rest are for the title, a note and the buttons
_MOST_JSON = 12_000  # bytes; Slack refuses blocks past an undocumented total of about 13,000
_LONGEST_TITLE = 150
_LONGEST_LABEL = 75
_LONGEST_URL = 3_000
_LONGEST_NOTIFICATION = 300
_MOST_BUTTONS = 25
_LONGEST_SECTION = 3_000
_WHOLE = "onrecord-answer.txt"


@dataclass(frozen=True, slots=True, kw_only=True)
class Rendering:
    text: str
    blocks: tuple[Block, ...]
    buttons: tuple[Block, ...]
    files: tuple[File, ...]
    cut: bool

    def message(self, *, tag: str = "", note: str = "") -> dict[str, Any]:
        """The arguments that every way of sending a message takes."""
        noted = [_rich_text([_text(note, "italic")])] if note else []
        blocks = [*self.blocks, *noted, *self.buttons]
        return {
            "blocks": [{**blocks[0], "block_id": TAG_PREFIX + tag}, *blocks[1:]],
            "text": self.text,
            "mrkdwn": False,
            "parse": "none",
            "link_names": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }


def render(card: Card) -> Rendering:
    title = (card.title or "").strip()
    blocks = [{"type": "header", "text": _plain(title, _LONGEST_TITLE)}] if title else []
    paragraphs = [leaves for section in card.sections if (leaves := _leaves(section))]
    cut = len(paragraphs) > _MOST_SECTIONS or len(title) > _LONGEST_TITLE
    room = _MOST_JSON
    for leaves in paragraphs[:_MOST_SECTIONS]:
        fitting = _fit(leaves, room)
        blocks.append(_rich_text(fitting))
        room -= _size(blocks[-1])
        if fitting != leaves:
            cut = True
            break
    whole = [File(name=_WHOLE, content=plain_text(card, links=True).encode(errors="replace"))] if cut else []
    buttons = [_button(place, button) for place, button in enumerate(card.buttons[:_MOST_BUTTONS])]
    return Rendering(
        text=_notification(card),
        blocks=tuple(blocks or [_rich_text([_text("…")])]),
        buttons=({"type": "actions", "elements": buttons},) if buttons else (),
        files=(*whole, *([card.file] if card.file and card.file.content else [])),
        cut=cut,
    )


def without_rich_text(message: dict[str, Any]) -> dict[str, Any]:
    """The same message in plain-text sections, with each link's address written out."""
    by_type: defaultdict[str, list[Block]] = defaultdict(list)
    for block in message["blocks"]:
        by_type[block["type"]].append(block)
    text = "\n\n".join("".join(map(_written_out, block["elements"][0]["elements"])) for block in by_type["rich_text"])
    pieces = (text[start : start + _LONGEST_SECTION] for start in range(0, len(text), _LONGEST_SECTION))
    sections = [{"type": "section", "text": _plain(piece, _LONGEST_SECTION)} for piece in pieces]
    return {**message, "blocks": [*by_type["header"], *sections, *by_type["actions"]]}


def _written_out(leaf: Block) -> str:
    return f"{leaf['text']} ({leaf['url']})" if leaf["type"] == "link" else str(leaf.get("text") or leaf["fallback"])


def action_of(action_id: str) -> str:
    return action_id.partition(":")[2]


def _notification(card: Card) -> str:
    """The fallback text. Slack reads its tokens whatever the blocks say, so it is escaped too."""
    text = _shortened(" ".join(plain_text(card).split()), _LONGEST_NOTIFICATION) or "…"
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _leaves(section: Section) -> list[Block]:
    spans = (span for span in joined(section.with_heading, "\n") if plain_span(span))  # Slack refuses an empty leaf
    leaves: list[Block] = []
    # Each leaf takes room of its own, so plain text that runs on shares one.
    for is_plain, run in groupby(spans, lambda span: isinstance(span, str)):
        joining = list(run)
        leaves += map(_leaf, ["".join(map(plain_span, joining))] if is_plain else joining)
    return leaves


def _leaf(span: Span) -> Block:
    match span:
        case Strong(text):
            return _text(text, "bold")
        case Code(text):
            return _text(text, "code")
        case Link(text, url) if url.startswith(("https://", "http://")) and len(url) <= _LONGEST_URL:
            return {"type": "link", "url": url, "text": text}
        case Moment(at, with_date):
            form = "{date_short} {time}" if with_date else "{time}"
            return {"type": "date", "timestamp": int(at), "format": form, "fallback": plain_span(span)}
    return _text(plain_span(span))


def _fit(leaves: list[Block], room: int) -> list[Block]:
    for place, leaf in enumerate(leaves):
        if _size(leaf) > room:
            text = leaf["text"] if leaf["type"] == "text" else ""
            kept = text[: max(room, 0)]
            while kept and _size(kept) > room:
                kept = kept[: len(kept) * 3 // 4]
            return [*leaves[:place], _text(kept + "…")]
        room -= _size(leaf)
    return leaves


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _text(text: str, style: str = "") -> Block:
    return {"type": "text", "text": text} | ({"style": {style: True}} if style else {})


def _rich_text(leaves: list[Block]) -> Block:
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": leaves}]}


def _plain(text: str, longest: int) -> Block:
    return {"type": "plain_text", "text": _shortened(text, longest), "emoji": False}


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _button(place: int, button: Button) -> Block:
    # Action ids must differ within a block, and a value may not be empty.
    element = {"type": "button", "text": _plain(button.label, _LONGEST_LABEL), "action_id": f"{place}:{button.action}"}
    return element | ({"value": button.value} if button.value else {})
