"""The sound in any audio or video file that PyAV reads, a few seconds at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import av
from av.container import InputContainer

from adapters.speech.cutting import Cutter
from adapters.speech.options import Pacing
from core.errors import InputError
from core.events import Person
from core.speech import BYTES_A_SECOND, RATE, Utterance

_PIECE = 10 * BYTES_A_SECOND
_SKIP = 0.5  # seconds by which a timestamp must jump to mean that silence was left out
_CUT_SHORT = 2.0  # seconds
_MOST_BAD_PACKETS = 50


class Recording:
    def __init__(self, container: InputContainer, name: str, longest: float) -> None:
        self._container = container
        self._name = name
        self._longest = longest
        self.seconds = (container.duration or 0) / av.time_base  # as the file states it, which may be wrong
        self.damaged: list[float] = []  # where a packet could not be decoded, or the file breaks off
        self._refuse_past(self.seconds)

    def utterances(self, speaker: Person, pacing: Pacing, reached: Callable[[float], None]) -> Iterator[Utterance]:
        cutter = Cutter(speaker, pacing)
        for at, sound in self._pieces():
            yield from cutter.hear(at, sound)
            reached(at + len(sound) / BYTES_A_SECOND)
        yield from cutter.finish()

    def _pieces(self) -> Iterator[tuple[float, bytes]]:
        start, piece, decoded = 0.0, bytearray(), 0.0
        for stated, sound in self._frames():
            due = start + len(piece) / BYTES_A_SECOND
            # Recorders of calls leave silence out, and the tracks would drift apart if it were not put back.
            at = stated if stated is not None and stated - due > _SKIP else due
            if at > due or len(piece) >= _PIECE:
                yield start, bytes(piece)
                start, piece = at, bytearray()
            piece += sound
            decoded += len(sound) / BYTES_A_SECOND
            self._refuse_past(at)
        if not decoded:
            raise InputError(f"{self._name}: no sound could be read from it; it is empty or damaged")
        yield start, bytes(piece)
        if (end := start + len(piece) / BYTES_A_SECOND) < self._promised() - _CUT_SHORT:
            self.damaged.append(end)

    def _promised(self) -> float:
        """The sound's length by the file's header, except in the formats where FFmpeg may only be guessing."""
        stream = self._container.streams.audio[0]
        if self._container.format.name in ("mp3", "aac", "ac3", "amr") or not (stream.duration and stream.time_base):
            return 0.0
        return float(stream.duration * stream.time_base)

    def _frames(self) -> Iterator[tuple[float | None, bytes]]:
        origin = (self._container.start_time or 0) / av.time_base
        resampler, layout, reached = None, None, 0.0
        try:
            for packet in self._container.demux(self._container.streams.audio[0]):
                for frame in self._decoded(packet, reached):
                    # A stream may change its rate or channels on the way, and a resampler cannot.
                    shape = frame.format.name, frame.layout.name, frame.rate
                    if resampler is None or shape != layout:
                        resampler, layout = av.AudioResampler("s16", "mono", RATE), shape
                    stated = None if frame.time is None else frame.time - origin
                    reached, frame.pts = reached if stated is None else stated, None
                    yield stated, b"".join(each.to_ndarray().tobytes() for each in resampler.resample(frame))
        except (av.FFmpegError, ValueError):
            raise self._damaged_at(reached) from None

    def _decoded(self, packet: "av.Packet[av.AudioStream]", due: float) -> list[av.AudioFrame]:
        try:
            return packet.decode()
        except av.InvalidDataError:
            self.damaged.append(due)
            if len(self.damaged) > _MOST_BAD_PACKETS:
                raise
            return []

    def _damaged_at(self, at: float) -> InputError:
        return InputError(f"{self._name}: the sound is damaged from {at:.0f} s on; export or download it again")

    def _refuse_past(self, seconds: float) -> None:
        if seconds > self._longest:
            limit = f"{self._longest / 3600:g} hours" if self._longest > 3600 else f"{self._longest / 60:g} minutes"
            raise InputError(f"{self._name}: it is longer than the limit of {limit}; cut it into parts")


@contextmanager
def open_recording(stream: IO[bytes], name: str, *, longest: float) -> Iterator[Recording]:
    if not stream.read(1):
        raise InputError(f"{name}: the file is empty")
    stream.seek(0)
    try:
        # A playlist would have FFmpeg open the files and addresses that it names.
        container = av.open(stream, "r", options={"protocol_whitelist": "none"}, metadata_errors="ignore")
    except (av.FFmpegError, OSError, ValueError):
        raise InputError(
            f"{name}: this is not audio or video that can be read; it may be damaged or cut short"
        ) from None
    with container:
        if not container.streams.audio:
            raise InputError(f"{name}: it has no sound track")
        yield Recording(container, name, longest)
