"""Sound from a microphone, or from what the computer is playing."""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from core.errors import InputError
from core.speech import RATE

MICROPHONE = "microphone"
SYSTEM = "system"

_BLOCK = RATE // 10
_SLIP = 3.0  # seconds


def _soundcard() -> Any:
    try:
        import soundcard
    except ImportError:
        raise InputError("listening needs an extra: install onrecord[listen]") from None
    except (OSError, AssertionError, RuntimeError):
        # It connects on import, and asserts that it did.
        raise InputError("no sound server answers; on Linux, listening needs PulseAudio or PipeWire") from None
    return soundcard


def sources() -> list[str]:
    return [str(source.name) for source in _soundcard().all_microphones(include_loopback=True)]


class Capture:
    def __init__(self, source: str) -> None:
        """`source` is MICROPHONE, SYSTEM, or part of a name that `sources` gives."""
        soundcard = _soundcard()
        try:
            self._device = soundcard.default_microphone() if source == MICROPHONE else _named(soundcard, source)
            self.name = str(self._device.name)
        except (IndexError, RuntimeError):
            raise InputError(f"--source: no sound comes from {source!r} here; see --list-sources") from None

    def run(self, hear: Callable[[float, bytes], None], stop: threading.Event) -> None:
        """Blocks, giving each tenth of a second with the time at which it began."""
        try:
            with self._device.recorder(samplerate=RATE, blocksize=_BLOCK) as recorder:
                at = time.time()
                while not stop.is_set():
                    samples = recorder.record(numframes=_BLOCK).mean(axis=1)
                    # Blocks come in bursts, so they are counted; the clock is for when the computer has slept.
                    at = at if abs(time.time() - at) < _SLIP else time.time()
                    hear(at, (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes())
                    at += _BLOCK / RATE
        except (RuntimeError, OSError) as error:
            raise InputError(f"{self.name} stopped giving sound: {error}") from None


def _named(soundcard: Any, source: str) -> Any:
    devices = soundcard.all_microphones(include_loopback=True)
    if source == SYSTEM:
        speaker = soundcard.default_speaker().name
        matches = [device for device in devices if device.isloopback and speaker in device.name]
    else:
        matches = [device for device in devices if source.casefold() in f"{device.name} {device.id}".casefold()]
    return sorted(matches, key=lambda device: len(device.name))[0]
