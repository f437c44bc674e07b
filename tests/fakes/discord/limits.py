"""The limits that Discord documents but its OpenAPI description leaves out or sets wider."""

import re

from tests.fakes.discord.screen import buttons_of
from tests.fakes.discord.server import RefusalError


def _length(text):
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def _ensure(holds, rule):
    if not holds:
        raise RefusalError(400, 50035, f"Invalid Form Body: {rule}", fault=True)


def check_message(body, files):
    embeds, rows, buttons = body.get("embeds") or [], body.get("components") or [], buttons_of(body)
    _ensure(body.get("content") or embeds or files or buttons, "a message cannot be empty")
    _ensure(_length(body.get("content")) <= 2000, "content has at most 2,000 characters")
    _ensure(len(str(body.get("nonce", ""))) <= 25, "a nonce has at most 25 characters")
    _ensure(len(embeds) <= 10 and len(files) <= 10, "at most 10 embeds and 10 files")
    _ensure(sum(map(_check_embed, embeds)) <= 6000, "embeds have at most 6,000 characters in all")
    _ensure(len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows), "at most 5 rows of 5 buttons")
    _ensure(all(1 <= _length(button["label"]) <= 80 for button in buttons), "a label has 1 to 80 characters")
    _ensure(all(1 <= _length(button["custom_id"]) <= 100 for button in buttons), "a custom_id has 1 to 100 characters")
    _ensure(len({button["custom_id"] for button in buttons}) == len(buttons), "custom_ids must differ")
    if any(len(content) > 10 * 1024 * 1024 for content in files.values()):
        raise RefusalError(413, 40005, "Request entity too large", fault=True)


def _check_embed(embed):
    """Returns how much of the 6,000 characters it takes."""
    fields = embed.get("fields", [])
    texts = [(embed.get("title"), 256), (embed.get("description"), 4096), (embed.get("footer", {}).get("text"), 2048)]
    texts += [(field[part], limit) for field in fields for part, limit in (("name", 256), ("value", 1024))]
    _ensure(len(fields) <= 25 and all(_length(text) <= limit for text, limit in texts), "an embed is too long")
    _ensure(any(text for text, _ in texts), "an embed cannot be empty")
    return sum(_length(text) for text, _ in texts)


def check_commands(commands):
    for command in commands:
        if command.get("type", 1) == 1:
            _check_slash_part(command)
        else:
            _ensure(1 <= len(command["name"]) <= 32, "a name has 1 to 32 characters")
            _ensure(not command.get("description"), "a context menu has no description")


def _check_slash_part(part):
    name, options = part["name"], part.get("options") or []
    _ensure(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"{name!r} is not a valid name")
    _ensure(1 <= len(part["description"]) <= 100, "a description has 1 to 100 characters")
    _ensure(len(options) <= 25 and len(part.get("choices", [])) <= 25, "at most 25 options and 25 choices")
    _ensure(len({option["name"] for option in options}) == len(options), "option names must differ")
    required = [option.get("required", False) for option in options]
    _ensure(required == sorted(required, reverse=True), "required options come before the others")
    for option in options:
        _check_slash_part(option)
