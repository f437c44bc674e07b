import asyncio
from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy.exc import SQLAlchemyError

from adapters.store.record import steps
from bot.ops.service import supervise
from core.chat.platform import SendRefusedError
from core.errors import InputError
from core.findings import Status
from core.judge import Judge
from tests.fakes.chatter import GENERAL, OTHER
from tests.fakes.room import BRISK
from tests.fakes.waiting import until

MISCOUNT = "Vote count: 5 votes for GROK."


def landing_unanswered(room):
    async def fault(to, card, tag):
        room.platform.land(to, card, tag)
        raise ConnectionResetError

    return fault


async def test_a_post_that_landed_without_an_answer_is_adopted(room):
    await room.hold_vote()
    room.platform.faults["post"].append(landing_unanswered(room))
    room.platform.faults["find"].append(TimeoutError())

    claim = await room.say("GROK", MISCOUNT)
    assert len(room.replies) == 1

    await room.delete(claim)
    assert room.replies == []


@pytest.mark.parametrize("second_looks", [(), BRISK.second_looks])
async def test_a_post_that_did_not_land_is_sent_again(room, second_looks):
    await room.start(pace=replace(BRISK, second_looks=second_looks), replies_per_hour=1)
    await room.hold_vote()
    room.platform.faults["post"].extend([ConnectionResetError()] * 4)

    await room.say("GROK", MISCOUNT)

    assert len(room.replies) == 1


@pytest.mark.parametrize("withdrawn", [False, True])
async def test_a_post_that_lands_after_it_was_sent_again_is_deleted(room, withdrawn):
    await room.start(pace=replace(BRISK, second_looks=tuple(n / 20 for n in range(1, 1200))))
    await room.hold_vote()
    on_its_way = []

    async def time_out(*post):
        on_its_way.append(post)
        raise TimeoutError

    room.platform.faults["post"].append(time_out)
    claim = await room.say("GROK", MISCOUNT, settle=False)
    await room.until_replies(1)
    if withdrawn:
        await room.delete(claim, settle=False)
        await room.until_replies(0)

    late = room.platform.land(*on_its_way[0])

    await until(lambda: late not in room.platform.posts)
    assert len(room.replies) == (0 if withdrawn else 1)


@pytest.mark.parametrize("landed", [False, True])
async def test_a_stop_in_the_middle_of_a_post_leaves_one_reply(room, landed):
    await room.hold_vote()
    begun = asyncio.Event()

    async def hang(*post):
        if landed:
            room.platform.land(*post)
        begun.set()
        await asyncio.Event().wait()

    room.platform.faults["post"].append(hang)
    await room.say("GROK", MISCOUNT, settle=False)
    await begun.wait()

    await room.start()

    assert len(room.replies) == 1


async def test_a_claim_deleted_while_its_reply_is_on_the_way_ends_with_no_reply(room):
    await room.hold_vote()
    begun, released = room.stall("post")
    claim = await room.say("GROK", MISCOUNT, settle=False)
    await begun.wait()
    await room.delete(claim, settle=False)
    await room.store.advance(GENERAL)

    released.set()
    await room.service.settled()

    assert room.replies == []


async def test_a_claim_is_checked_again_just_before_its_reply_is_posted(room):
    await room.hold_vote()
    room.platform.faults["post"].append(ConnectionResetError())
    begun, released = room.stall("find")
    await room.say("DEE", "I vote for GROK", heard=False)
    late = room.platform.history[GENERAL][-1]
    await room.say("GROK", "7 votes for GROK", settle=False)
    await begun.wait()

    # Straight into the log, so that nothing else is woken to judge it.
    await room.store.record(GENERAL, [late])
    released.set()
    await room.service.settled()

    assert await room.store.channels.behind() == []
    assert [delivery.sends for delivery in await room.store.outbox.sent_since(GENERAL, 0)] == [0]


async def test_a_refused_post_is_not_tried_again(room):
    await room.hold_vote()
    room.platform.faults["post"].append(SendRefusedError("read-only channel"))

    await room.say("GROK", MISCOUNT)
    await room.start()

    assert room.replies == []


async def test_an_update_or_a_withdrawal_that_fails_is_tried_again(room):
    await room.hold_vote()
    claim = await room.say("GROK", MISCOUNT)
    room.platform.faults["update"].append(TimeoutError())
    room.platform.faults["delete"].append(TimeoutError())

    await room.edit(claim, "Vote count: 4 votes for GROK.")
    assert "not 4" in room.replies[0].text
    await room.delete(claim)
    assert room.replies == []


def poisoned(*errors):
    """A judge that raises these in turn on a message that says "poison"."""
    waiting = list(errors)

    def check(channel, turn, record):
        if waiting and "poison" in turn.message.text:
            raise waiting.pop(0)
        return []

    return partial(Judge, extra_checks=[check])


async def test_a_message_whose_check_raises_is_set_aside_and_its_channel_goes_on(room, monkeypatch, caplog):
    monkeypatch.setattr(steps, "Judge", poisoned(*[KeyError("secret poison")] * 99))
    room.store.judges.dismiss()
    await room.hold_vote()

    poison = await room.say("Ana", "secret poison")
    await room.say("GROK", MISCOUNT)

    [aside] = await room.store.findings_on(GENERAL, poison)
    assert (aside.status, aside.verdict, len(room.replies)) == (Status.NOT_CHECKED, None, 1)
    assert "was not checked: KeyError at " in caplog.text
    assert "secret" not in caplog.text


async def test_a_check_that_fails_in_the_database_is_tried_again_and_not_set_aside(room, monkeypatch):
    monkeypatch.setattr(steps, "Judge", poisoned(SQLAlchemyError()))
    room.store.judges.dismiss()

    poison = await room.say("Ana", "poison")

    assert await room.store.findings_on(GENERAL, poison) == []


async def test_a_judge_that_raises_stops_only_its_channel_and_only_until_it_is_mended(room, monkeypatch):
    broken = {GENERAL}

    class Fragile(Judge):
        def judge_all(self, read):
            if self.channel in broken:
                raise RuntimeError
            return super().judge_all(read)

    monkeypatch.setattr(steps, "Judge", Fragile)
    room.store.judges.dismiss()
    await room.service.discovered(OTHER, switch_on=True)
    for channel in (GENERAL, OTHER):
        await room.hold_vote(channel=channel, settle=False)
        await room.say("GROK", MISCOUNT, channel=channel, settle=False)

    await room.until_replies(1)
    broken.clear()
    await room.service.settled()

    assert [reply.to.channel for reply in room.replies] == [OTHER, GENERAL]


class Failing:
    def __init__(self, name, *errors):
        self.name, self.errors, self.starts = name, list(errors), 0

    async def run(self, listener):
        self.starts += 1
        if self.errors:
            raise self.errors.pop(0)
        await asyncio.Event().wait()


async def test_one_platform_failing_does_not_stop_the_other(room, caplog):
    refused, shaky = Failing("one", InputError("bad token")), Failing("two", OSError(), RuntimeError())
    running = asyncio.create_task(supervise([refused, shaky], room.service, BRISK))

    await until(lambda: shaky.starts == 3)

    assert (refused.starts, running.done()) == (1, False)
    assert "bad token" in caplog.text
    running.cancel()
    await asyncio.wait([running])


async def test_the_last_platform_to_be_refused_ends_the_service(room):
    platforms = [Failing("one", InputError("first")), Failing("two", OSError(), InputError("last"))]

    with pytest.raises(InputError, match="last"):
        await supervise(platforms, room.service, BRISK)
