"""One speaker's packets, put back in order and turned into sound on the clock."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import av

from core.speech import BYTES_A_SECOND, RATE

SILENCE = b"\xf8\xff\xfe"  # senders close a burst of speech with five of these, never end-to-end encrypted

_CLOCK = 48_000
_FRAME = 0.02  # seconds
_REORDER = 0.06  # seconds for which a packet waits for those before it
_MOST_HELD = 50
_MOST_CONCEALED = 5  # frames; past this Opus would only drone
_MOST_FILLED = 250
_ZEROS = bytes(round(_FRAME * BYTES_A_SECOND))
_SLIP = 1.0  # seconds by which a sender's clock may drift from ours before it is reset
_FAR = 3000  # sequence numbers; a jump this long is a sender that started afresh


class Frame(NamedTuple):
    sequence: int
    timestamp: int
    arrived: float
    payload: bytes  # still encrypted from end to end; empty where the packet was only padding


class Sound(NamedTuple):
    at: float
    samples: bytes
    lost: bool = False


class Hole(NamedTuple):
    """Speech that was sent, and is too long to conceal."""

    at: float
    until: float


def _ahead(number: int, of: int, bits: int) -> int:
    """By how much a counter that wraps is ahead of another; negative if it is behind."""
    half = 1 << bits - 1
    return (number - of + half) % (2 * half) - half


class Stream:
    def __init__(self, decrypt: Callable[[bytes], bytes | None]) -> None:
        self._decrypt = decrypt
        self._held: dict[int, Frame] = {}
        self._next: int | None = None
        self._anchor: tuple[int, float] | None = None  # a timestamp, and its time
        self._until = 0.0  # the end of the last sound
        self._missing = 0  # packets, since then
        self._layout = b""  # the last frame's first byte
        self._decoder = av.CodecContext.create("libopus", "r")
        # Decoding in stereo and mixing down would come out too loud.
        self._decoder.sample_rate, self._decoder.layout = _CLOCK, "mono"
        self._resampler = av.AudioResampler("s16", "mono", RATE)

    def add(self, frame: Frame) -> None:
        ahead = 0 if self._next is None else _ahead(frame.sequence, self._next, 16)
        if abs(ahead) > _FAR or (ahead < 0 and frame.arrived - self._until > 2 * _SLIP):
            self._held, self._next, self._anchor = {}, None, None
        elif ahead < 0:
            return
        self._held.setdefault(frame.sequence, frame)

    def release(self, now: float) -> Iterator[Sound | Hole]:
        """What is next in order, or has waited long enough."""
        while self._held:
            if self._next not in self._held:
                oldest = next(iter(self._held.values()))
                if now - oldest.arrived < _REORDER and len(self._held) < _MOST_HELD:
                    return
                first = min(self._held, key=lambda sequence: _ahead(sequence, oldest.sequence, 16))
                self._missing += 0 if self._next is None else _ahead(first, self._next, 16)
                self._next = first
            frame = self._held.pop(self._next)
            self._next = (frame.sequence + 1) % 2**16
            yield from self._play(frame)

    def _play(self, frame: Frame) -> Iterator[Sound | Hole]:
        if not frame.payload:
            return
        at = self._time_of(frame)
        # A missing packet may have been padding, so the timestamps say how much sound went with it.
        lost, self._missing = min(self._missing, round((at - self._until) / _FRAME)), 0
        if lost > _MOST_CONCEALED:
            yield Hole(self._until, at)
        for number in range(min(lost, _MOST_FILLED)):
            yield Sound(
                self._until + number * _FRAME, self._concealed() if number < _MOST_CONCEALED else _ZEROS, lost=True
            )
        # Only now, in order: davey takes a frame from before the first that it saw for a replay.
        opus = frame.payload if frame.payload == SILENCE else self._decrypt(frame.payload)
        samples = self._decoded(opus) if opus else None
        if opus and samples is not None:
            self._layout = opus[:1]
            yield Sound(at, samples)
            self._until = at + len(samples) / BYTES_A_SECOND
        else:
            yield Sound(at, self._concealed(), lost=True)
            self._until = at + _FRAME
            yield Hole(at, self._until)

    def _time_of(self, frame: Frame) -> float:
        """Timestamps keep the spacing through a bumpy network, but not every client counts its silences."""
        at = frame.arrived
        if self._anchor:
            counted = self._anchor[1] + _ahead(frame.timestamp, self._anchor[0], 32) / _CLOCK
            at = counted if abs(counted - frame.arrived) <= _SLIP else at
        self._anchor = frame.timestamp, at
        return at

    def _concealed(self) -> bytes:
        """Opus takes a frame that has only its first byte for a lost one, and fills in for it."""
        filled = self._decoded(bytes([self._layout[0] & 0xFC])) if self._layout else None
        return filled or _ZEROS

    def _decoded(self, opus: bytes) -> bytes | None:
        try:
            frames = self._decoder.decode(av.Packet(opus))
        except av.FFmpegError:
            return None
        return b"".join(part.to_ndarray().tobytes() for frame in frames for part in self._resampler.resample(frame))
