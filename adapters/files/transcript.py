"""Gather the lines of a file that has no platform ids, and make conversations of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import Any

from adapters.files.builder import ChannelBuilder, Dial
from adapters.files.conversation import Conversation, time_of
from adapters.files.lines import Cast, Line, Lines, message_text
from adapters.files.options import ReadOptions
from adapters.files.records import NO_TEXT, read_record
from adapters.files.skips import HEADING, REPEAT, UNPARSED, UNREADABLE, BadRecordError, Skips
from adapters.files.source import Source
from adapters.files.times import Clock
from core.events import NO_TIME, Event, Gap, Person
from core.report import has_date
from core.text.periods import DAY, HOUR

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
        self._lines = Lines()
        self._holes: set[int] = set()

    def paragraphs(self, opens: Callable[[str], re.Match[str] | None]) -> Iterator[tuple[int, re.Match[str], str]]:
        """Each message's line number, its opening line's match (which has a group `text`), and its whole text."""
        current: tuple[int, re.Match[str]] | None = None
        lines: list[str] = []
        for number, line in self.source.lines(self.options.encoding):
            if opening := opens(line):
                if current:
                    yield *current, "\n".join(lines).strip()
                current, lines = (number, opening), [opening["text"].strip()]
            elif current:
                lines.append(line.strip())
            elif line.strip():
                self.skips.add(HEADING, f"line {number}")
        if current:
            yield *current, "\n".join(lines).strip()

    def add_said(
        self, who: str | Person, text: str, number: int, when: str | float | None, *, unsure: bool = False
    ) -> None:
        try:
            at, offset = (None, None) if when is None else self.clock.read(when, number)
            if isinstance(who, str):
                who = self.cast.speaker(who, utc_offset=offset)
            elif offset:
                who = replace(who, utc_offset=offset)
            self._lines.append(Line(who, message_text(text), at, unsure=unsure))
        except BadRecordError as error:
            self.damaged(f"line {number}", error)

    def add_record(self, record: object, number: int, channel: str = "", **details: Any) -> None:
        """`details` are fields of the line that the record has no key for."""
        try:
            line = read_record(record, self.cast, self.clock, number)
        except BadRecordError as error:
            self.damaged(f"line {number}, record {len(self._lines) + 1}", error)
            return
        if line is None:
            self.skips.add(NO_TEXT, f"line {number}")
        elif channel or details:
            line = line._replace(channel=line.channel or channel, **details)
        self._lines.append(line)

    def damaged(self, place: str, cause: object) -> None:
        """What could not be read may have been a ballot or an answer, so it leaves a gap in the record."""
        self.skips.damaged(place, cause)
        self.add_gap()

    def add_unparsed(self, number: int) -> None:
        """A line that may be anyone's, in a file that is otherwise sound."""
        self.skips.add(UNPARSED, f"line {number}")
        self.add_gap()

    def add_gap(self) -> None:
        self._holes.add(len(self._lines))
        self._lines.append(None)

    def conversations(self, label: str = "", *, elapsed: bool = False) -> list[Conversation]:
        """`label` names a channel that the lines do not. With `elapsed`, times count from a recording's start."""
        self.clock.settle(self.source.name)
        lines, self._lines = self._lines, Lines()
        positions = range(len(lines))
        if not elapsed and _is_newest_first(lines):
            positions = positions[::-1]
        # Where threads point at positions, the positions must stay those of the file.
        keep_positions = not any(lines.column("id")) and any(lines.column("thread") + lines.column("reply_to"))
        dial = Dial(self._start(elapsed), 0 if elapsed else _turn_of(lines))
        channels: dict[str, _Channel] = {}
        holes = 0
        for count, position in enumerate(positions, 1):
            line = lines[position]
            if line is None:
                holes += position in self._holes
                continue
            if line.channel not in channels:
                builder = ChannelBuilder(line, label or self.source.path.stem, self.cast, dial)
                channels[line.channel] = _Channel(builder)
            if not channels[line.channel].add(line, position + 1 if keep_positions else count, holes):
                self.skips.add(REPEAT, f"id {line.id}")
        return [channel.finish(holes) for channel in channels.values()]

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


def _is_newest_first(lines: Lines) -> bool:
    """Whether time mostly runs backwards. Channels are taken apart, since a file may list one after another."""
    latest: dict[str, float] = {}
    backwards = 0
    for channel, at in zip(lines.column("channel"), lines.column("at"), strict=True):
        if at is not None:
            before = latest.get(channel, at)
            # A clock without a date that falls by half a day or more has passed midnight.
            fell = at < before and (has_date(before) or before - at < DAY / 2)
            backwards += 1 if fell else -(at != before)
            latest[channel] = at
    return backwards > 0


def _turn_of(lines: Lines) -> int:
    """After how long the clock of a log without dates starts again. Some show 12:59, then 01:00."""
    hours = {int(at // HOUR) for at in lines.column("at") if at is not None and not has_date(at)}
    return 0 if max(hours, default=0) > 24 else DAY // 2 if {1, 12} <= hours <= set(range(1, 13)) else DAY


class _Channel:
    """One channel's events. `holes` counts the file's unreadable records so far, any of which may have been here."""

    def __init__(self, builder: ChannelBuilder) -> None:
        self._builder = builder
        self._events: list[Event] = []
        self._holes = 0

    def add(self, line: Line, position: int, holes: int) -> bool:
        before = self._builder.at
        events = self._builder.events_of(line, position)
        if holes > self._holes:
            self._gap(before, holes)
        self._events += events
        return bool(events)

    def finish(self, holes: int) -> Conversation:
        if holes > self._holes:
            self._gap(self._builder.at, holes)
        self._events.sort(key=time_of)
        return Conversation(self._builder.channel, self._events)

    def _gap(self, since: float, holes: int) -> None:
        self._holes = holes
        self._events.append(Gap(at=min(since, self._builder.at), until=self._builder.at, reason=UNREADABLE))
