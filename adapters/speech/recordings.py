"""The sound in any audio or video file that PyAV reads, a few seconds at a time."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import av
from av.container import InputContainer

from adapters.speech.cutting import Cutter
from adapters.speech.options import Pacing
from core.errors import InputError
from core.events import END_OF_TIME, Gap, Person
from core.speech import BYTES_A_SECOND, RATE, Utterance

_PIECE = 10 * BYTES_A_SECOND
_SKIP = 0.5  # seconds by which a timestamp must jump to mean that silence was left out
_CUT_SHORT = 2.0  # seconds
_MOST_BAD_PACKETS = 50
_CLOCK = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)")
# PyAV 18, the last for Python 3.11, refuses a file whose tags are not UTF-8 unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
_LARGEST_PAGE = 65_307  # of Ogg
_PAGE_HEADER = 27
_LAST_PAGE = 4
_UNKNOWN_SIZE = 0x7FFF0000  # a recorder that writes to a pipe puts a size from here up
_MP3_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)


class Recording:
    def __init__(self, container: InputContainer, name: str, longest: float, *, cut_short: bool) -> None:
        self._cut_short = cut_short
        self._container = container
        self._name = name
        self._longest = longest
        self.seconds = (container.duration or 0) / av.time_base  # as the file states it, which may be wrong
        self.gaps: list[Gap] = []  # known once it has been read
        self._bad_packets = 0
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
        end = start + len(piece) / BYTES_A_SECOND
        if self._cut_short or end < self._promised() - _CUT_SHORT:
            self.gaps = [gap for gap in self.gaps if gap.until < end]
            self.gaps.append(Gap(at=int(end), until=END_OF_TIME, reason="the recording breaks off"))

    def _promised(self) -> float:
        """The sound's length by the file's header, except in the formats where FFmpeg may only be guessing."""
        stream = self._container.streams.audio[0]
        if self._container.format.name in ("mp3", "aac", "ac3", "amr"):
            return 0.0
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if stated := _CLOCK.fullmatch(stream.metadata.get("DURATION", "")):  # Matroska's way
            return int(stated[1]) * 3600 + int(stated[2]) * 60 + float(stated[3])
        return self.seconds if len(self._container.streams) == 1 else 0.0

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
            gap = Gap(at=int(due), until=int(due) + 1, reason="the recording is damaged")
            self.gaps += [] if gap in self.gaps else [gap]
            self._bad_packets += 1
            if self._bad_packets > _MOST_BAD_PACKETS:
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
    cut_short = _is_cut_short(stream)
    stream.seek(0)
    try:
        # A playlist would have FFmpeg open the files and addresses that it names.
        container = av.open(stream, "r", options={"protocol_whitelist": "none"}, **_ANY_TAGS)
    except (av.FFmpegError, OSError, ValueError):
        raise InputError(
            f"{name}: this is not audio or video that can be read; it may be damaged or cut short"
        ) from None
    with container:
        if not container.streams.audio:
            raise InputError(f"{name}: it has no sound track")
        yield Recording(container, name, longest, cut_short=cut_short)


def _is_cut_short(stream: IO[bytes]) -> bool:
    """For Ogg, WAV and MP3, FFmpeg reports the length of what is there, so a truncated file looks whole."""
    head = stream.read(4096)
    size = stream.seek(0, os.SEEK_END)
    if head.startswith(b"OggS"):
        stream.seek(max(0, size - 2 * _LARGEST_PAGE))
        return not _has_last_page(stream.read())
    if head.startswith(b"RIFF"):
        return size < int.from_bytes(head[4:8], "little") < _UNKNOWN_SIZE
    stated = _MP3_SIZE.search(head) if head.startswith((b"ID3", b"\xff")) else None
    return stated is not None and size < int.from_bytes(stated[1])


def _has_last_page(tail: bytes) -> bool:
    start = tail.rfind(b"OggS\0")
    if start < 0 or len(tail) < start + _PAGE_HEADER:
        return False
    table = start + _PAGE_HEADER
    body = table + tail[table - 1]
    return bool(tail[start + 5] & _LAST_PAGE) and body + sum(tail[table:body]) <= len(tail)
