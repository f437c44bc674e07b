"""A voice message is acknowledged before it is transcribed, so it has to outlive the process."""

import asyncio
import time

import pytest

from bot.pipeline.meetings.speech import Clips
from core.events import Gap, Message
from core.speech import VoiceMessage
from tests.fakes.chatter import person
from tests.fakes.room import MemoryPlatform
from tests.fakes.waiting import until


@pytest.mark.parametrize(("stops", "words", "gaps"), [(1, "hello", 0), (3, "", 1)])
async def test_it_is_taken_up_after_a_stop_but_not_for_ever(room, monkeypatch, stops, words, gaps):
    tries = []

    async def transcribed(_clips, _channel, clip):
        tries.append(clip)
        if len(tries) <= stops:
            await asyncio.Event().wait()
        return [Message(id=clip.id, at=clip.at, sender=clip.sender, text="hello", spoken=True)]

    monkeypatch.setattr(MemoryPlatform, "download", lambda *_: None, raising=False)
    monkeypatch.setattr(Clips, "_transcribed", transcribed)
    await room.start()
    clip = VoiceMessage(id="clip", at=time.time(), sender=person("Ana"), text="", source="https://clip", size=9)
    await room.happen(clip, settle=False)
    room.platform.history.clear()

    for stop in range(stops):
        await until(lambda begun=stop + 1: len(tries) == begun)
        await room.start(connect=False)
        await room.service.connected("chat")

    assert await until(room.texts) == [words]
    assert (len(await room.recorded(Gap)), set(tries)) == (gaps, {clip})
