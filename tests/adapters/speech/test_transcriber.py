import asyncio
import os
import signal

import pytest

from adapters.speech.options import EngineOptions
from adapters.speech.transcriber import Transcriber, UnheardError
from core.events import Person
from core.speech import Utterance


@pytest.fixture
async def transcriber(whisper):
    transcriber = Transcriber(EngineOptions(model=str(whisper)), most_waiting=5)
    yield transcriber
    await transcriber.close()


def submit(transcriber, name, samples):
    utterance = Utterance(speaker=Person(id=name, name=name), at=0, sound=samples.tobytes())
    return transcriber.submit(utterance, [], source=transcriber)


async def test_under_backlog_the_oldest_is_dropped_and_the_rest_keep_their_speakers(transcriber, speech):
    lines = [
        ("ana", "The budget is ready."),
        ("bo", "I vote for Berlin."),
        ("cy", "I vote for Paris."),
        ("bo", "See you on Friday."),
    ]
    results = [submit(transcriber, name, speech(text)) for name, text in lines]

    dropped, *heard = await asyncio.gather(*results, return_exceptions=True)

    assert isinstance(dropped, UnheardError)
    assert [(line.speaker.name, line.text[:-1]) for line in heard] == [(name, text[:-1]) for name, text in lines[1:]]


async def test_an_engine_that_dies_loses_one_utterance_and_is_started_again(transcriber, speech):
    words = speech("I vote for Berlin.")
    await transcriber.engine.start()
    first = submit(transcriber, "ana", words)
    await asyncio.sleep(0)
    os.kill(transcriber.engine.pid, signal.SIGKILL)

    with pytest.raises(UnheardError):
        await first
    assert (await submit(transcriber, "ana", words)).text == "I vote for Berlin."
