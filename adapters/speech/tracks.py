"""Transcribe a recording: each track is cut into utterances by itself, and only then are they merged by time."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from adapters.speech.engine import Engine
from adapters.speech.finding import Track, tracks_in
from adapters.speech.options import Preset
from adapters.speech.passes import pack
from adapters.speech.recordings import Recording, open_recording
from adapters.speech.transcripts import Transcript, speaker_named
from core.errors import InputError
from core.events import Gap
from core.speech import Spoken, Utterance

LONGEST_RECORDING = 12 * 3600  # seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class Hints:
    preset: Preset = Preset.MEETING
    speaker: str | None = None  # of a single track
    names: Sequence[str] = ()


def transcribe_path(
    path: Path, engine: Callable[[], Engine], hints: Hints, progress: Callable[[int, int], None]
) -> Transcript:
    """The engine is asked for only once every track has opened. `progress` hears seconds done, and their total."""
    with ExitStack() as stack:
        with _explained(str(path)):
            tracks = tracks_in(path, stack)
        if hints.speaker and len(tracks) > 1:
            raise InputError(f"--speaker: {path} has {len(tracks)} tracks, whose file names say who speaks in each")
        recordings = [_opened(track, stack) for track in tracks]
        speakers = [speaker_named(hints.speaker or track.speaker) for track in tracks]
        names = [*(speaker.name for speaker in speakers), *hints.names]
        total, lengths, heard = sum(each.seconds for each in recordings), list[float](), list[Spoken | Gap]()

        def reached(seconds: float) -> None:
            lengths[-1] = seconds
            progress(int(sum(lengths)), int(max(total, sum(lengths))) + 1)

        for track, recording, speaker in zip(tracks, recordings, speakers, strict=True):
            lengths.append(0.0)
            with _explained(track.name):
                for packed in _packs(recording.utterances(speaker, hints.preset.pacing, reached)):
                    heard += filter(None, engine().transcribe(packed, names))
            heard += recording.gaps
    progress(int(total) + 1, int(total) + 1)
    return Transcript.of(path.resolve().stem, speakers, heard, max(lengths))


def _opened(track: Track, stack: ExitStack) -> Recording:
    with _explained(track.name):
        stream = stack.enter_context(track.open())
        return stack.enter_context(open_recording(stream, track.name, longest=LONGEST_RECORDING))


def _packs(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    held: list[Utterance] = []
    for utterance in utterances:
        if len(pack([*held, utterance])) <= len(held):
            yield held
            held = []
        held.append(utterance)
    if held:
        yield held


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{name}: the ZIP is damaged here; download it again") from None
