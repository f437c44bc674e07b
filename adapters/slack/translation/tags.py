"""The mark on the bot's own messages: a block id, which history and exports both give back."""

from adapters.slack.translation.fields import Record, parts, string

TAG_PREFIX = "onrecord:"


def tag_of(message: Record) -> str | None:
    """The tag that OnRecord posted this message with, if it has one."""
    block_ids = (string(block, "block_id") for block in parts(message, "blocks"))
    return next((found.removeprefix(TAG_PREFIX) for found in block_ids if found.startswith(TAG_PREFIX)), None)
