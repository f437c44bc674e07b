"""Turn one channel's lines into events, giving them the ids and times that they lack."""

import math
from typing import NamedTuple

from adapters.files.conversation import file_channel
from adapters.files.lines import Cast, Line, unlisted_reactions
from core.events import NO_TIME, Event, Message
from core.report import has_date
from core.text.periods import DAY, HOUR


class Dial(NamedTuple):
    """Places times that have no date."""

    start: float = NO_TIME
    turn: int = DAY  # after how long the clock starts again; 0 where it only counts up

    def place(self, seconds: float, previous: float) -> float:
        at = self.start + seconds
        behind = previous - at - HOUR  # a little disorder is not a new day
        return at + math.ceil(behind / self.turn) * self.turn if self.turn and behind > 0 else at


class ChannelBuilder:
    def __init__(self, first: Line, label: str, cast: Cast, dial: Dial) -> None:
        self.channel = file_channel(first.channel or label, first.channel, first.sender.id, first.text, first.at)
        self.at = NO_TIME  # of the last line
        self._cast = cast
        self._dial = dial
        self._messages: dict[str, Message] = {}

    def events_of(self, line: Line, position: int) -> list[Event]:
        """The line's message, then its reactions; nothing if it repeats an earlier line, id and all."""
        message_id = line.id or str(position)
        if twin := self._messages.get(message_id):
            if line.id and (twin.sender.id, twin.text, twin.tool) == (line.sender.id, line.text, line.tool):
                return []
            message_id = f"{message_id}~{len(self._messages) + 1}"
        if line.at is not None:
            self.at = line.at if has_date(line.at) else self._dial.place(line.at, self.at)
        thread = line.thread if line.thread != message_id else None
        if thread in self._messages:
            thread = self._messages[thread].thread or thread
        message = self._messages[message_id] = Message(
            id=message_id,
            at=self.at,
            sender=line.sender,
            text=line.text,
            thread=thread,
            reply_to=line.reply_to,
            url=line.url,
            unsure=line.unsure,
            unread=line.unread,
            tool=line.tool,
        )
        events: list[Event] = [message]
        if line.reactions:
            events += self._cast.reactions(line, message_id, self.at)
        if line.reacted_to:
            events.append(unlisted_reactions(message))
        return events
