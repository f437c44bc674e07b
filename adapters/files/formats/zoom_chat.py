"""Zoom's meeting chat, as the app saves it and as a cloud recording has it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from adapters.files.conversation import Conversation
from adapters.files.meetings import as_meeting
from adapters.files.paragraphs import paragraphs
from adapters.files.transcript import Transcript
from core.events import Event, Message, Reaction

OPENING = re.compile(
    r"(?P<when>(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d)"
    r"(?:\s{1,3}From\s(?P<saved>[^:]{1,200}):|\t(?P<recorded>[^\t:]{1,100}):\t)(?P<text>.*)"
)
_RECIPIENT = re.compile(r"\s[Tt]o\s(?!.*\s[Tt]o\s)")
_PRIVATE = re.compile(r"\((?:direct message|privately)\)", re.IGNORECASE)
_QUOTED = r'["“](?P<quote>.{0,200}?)(?:\.\.\.|…)?["”]'
_REPLY = re.compile(rf"Replying to {_QUOTED}:?\s*\n(?P<text>.*)", re.DOTALL)
_REACTION = re.compile(rf'Reacted to {_QUOTED} with "?(?P<emoji>[^\s"]+)"?', re.DOTALL)
_REMOVAL = re.compile(rf'Removed an? "?(?P<emoji>[^\s"]+)"? reaction from {_QUOTED}', re.DOTALL)
_QUOTED_WITHIN = 500  # messages


def read_zoom_chat(transcript: Transcript) -> list[Conversation]:
    elapsed = False
    for number, opening, text in paragraphs(transcript, OPENING.match):
        elapsed = bool(opening["recorded"])
        if _PRIVATE.search(opening["saved"] or ""):
            transcript.skips.add("a direct message, which the meeting did not see", f"line {number}")
        else:
            name = opening["recorded"] or _RECIPIENT.split(opening["saved"])[0]
            transcript.add_said(name, text, number, opening["when"])
    return [
        as_meeting(found.channel, _linked(found.events, transcript), spoken=False)
        for found in transcript.conversations(elapsed=elapsed)
    ]


def _linked(events: list[Event], transcript: Transcript) -> Iterator[Event]:
    """Zoom writes replies and reactions as messages that quote the first words of their target."""
    said: list[Message] = []

    def target(quote: str) -> Message | None:
        words = " ".join(quote.split())
        return next(
            (item for item in reversed(said[-_QUOTED_WITHIN:]) if " ".join(item.text[:400].split()).startswith(words)),
            None,
        )

    for event in events:
        if not isinstance(event, Message):
            yield event
        elif mark := _REACTION.fullmatch(event.text) or _REMOVAL.fullmatch(event.text):
            if found := target(mark["quote"]):
                added = mark.re is _REACTION
                yield Reaction(at=event.at, message_id=found.id, person=event.sender, emoji=mark["emoji"], added=added)
            else:
                transcript.skips.add("a reaction to a message that is not in the file")
        else:
            if reply := _REPLY.fullmatch(event.text):
                found = target(reply["quote"])
                event = replace(event, text=reply["text"].strip(), thread=(found.thread or found.id) if found else None)
            said.append(event)
            yield event
