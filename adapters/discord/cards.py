"""A card as an embed with buttons and files, within Discord's limits."""

import re
from dataclasses import dataclass, replace
from io import BytesIO
from urllib.parse import quote

import discord

from core.chat.cards import Button, Card, Code, File, Link, Moment, Span, Strong
from core.chat.lines import joined
from core.chat.plain import plain_text
from core.findings import Verdict

_TITLE = 256
_DESCRIPTION = 4096
_LABEL = 80
_BUTTONS = 25
_FILE_BYTES = 10 * 1024 * 1024
_WHOLE = "onrecord.txt"
_CUT = "…\n\n*The whole of this is in the attached file.*"
_TOO_BIG = "\n\n*A file was left out: it is over Discord's limit of 10 MiB.*"
_COLOURS = {
    Verdict.SUPPORTED: 0x2E9E5B,
    Verdict.CONTRADICTED: 0xD83C3E,
    Verdict.DISPUTED: 0xE5B100,
    Verdict.UNVERIFIABLE: 0x8A8F98,
}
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


@dataclass(frozen=True, slots=True)
class Rendered:
    """Sending uses up a file and a view, so each attempt takes new ones."""

    embed: discord.Embed
    buttons: tuple[Button, ...]
    attached: tuple[File, ...]

    def files(self) -> list[discord.File]:
        return [discord.File(BytesIO(file.content), re.sub(r"[^\w.-]", "_", file.name)) for file in self.attached]

    def view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for position, button in enumerate(self.buttons):
            # The position is there because Discord refuses two buttons with one id.
            custom_id = f"{position}|{button.action}|{button.value}"
            view.add_item(discord.ui.Button(label=_shortened(button.label, _LABEL), custom_id=custom_id))
        # A press is understood from its id alone, so discord.py need not keep the view.
        view.stop()
        return view


def pressed(custom_id: str) -> tuple[str, str]:
    """The action and the value of a button."""
    action, _, value = custom_id.partition("|")[2].partition("|")
    return action, value


def carries(message: discord.Message, tag: str) -> bool:
    return any(embed.footer.text == _footer(tag) for embed in message.embeds)


def render(card: Card, *, tag: str | None = None) -> Rendered:
    title = escape(card.title or "")
    spans = list(joined((joined(section.with_heading, "\n") for section in card.sections), "\n\n"))
    if _length(title) > _TITLE or "\n" in title:
        title, spans = "", [Strong(card.title or ""), "\n\n", *spans]
    files = [card.file] if card.file else []
    text, cut = _fitted(spans, _DESCRIPTION - len(_CUT) - len(_TOO_BIG))
    if cut:
        files.insert(0, File(name=_WHOLE, content=well_formed(plain_text(card, links=True)).encode()))
    attached = tuple(file for file in files if len(file.content) <= _FILE_BYTES)
    text += (_CUT if cut else "") + (_TOO_BIG if len(attached) < len(files) else "")
    embed = discord.Embed(
        title=title or None,
        description=text.strip() or (None if title else "\u200b"),
        colour=_COLOURS[card.verdict] if card.verdict else None,
    )
    if tag:
        embed.set_footer(text=_footer(tag))
    return Rendered(embed, card.buttons[:_BUTTONS], attached)


def _footer(tag: str) -> str:
    return f"ref {tag}"


def _fitted(spans: list[Span], room: int) -> tuple[str, bool]:
    """As much as fits, and whether anything was cut. Text is cut before it is escaped, so markup is never split."""
    parts: list[str] = []
    for span in spans:
        part = markup(span)
        if _length(part) > room:
            return "".join(parts) + _start_of(span, room), True
        parts.append(part)
        room -= _length(part)
    return "".join(parts), False


def _start_of(span: Span, room: int) -> str:
    if isinstance(span, Moment):
        return ""
    text = (span if isinstance(span, str) else span.text)[:room]
    while text:
        part = markup(text if isinstance(span, str) else replace(span, text=text))
        if _length(part) <= room:
            return part
        text = text[: len(text) * 9 // 10]
    return ""


def _shortened(text: str, limit: int) -> str:
    text = well_formed(text)
    return (
        text
        if _length(text) <= limit
        else text.encode("utf-16-le")[: 2 * limit - 2].decode("utf-16-le", "ignore") + "…"
    )


def _length(text: str) -> int:
    """An emoji counts as two, which is the stricter of the ways in which Discord counts."""
    return len(text.encode("utf-16-le")) // 2
