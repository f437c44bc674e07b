"""Make a meeting of a transcript. Cues join into turns, since half a sentence can say the opposite of the whole."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from adapters.files.conversation import Conversation
from adapters.files.lines import unidentified
from adapters.files.transcript import Transcript
from core.events import UNKNOWN_SPEAKER, Channel, Event, Join, MeetingEnd, MeetingStart, Message

_MEETING = "transcript"  # the only one in its channel
_FINISHED = re.compile(r"(?<!\.\.)[.?!。？！][\"'”’)\]]*$")
_NUMBERED_VOICE = re.compile(r"speaker(?:[ _]?\d+|[ _][a-z])", re.IGNORECASE)
# `onrecord transcribe` writes these, as do people who transcribe by ear.
_NOT_HEARD = re.compile(r"[\[(](?:not transcribed|inaudible|unintelligible|crosstalk)\b[^\])]{0,100}[\])]", re.I)
_UNCLEAR = " (unclear)"
_PAUSE = 1  # seconds of silence after a sentence that end a turn
_PAUSE_IN_A_SENTENCE = 30
_LONG_TURN = 1000  # characters, past which a turn ends with its sentence


def as_meeting(channel: Channel, events: Iterable[Event], *, spoken: bool) -> Conversation:
    held = [
        replace(event, meeting=_MEETING, spoken=spoken) if isinstance(event, Message) else event for event in events
    ]
    if not held:
        return Conversation(channel, [])
    speakers = {event.sender.id: event.sender for event in held if isinstance(event, Message)}
    known = [person for person in speakers.values() if not person.id.startswith(UNKNOWN_SPEAKER.id)]
    start = MeetingStart(at=held[0].at, meeting=_MEETING, title=channel.label, heard=spoken)
    joins = (Join(at=start.at, person=person, meeting=_MEETING, timed=False) for person in known)
    return Conversation(channel, [start, *joins, *held, MeetingEnd(at=held[-1].at, meeting=_MEETING)])


class Piece(NamedTuple):
    number: int  # of its line in the file
    name: str  # empty where the speaker is not known
    text: str
    at: float
    until: float


@dataclass(slots=True)
class _Turn:
    first: Piece
    last: Piece
    text: str
    unsure: bool

    def is_mid_sentence(self, piece: Piece) -> bool:
        return not _FINISHED.search(self.text[-20:]) and piece.at - self.last.until <= _PAUSE_IN_A_SENTENCE

    def takes(self, piece: Piece) -> bool:
        if piece.name != self.first.name or len(self.text) > 10 * _LONG_TURN:
            return False
        # Two sentences that are nobody's may be two people's.
        goes_on = bool(piece.name) and piece.at - self.last.until <= _PAUSE and len(self.text) < _LONG_TURN
        return goes_on or self.is_mid_sentence(piece)


def as_turns(transcript: Transcript, pieces: Iterable[Piece | None], *, elapsed: bool) -> list[Conversation]:
    """None among the pieces stands for words that were lost."""
    for turn in _joined(pieces):
        if turn is None:
            transcript.add_gap()
            continue
        person = transcript.cast.speaker(turn.first.name)
        person = unidentified(person) if _NUMBERED_VOICE.fullmatch(person.name) else person
        transcript.add_said(person, turn.text, turn.first.number, turn.first.at, unsure=turn.unsure)
    return [as_meeting(found.channel, found.events, spoken=True) for found in transcript.conversations(elapsed=elapsed)]


def _joined(pieces: Iterable[Piece | None]) -> list[_Turn | None]:
    turns: list[_Turn | None] = []
    latest: dict[str, _Turn] = {}
    for piece in pieces:
        if piece is None or _NOT_HEARD.fullmatch(piece.text):
            turns.append(None)
            continue
        text = piece.text.removesuffix(_UNCLEAR)
        unsure = text != piece.text or bool(_NOT_HEARD.search(text))
        if turns and (turn := turns[-1]) and turn.takes(piece):
            turn.last, turn.text, turn.unsure = piece, f"{turn.text} {text}", turn.unsure or unsure
            continue
        # Joining a sentence across someone else's words would move one half in time, so both are left in doubt.
        earlier = latest.get(piece.name)
        if earlier and earlier.is_mid_sentence(piece) and not text[:1].isupper():
            earlier.unsure = unsure = True
        latest[piece.name] = _Turn(piece, piece, text, unsure)
        turns.append(latest[piece.name])
    return turns
