"""The minutes of a call that was heard, with its transcript, as its host is offered them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from adapters.store.store import Store
from bot.features.meeting_cards import DISCARD_MINUTES, POST_MINUTES, UNCLEAR
from core.chat.cards import Button, Card, File
from core.chat.minutes import minutes_card
from core.events import END_OF_TIME, Channel, Gap, Message
from core.findings import Finding
from core.judge import Judge
from core.record import minutes
from core.record.entries import LAST_ARRIVAL
from core.record.meetings import find_meeting, openings
from core.record.record import Record


@dataclass(frozen=True, slots=True)
class MinutesKey:
    """What a button must carry, since it may be pressed in a direct message, and after a restart."""

    channel: Channel
    milliseconds: int
    host_id: str

    @property
    def start(self) -> float:
        return self.milliseconds / 1000

    @property
    def value(self) -> str:
        return f"{self.channel.workspace}/{self.channel.id}/{self.milliseconds}/{self.host_id}"

    @classmethod
    def of(cls, platform: str, value: str) -> "MinutesKey":
        workspace, channel_id, milliseconds, host_id = value.split("/")
        return cls(Channel(platform=platform, workspace=workspace, id=channel_id), int(milliseconds), host_id)


def as_draft(minutes: Card, key: MinutesKey) -> Card:
    buttons = (
        Button(label="Post the minutes", action=POST_MINUTES, value=key.value),
        Button(label="Discard", action=DISCARD_MINUTES, value=key.value),
    )
    return replace(minutes, buttons=buttons)


async def minutes_of(store: Store, channel: Channel, start: float) -> Card | None:
    """None where no such meeting is on record."""
    return await store.consult(channel, partial(_card, start, await store.findings(channel, since=start)))


def _card(start: float, findings: list[Finding], judge: Judge) -> Card | None:
    record = judge.record
    calls = (each for each in openings(record, (start, 0), (start, LAST_ARRIVAL)) if each.turn is None)
    meeting = next((find_meeting(record, each.meeting) for each in calls), None)
    if meeting is None:
        return None
    said = [turn.message for turn in meeting.turns]
    end = max([meeting.end or END_OF_TIME, *(message.at for message in said)])
    gaps = [gap for gap in reversed(record.gaps(start)) if gap.until > start and gap.at <= end]
    unheard = {person.id for person in Record(judge.storage, judge.rules, (end, 0)).unrecorded(start)}
    card = minutes_card(minutes.minutes_of(record, meeting), findings, gaps=gaps, unheard=unheard)
    name = f"transcript-{datetime.fromtimestamp(start, UTC):%Y-%m-%d-%H%M}.txt"
    return replace(card, file=File(name=name, content=_transcript([*said, *gaps]).encode())) if said else card


def _transcript(events: list[Message | Gap]) -> str:
    def line(event: Message | Gap) -> str:
        when = datetime.fromtimestamp(event.at, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        if isinstance(event, Gap):
            return f"[{when}] (not heard for {event.until - event.at:.0f} s)\n"
        return f"[{when}] {event.sender.name}: {event.text}{UNCLEAR if event.unsure else ''}\n"

    return "".join(map(line, sorted(events, key=lambda event: event.at)))
