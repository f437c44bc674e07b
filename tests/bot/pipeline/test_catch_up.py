import asyncio
import time
from dataclasses import replace

import pytest

from core.events import NO_TIME, Gap
from tests.fakes.chatter import GENERAL, OTHER, message
from tests.fakes.room import BRISK
from tests.fakes.waiting import until

BEATING = replace(BRISK, heartbeat=0.01)


async def heard_past(room, moment, channel=GENERAL):
    async def has_passed():
        return (await room.store.channels.heard_until(channel) or 0) > moment

    await until(has_passed)


async def test_a_new_channel_has_its_recent_history_read(room):
    await room.hold_vote(channel=OTHER, heard=False, ago=3000)
    await room.service.discovered(OTHER, switch_on=True)
    await room.say("GROK", "5 votes for GROK", channel=OTHER)

    assert room.platform.asked_since == [None, None]
    assert "6 votes" in room.replies[0].text


async def test_what_was_said_during_an_outage_is_read_from_a_little_before_it(room):
    heard = await room.store.channels.heard_until(GENERAL)
    await room.stop()
    await room.hold_vote()
    await room.say("GROK", "5 votes for GROK")

    await room.start()

    assert room.platform.asked_since[-1] == heard - BRISK.late_delivery
    assert len(room.replies) == 1
    assert await room.recorded(Gap) == []


async def test_nothing_is_said_until_the_backfill_is_in(room):
    await room.hold_vote()
    await room.service.disconnected("chat")
    await room.say("DEE", "I vote for GROK", heard=False)
    begun, released = room.stall("read_history")
    await room.service.connected("chat")
    await begun.wait()
    await room.say("GROK", "7 votes for GROK", settle=False)
    [red] = await room.store.advance(GENERAL)
    await room.service.apply(GENERAL, [])
    assert red.is_contradiction

    released.set()
    await room.service.settled()

    assert await room.store.outbox.sent_since(GENERAL, 0) == []
    assert [finding.verdict for finding in await room.store.findings(GENERAL)] == ["supported"]


async def test_history_that_cannot_be_read_is_a_gap_and_nobody_is_contradicted_across_it(room):
    await room.hold_vote()
    heard = await room.store.channels.heard_until(GENERAL)
    room.platform.faults["read_history"].extend([TimeoutError()] * 3)

    await room.start()
    await room.say("GROK", "7 votes for GROK")

    [gap] = await room.recorded(Gap)
    assert gap.at < heard < gap.until
    assert room.replies == []


async def test_a_new_channel_whose_history_cannot_be_read_begins_with_a_gap(room):
    room.platform.faults["read_history"].extend([TimeoutError()] * 3)
    await room.service.discovered(OTHER, switch_on=True)
    await room.service.settled()

    assert [gap.at for gap in await room.recorded(Gap, OTHER)] == [NO_TIME]


async def test_a_passing_failure_to_read_history_leaves_no_gap(room):
    room.platform.faults["read_history"].append(TimeoutError())
    await room.say("Ana", "missed", heard=False)

    await room.start()

    assert (await room.texts(), await room.recorded(Gap)) == (["missed"], [])


async def test_the_heartbeat_moves_only_the_channels_that_are_caught_up(room):
    await room.start(pace=BEATING)
    begun, _ = room.stall("read_history")
    await room.service.discovered(OTHER, switch_on=True)
    await begun.wait()

    await heard_past(room, time.time())

    assert await room.store.channels.heard_until(OTHER) is None


async def test_the_heartbeat_stands_still_while_disconnected(room):
    await room.start(pace=BEATING)
    await room.service.disconnected("chat")
    lost = time.time()

    await asyncio.sleep(20 * BEATING.heartbeat)

    assert await room.store.channels.heard_until(GENERAL) <= lost


async def test_a_backfill_that_the_connection_did_not_outlast_counts_for_nothing(room):
    heard = await room.store.channels.heard_until(GENERAL)
    begun, released = room.stall("read_history")
    await room.service.connected("chat")
    await begun.wait()
    await room.service.disconnected("chat")
    released.set()
    await room.service.settled()

    assert await room.store.channels.heard_until(GENERAL) == heard


async def test_after_the_machine_sleeps_what_was_missed_is_read(room):
    await room.start(pace=replace(BEATING, late_delivery=0.2))
    await room.say("Ana", "while the lid was shut", heard=False)

    time.sleep(0.2)  # noqa: ASYNC251 - the whole process stands still

    assert await until(room.texts) == ["while the lid was shut"]


async def test_an_event_that_could_not_be_committed_is_not_acknowledged_and_is_read_again(room):
    await room.say("Ana", "with the bad one", heard=False)

    with pytest.raises(ValueError, match="JSON"):
        await room.service.record(GENERAL, [message(99, "Bo", "no time", at=float("nan"))])
    await room.service.settled()

    assert await room.texts() == ["with the bad one"]


async def test_the_history_of_a_channel_where_people_talk_is_read_before_the_quiet_ones(room, monkeypatch):
    monkeypatch.setattr("bot.pipeline.catch_up._READ_AT_ONCE", 1)
    await room.start(connect=False)
    channels = [replace(OTHER, id=str(number)) for number in range(6)]
    begun, released = room.stall("read_history")
    await room.service.connected("chat")
    await begun.wait()
    for channel in channels:
        await room.service.discovered(channel, switch_on=True)
    await room.say("Ana", "anyone here?", channel=channels[-1], settle=False)
    read = []

    async def read_history(channel, **_):
        read.append(channel)
        return []

    room.platform.read_history = read_history
    released.set()
    await room.service.settled()

    assert read == [channels[-1], *channels[:-1]]


async def test_with_many_channels_the_heartbeat_gets_round_to_all(room, monkeypatch):
    monkeypatch.setattr("bot.pipeline.catch_up._NOTED_AT_ONCE", 1)
    await room.start(pace=BEATING)
    await room.service.discovered(OTHER, switch_on=True)
    await room.service.settled()

    for channel in (GENERAL, OTHER):
        await heard_past(room, time.time(), channel)
