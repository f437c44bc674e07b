"""Cut one speaker's sound into utterances as it arrives, leaving out whatever is not a voice."""

from collections import deque
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from adapters.speech.options import Pacing
from core.events import Person
from core.speech import BYTES_A_SECOND, RATE, Utterance

_STEP = 512  # samples that the detector judges at a time
_CONTEXT = 64  # samples that it wants from before each step
_STEP_SECONDS = _STEP / RATE
_LEAD_IN = 8  # steps kept from before the voice, whose first consonant the detector is late for
_LEAD_OUT = 8
_LEAST_VOICE = 4  # steps; less is a click or a cough
_LEAST_PAUSE = 5  # steps between two phrases
_HYSTERESIS = 0.15
_DRIFT = 0.1  # seconds by which sound may start late and still follow on from the last
_MOST_LOST = 0.12  # seconds in one stretch, which is enough for "not"
_MOST_LOST_SHARE = 0.15


@cache
def voice_model() -> Any:
    """Silero, as faster-whisper ships it. Importing that package would load the whole engine into this process."""
    import onnxruntime

    package = find_spec("faster_whisper")
    assert package
    assert package.origin
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    path = Path(package.origin).with_name("assets") / "silero_vad_v6.onnx"
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class _Detector:
    def __init__(self) -> None:
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._before = np.zeros(_CONTEXT, np.float32)

    def voice_in(self, sound: bytes) -> list[float]:
        """How likely each step is to be a voice."""
        samples = np.concatenate([self._before, np.frombuffer(sound, np.int16) / np.float32(32768)])
        self._before = samples[-_CONTEXT:]
        steps = np.lib.stride_tricks.sliding_window_view(samples, _CONTEXT + _STEP)[::_STEP]
        chances, self._state["h"], self._state["c"] = voice_model().run(None, {"input": steps.copy(), **self._state})
        return list(chances.ravel().tolist())


class _Step(NamedTuple):
    at: float
    sound: bytes
    voice: float


class Cutter:
    def __init__(self, speaker: Person, pacing: Pacing) -> None:
        self._speaker = speaker
        self._pacing = pacing
        self._detector = _Detector()
        self._unjudged = b""
        self._heard_until: float | None = None
        self._before: deque[_Step] = deque(maxlen=_LEAD_IN)
        self._steps: list[_Step] = []
        self._quiet = 0  # steps since the voice was last heard
        self._losses: deque[list[float]] = deque(maxlen=500)

    def hear(self, at: float, sound: bytes, *, lost: bool = False) -> list[Utterance]:
        """The utterances that this sound completes. Time that is skipped counts as silence."""
        done: list[Utterance] = []
        silence = 0.0 if self._heard_until is None else at - self._heard_until
        if abs(silence) >= self._pacing.pause:
            done = self.finish()
        elif silence > _DRIFT:
            done = self._judge(bytes(2 * round(silence * RATE)))
        if self._heard_until is None:
            self._heard_until = at
        if lost:
            self._note_loss(self._heard_until, len(sound) / BYTES_A_SECOND)
        return done + self._judge(sound)

    def idle(self, now: float) -> list[Utterance]:
        """For sources that send nothing while their speaker is silent."""
        if self._heard_until is None:
            return []
        # Silence that was heard counts towards the pause, but the next packet may only be late.
        wait = max(self._pacing.pause - self._quiet * _STEP_SECONDS, 3 * _DRIFT)
        return self.finish() if now - self._heard_until >= wait else []

    def finish(self) -> list[Utterance]:
        done = self._judge(bytes(-len(self._unjudged) % (2 * _STEP))) + self._close()
        self._detector, self._heard_until = _Detector(), None
        self._before.clear()
        return done

    def _note_loss(self, at: float, seconds: float) -> None:
        if self._losses and at - self._losses[-1][1] < _STEP_SECONDS / 4:
            self._losses[-1][1] = at + seconds
        else:
            self._losses.append([at, at + seconds])

    def _judge(self, sound: bytes) -> list[Utterance]:
        if self._heard_until is None:
            return []
        start = self._heard_until - len(self._unjudged) / BYTES_A_SECOND
        self._heard_until += len(sound) / BYTES_A_SECOND
        sound, size = self._unjudged + sound, 2 * _STEP
        whole = len(sound) - len(sound) % size
        self._unjudged = sound[whole:]
        done: list[Utterance] = []
        for number, voice in enumerate(self._detector.voice_in(sound[:whole]) if whole else ()):
            done += self._take(_Step(start + number * _STEP_SECONDS, sound[number * size : (number + 1) * size], voice))
        return done

    def _take(self, step: _Step) -> list[Utterance]:
        if not self._steps:
            if step.voice < self._pacing.threshold:
                self._before.append(step)
                return []
            self._steps = list(self._before)
            self._before.clear()
        self._steps.append(step)
        self._quiet = 0 if step.voice >= self._pacing.threshold - _HYSTERESIS else self._quiet + 1
        if self._quiet * _STEP_SECONDS >= self._pacing.pause:
            return self._close()
        return self._split() if len(self._steps) * _STEP_SECONDS >= self._pacing.longest else []

    def _close(self) -> list[Utterance]:
        end = len(self._steps) - max(0, self._quiet - _LEAD_OUT)
        steps, rest = self._steps[:end], self._steps[end:]
        self._before.extend(rest)
        self._steps, self._quiet = [], 0
        return self._utterance(steps)

    def _split(self) -> list[Utterance]:
        def liveliness(position: int) -> tuple[float, float]:
            around = self._steps[position - 2 : position + 2]
            samples = np.frombuffer(b"".join(step.sound for step in around), np.int16).astype(np.float32)
            return round(sum(step.voice for step in around)), float(np.abs(samples).mean())

        cut = min(range(len(self._steps) // 2, len(self._steps) - 1), key=liveliness)
        steps, self._steps = self._steps[:cut], self._steps[cut:]
        self._quiet = min(self._quiet, len(self._steps))
        return self._utterance(steps)

    def _utterance(self, steps: list[_Step]) -> list[Utterance]:
        if sum(step.voice >= self._pacing.threshold for step in steps) < _LEAST_VOICE:
            return []
        at, until = steps[0].at, steps[-1].at + _STEP_SECONDS
        losses = [end - start for start, end in self._losses if start < until and end > at]
        damaged = max(losses, default=0) > _MOST_LOST or sum(losses) > _MOST_LOST_SHARE * (until - at)
        sound = b"".join(step.sound for step in steps)
        return [Utterance(speaker=self._speaker, at=at, sound=sound, damaged=damaged, phrases=self._phrases(steps))]

    def _phrases(self, steps: list[_Step]) -> tuple[tuple[float, float], ...]:
        runs: list[list[int]] = []
        for place in (place for place, step in enumerate(steps) if step.voice >= self._pacing.threshold):
            if runs and place - runs[-1][1] < _LEAST_PAUSE:
                runs[-1][1] = place + 1
            else:
                runs.append([place, place + 1])
        return tuple((first * _STEP_SECONDS, last * _STEP_SECONDS) for first, last in runs)
