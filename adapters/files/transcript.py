"""Gather the lines of a file that has no platform ids, and make conversations of them."""

import re
from datetime import UTC, date, datetime, time
from itertools import pairwise

from adapters.files.conversation import Conversation, file_channel, time_of
from adapters.files.lines import Cast, Line
from adapters.files.options import ReadOptions
from adapters.files.records import NO_TEXT, read_record
from adapters.files.skips import BadRecordError, Skips
from adapters.files.source import Source
from adapters.files.times import DAY, Clock
from core.events import NO_TIME, Event, Gap, Message
from core.report import has_date

_ZOOM_START = re.compile(r"GMT(\d{8})-(\d{6})")
_DATE_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)")


class Transcript:
    def __init__(self, source: Source, options: ReadOptions, skips: Skips) -> None:
        self.source = source
        self.options = options
        self.skips = skips
        self.cast = Cast()
        self.clock = Clock(options)
        # A skipped record keeps its place, since ids default to the position in the file.
        self._lines: list[Line | None] = []
        self._holes: set[int] = set()

    def add(self, line: Line) -> None:
        self._lines.append(line)

    def add_record(self, record: object, number: int, channel: str = "") -> None:
        try:
            line = read_record(record, self.cast, self.clock, number)
        except BadRecordError as error:
            self.damaged(f"line {number}, record {len(self._lines) + 1}", error)
            return
        if line is None:
            self.skips.add(NO_TEXT, f"line {number}")
        self._lines.append(line._replace(channel=channel) if channel and line and not line.channel else line)

    def damaged(self, place: str, cause: object) -> None:
        """What could not be read may have been a ballot or an answer, so it leaves a gap in the record."""
        self.skips.damaged(place, cause)
        self._holes.add(len(self._lines))
        self._lines.append(None)

    def conversations(self, label: str = "", *, elapsed: bool = False) -> list[Conversation]:
        """`label` names a channel that the lines do not. With `elapsed`, times count from a recording's start."""
        self.clock.settle(self.source.name)
        lines = self._lines
        positions = list(range(len(lines)))
        if _is_newest_first(lines):
            positions.reverse()
        # Where threads point at positions, the positions must stay those of the file.
        keep_positions = any(line.thread or line.reply_to for line in lines if line and not line.id)
        builders: dict[str, _Builder] = {}
        start = self._start(elapsed)
        holes = 0
        for count, position in enumerate(positions, 1):
            line, lines[position] = lines[position], None
            if line is None:
                holes += position in self._holes
                continue
            if line.channel not in builders:
                builders[line.channel] = _Builder(line, label or self.source.path.stem, start, self.cast, self.skips)
            builders[line.channel].add(line, line.id or str(position + 1 if keep_positions else count), holes)
        return [builder.finish(holes) for builder in builders.values()]

    def _start(self, elapsed: bool) -> float:
        """The moment from which times without a date count: from --date, or else from the file's name."""
        name, day = self.source.path.name, self.options.day
        try:
            if not day and elapsed and (zoom := _ZOOM_START.search(name)):
                return datetime.fromisoformat(f"{zoom[1]}T{zoom[2]}Z").timestamp()
            if not day and (dated := _DATE_IN_NAME.search(name)):
                day = date.fromisoformat(dated[0])
        except ValueError:
            return NO_TIME
        return max(NO_TIME, datetime.combine(day, time(), self.options.zone or UTC).timestamp()) if day else NO_TIME


def _is_newest_first(lines: list[Line | None]) -> bool:
    """Whether time mostly runs backwards. Channels are taken apart, since a file may list one after another."""
    latest: dict[str, float] = {}
    backwards = 0
    for line in lines:
        if line and line.at is not None:
            before = latest.get(line.channel, line.at)
            # A clock without a date that falls by half a day or more has passed midnight.
            fell = line.at < before and (has_date(before) or before - line.at < DAY / 2)
            backwards += 1 if fell else -(line.at != before)
            latest[line.channel] = line.at
    return backwards > 0


class _Builder:
    """One channel's events."""

    def __init__(self, first: Line, label: str, start: float, cast: Cast, skips: Skips) -> None:
        self._channel = file_channel(first.channel or label, first.channel, first.sender.id, first.text, first.at)
        self._start = start
        self._cast = cast
        self._skips = skips
        self._events: list[Event] = []
        self._messages: dict[str, Message] = {}
        self._at = NO_TIME
        self._holes = 0

    def add(self, line: Line, message_id: str, holes: int) -> None:
        if message_id in self._messages:
            twin = self._messages[message_id]
            if (twin.sender.id, twin.text) == (line.sender.id, line.text):
                self._skips.add("repeats an earlier message", f"id {message_id}")
                return
            message_id = f"{message_id}~{len(self._messages) + 1}"
        at = self._at if line.at is None else line.at if has_date(line.at) else self._dated(line.at)
        if holes > self._holes:
            self._gap(at, holes)
        self._at = at
        thread = line.thread if line.thread != message_id else None
        if thread in self._messages:
            thread = self._messages[thread].thread or thread
        message = self._messages[message_id] = Message(
            id=message_id,
            at=at,
            sender=line.sender,
            text=line.text,
            thread=thread,
            reply_to=line.reply_to,
            url=line.url,
        )
        self._events.append(message)
        if line.reactions:
            self._events.extend(self._cast.reactions(line, message_id, at))

    def _dated(self, seconds: float) -> float:
        at = self._start + seconds
        behind = self._at - at
        return at + (behind + DAY / 2) // DAY * DAY if behind > DAY / 2 else at

    def _gap(self, until: float, holes: int) -> None:
        self._holes = holes
        self._events.append(Gap(at=min(self._at, until), until=until, reason="a record that could not be read"))

    def finish(self, holes: int) -> Conversation:
        if holes > self._holes:
            self._gap(self._at, holes)
        if any(later.at < earlier.at for earlier, later in pairwise(self._events)):
            self._events.sort(key=time_of)
        return Conversation(self._channel, self._events)
