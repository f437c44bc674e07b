"""What workers do for `onrecord run`."""

import asyncio
import logging
import time

import pytest
from pydantic import SecretStr

from adapters.store.store import Store
from bot.pipeline.meetings.speech import Clips
from bot.pipeline.workers import Queue
from core.errors import InputError
from core.events import Channel, Message
from core.speech import VoiceMessage
from core.witnesses.failure import NotCheckedError
from core.witnesses.spending import Budget, Call
from tests.fakes.chatter import GENERAL, person
from tests.fakes.models import KEY, FakeModels
from tests.fakes.room import MemoryPlatform
from tests.fakes.waiting import until

MISCOUNT = "GROK", "5 votes for GROK"


async def until_no_jobs(site):
    await until(lambda: site.count("procrastinate_jobs") == site.count("procrastinate_events") == 0)


async def test_a_worker_judges_in_any_channel_and_no_job_is_left(site, monkeypatch):
    room, odd = await site.run(), Channel(platform="chat", workspace="t", id="nul\0 %41 \ud800")
    await site.worker()
    monkeypatch.setattr(room.store, "advance", None)
    await room.service.discovered(odd, switch_on=True)

    await room.hold_vote(channel=odd, settle=False)
    await room.say(*MISCOUNT, channel=odd)

    await room.until_replies(1)
    await until_no_jobs(site)


async def test_without_a_worker_it_says_so_and_does_the_work(site, caplog):
    caplog.set_level(logging.INFO, "bot")
    room = await site.run()
    await room.hold_vote(settle=False)
    await site.stop(await site.worker())

    await room.say(*MISCOUNT)

    await room.until_replies(1)
    assert "no worker takes the channels queue, so this process does that work itself" in caplog.text


async def test_a_job_that_fails_is_given_out_again_and_not_kept(site, monkeypatch, caplog):
    room = await site.run()
    await room.hold_vote()
    await site.worker()
    advance, errors = Store.advance, [RuntimeError(), RuntimeError()]

    async def fragile(store, channel, **how):
        if errors:
            raise errors.pop()
        return await advance(store, channel, **how)

    monkeypatch.setattr(Store, "advance", fragile)
    await room.say(*MISCOUNT)

    await room.until_replies(1)
    await until_no_jobs(site)
    assert f"advance failed in {GENERAL.key}" in caplog.text


async def test_a_model_is_asked_by_the_worker_for_witnesses_and_its_hanging_holds_up_no_reply(site):
    async with FakeModels() as fake:
        keyed = {"anthropic_api_key": SecretStr(KEY), "read_with_model": True, "send_context": True}
        room = await site.run(anthropic_base_url=f"{fake.url}/not-from-here", **keyed)
        await site.worker(Queue.WITNESSES, anthropic_base_url=fake.url, **keyed)
        fake.answers["ChatReading"] = lambda _: asyncio.Event().wait()

        await room.say("Ana", "Zullen we stemmen? Ik stem voor Lissabon.", settle=False)
        await until(lambda: fake.asked)
        await room.hold_vote(settle=False)
        await room.say(*MISCOUNT, settle=False)

        await room.until_replies(1)


async def test_a_recording_outlives_its_worker_and_the_reply_waits_for_it(site, monkeypatch):
    heard_by, begun = [], asyncio.Event()

    async def transcribed(clips, channel, clip):
        heard_by.append(clips)
        if not begun.is_set():
            begun.set()
            await asyncio.Event().wait()
        return [Message(id=clip.id, at=clip.at, sender=clip.sender, text="I vote for GROK", spoken=True)]

    monkeypatch.setattr(MemoryPlatform, "download", lambda *_: None, raising=False)
    monkeypatch.setattr(Clips, "_transcribed", transcribed)
    one, two = await site.run(), await site.run()
    await one.hold_vote(settle=False)
    first = await site.worker(Queue.RECORDINGS, platforms=[one.platform])
    await two.happen(VoiceMessage(id="clip", at=time.time(), sender=person("DEE"), text="", source="https://clip"))
    await begun.wait()
    await two.say(*MISCOUNT)
    await until(lambda: one.store.findings(GENERAL))

    await site.stop(first)

    await one.until_replies(1)
    assert (one.replies[0].edits, "7 votes for GROK, not 5" in one.replies[0].text) == (0, True)
    assert [clips is one.service.speech.clips for clips in heard_by] == [False, True]
    await until_no_jobs(site)


async def test_a_worker_with_nothing_that_it_could_do_says_why(site):
    await site.run()

    with pytest.raises(InputError, match="recordings queue would have no work here: there is no Slack or Discord"):
        await site.worker(Queue.RECORDINGS)


async def test_a_budget_holds_across_processes(site):
    rooms = [await site.run(), await site.run()]
    call, budget = Call(model="m", purpose="reading"), Budget(day=1.0, meeting=1.0)

    asking = (room.store.account.reserve(call, 0.3, budget) for room in rooms * 5)
    outcomes = await asyncio.gather(*asking, return_exceptions=True)

    assert sum(isinstance(each, NotCheckedError) for each in outcomes) == 7
