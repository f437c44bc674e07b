"""The engine's own process. A crash in a decoder, or the model's memory, then never touches the bot's."""

import os
import pickle
import sys
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from adapters.speech.engine import Engine
from adapters.speech.options import EngineOptions, Preset
from adapters.speech.recordings import open_recording
from core.errors import InputError
from core.events import Gap, Person
from core.speech import Spoken, Utterance


class _Worker:
    _engine: Engine

    def load(self, options: EngineOptions) -> str:
        self._engine = Engine(options)
        return self._engine.device

    def transcribe(self, utterances: Sequence[Utterance], names: Sequence[str]) -> list[Spoken | Gap | None]:
        return self._engine.transcribe(utterances, names)

    def cut(self, content: bytes, speaker: Person, longest: float) -> tuple[list[Utterance], list[Gap]]:
        with open_recording(BytesIO(content), "the recording", longest=longest) as recording:
            return list(recording.utterances(speaker, Preset.SINGLE_SPEAKER.pacing, lambda _: None)), recording.gaps


def _serve() -> None:
    """Answer until standard input closes, as it does however the bot ends."""
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    worker = _Worker()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job, arguments = pickle.load(sys.stdin.buffer)
        answer: Any
        try:
            answer = getattr(worker, job)(*arguments)
        except InputError as error:
            answer = error
        except Exception as error:
            answer = RuntimeError(f"{type(error).__name__}: {error}")
        content = pickle.dumps(answer)
        answers.write(len(content).to_bytes(8) + content)
        answers.flush()


if __name__ == "__main__":
    _serve()
