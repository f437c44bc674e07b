"""The JSON forms of answers, where they add to those of the reports."""

from typing import Any

from adapters.reports.json_report import finding_json, timestamp
from core.events import Channel, Message
from core.findings import Finding


def finding_form(finding: Finding) -> dict[str, Any]:
    """With what a report says by where it lists a finding."""
    return finding_json(finding) | {"channel_key": finding.channel_key, "withdrawal": finding.withdrawal}


def channel_form(channel: Channel) -> dict[str, Any]:
    return {"channel": channel.label, "key": channel.key, "platform": channel.platform}


def message_form(channel: Channel, message: Message) -> dict[str, Any]:
    return {
        "id": message.id,
        "channel": channel.label,
        "channel_key": channel.key,
        "thread": message.thread,
        "sender": message.sender.name,
        "bot": message.sender.bot,
        "content": message.text,
        "timestamp": timestamp(message.at),
        "edited": message.edited_at is not None,
        "url": message.url,
    }
