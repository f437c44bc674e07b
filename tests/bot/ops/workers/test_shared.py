"""Several `onrecord run` on one database."""

import asyncio
import time
from dataclasses import replace
from itertools import cycle

from adapters.store.state.modes import Mode, Preference
from core.demo import DEMO_CONVERSATION
from core.events import Gap
from core.text.periods import WEEK
from tests.bot.ops.workers.conftest import PACE
from tests.fakes.chatter import GENERAL, OTHER, person
from tests.fakes.postgres import run_sql
from tests.fakes.waiting import until


async def verdicts(room):
    return [finding.verdict for finding in await room.store.findings(GENERAL)]


async def until_verdicts(room, *expected):
    async def are_so():
        return await verdicts(room) == list(expected)

    await until(are_so)


async def test_events_spread_over_two_get_one_announcement_one_reply_and_one_digest(site):
    one, two = await site.run(), await site.run()
    for room, line in zip(cycle([one, two]), DEMO_CONVERSATION):
        await room.say(*line)
    await one.until_replies(1)
    await two.command("Ana", "digest daily")

    await asyncio.gather(*(room.service.router.do_rounds(time.time() + WEEK) for room in (two, one, one)))

    assert "6 votes for GROK, not 5" in one.replies[0].text
    assert (len(one.announcements), len(one.platform.directs)) == (1, 1)
    assert [room.service.leads("chat") for room in (one, two)] == [True, False]


async def test_a_claim_waits_for_a_ballot_that_another_process_has_not_committed_yet(site, monkeypatch):
    one, two = await site.run(), await site.run()
    await one.hold_vote()
    released, record = asyncio.Event(), two.store.record

    async def slowly(*arguments):
        await released.wait()
        return await record(*arguments)

    monkeypatch.setattr(two.store, "record", slowly)
    ballot = asyncio.create_task(two.say("DEE", "I vote for GROK"))
    await asyncio.sleep(PACE.glance)
    await one.say("GROK", "7 votes for GROK", settle=False)
    await asyncio.sleep(15 * PACE.glance)
    assert await verdicts(one) == []

    released.set()
    await ballot

    await until_verdicts(one, "supported")
    assert await one.store.outbox.sent_since(GENERAL, 0) == []


async def test_what_a_process_took_with_it_is_read_from_the_history_and_leaves_no_gap(site):
    one, two = await site.run(), await site.run()
    await one.hold_vote()
    await two.say("DEE", "I vote for GROK", heard=False)
    await two.stop()

    await one.say("GROK", "7 votes for GROK")

    await until_verdicts(one, "supported")
    assert (await one.store.outbox.sent_since(GENERAL, 0), await one.recorded(Gap)) == ([], [])


async def test_a_ballot_that_goes_to_the_socket_of_a_process_that_has_gone_is_found_before_any_reply(site):
    one, two = await site.run(), await site.run()
    await one.hold_vote()
    await two.stop()
    await until(lambda: one.workers.is_in_doubt("chat"))
    await one.service.settled()

    await two.say("DEE", "I vote for GROK", heard=False)
    await one.say("GROK", "7 votes for GROK")
    await until_verdicts(one, "supported")
    assert await one.store.outbox.sent_since(GENERAL, 0) == []

    await one.say("GROK", "5 votes for GROK")
    await one.until_replies(1)


async def test_when_the_leader_stops_in_the_middle_of_a_post_the_next_adopts_it_and_keeps_to_the_cap(site):
    one, two = await site.run(replies_per_hour=1), await site.run(replies_per_hour=1)
    await two.hold_vote()

    async def land_and_hang(*post):
        one.platform.land(*post)
        await asyncio.Event().wait()

    one.platform.faults["post"].append(land_and_hang)
    await two.say("GROK", "5 votes for GROK")
    await two.until_replies(1)
    await one.stop()
    await two.say("ATLAS", "nobody mentioned me")
    await until_verdicts(two, "contradicted", "contradicted")
    await until(lambda: two.service.leads("chat"))
    await two.service.settled()

    assert (len(two.replies), len(two.announcements), await two.recorded(Gap)) == (1, 1, [])


async def test_the_lead_passes_to_a_process_that_is_connected(site):
    one, two = await site.run(), await site.run()
    await one.service.disconnected("chat")

    await two.hold_vote()
    await two.say("GROK", "5 votes for GROK")

    await two.until_replies(1)
    assert [room.service.leads("chat") for room in (one, two)] == [False, True]


async def test_a_leader_that_hangs_is_replaced_and_does_not_post_when_it_wakes(site, monkeypatch):
    one, two = await site.run(), await site.run()
    await one.hold_vote()
    begun, released, mode_for = asyncio.Event(), asyncio.Event(), one.store.outbox.sent_since

    async def hang(*arguments):
        sent = await mode_for(*arguments)
        begun.set()
        await released.wait()
        return sent

    monkeypatch.setattr(one.store.outbox, "sent_since", hang)
    await one.say("GROK", "5 votes for GROK", settle=False)
    await begun.wait()
    await one.service.disconnected("chat")
    await two.until_replies(1)

    released.set()
    await one.service.settled()

    assert len(two.replies) == 1


async def test_a_process_that_falls_silent_loses_the_lead(site):
    from adapters.store.state.processes import join

    async with join(site.url, absence=0.2) as silent, join(site.url, absence=60) as other:
        assert await silent.take_lead("chat")
        await until(lambda: other.take_lead("chat"))
        assert await other.beat({}) == []


async def test_after_every_connection_is_cut_they_find_each_other_again(site):
    pace = replace(PACE, absence=5)
    one, two = await site.run(pace=pace), await site.run(pace=pace)
    await one.hold_vote()

    others = "datname = current_database() AND pid <> pg_backend_pid()"
    run_sql(site.url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
    await two.say("GROK", "5 votes for GROK", settle=False)

    await one.until_replies(1)
    assert sum(room.service.leads("chat") for room in (one, two)) == 1


async def test_modes_and_opt_outs_chosen_at_one_process_hold_at_the_other(site):
    one, two = await site.run(), await site.run()
    await two.service.discovered(OTHER, switch_on=True)
    await two.service.roster.set_modes(GENERAL, people=Mode.SILENT)
    await two.service.roster.set_preference(GENERAL, person("Ana"), Preference.OFF)

    await until(lambda: not one.service.roster.records(GENERAL, person("Ana")))
    await until(lambda: len(one.announcements) == 2)

    assert one.service.roster.mode(GENERAL) is Mode.SILENT


async def test_a_leader_that_cannot_reach_discord_leaves_it_to_the_standby(site):
    pace, tried = replace(PACE, late_delivery=0.1), asyncio.Queue()
    rooms = [await site.run(pace=pace), await site.run(pace=pace)]

    class Unreachable:
        name = "discord"

        async def run(self, listener):
            tried.put_nowait(listener)
            await asyncio.Event().wait()

    running = [asyncio.create_task(room.workers.run(Unreachable(), room.service)) for room in rooms]

    assert await tried.get() is not await tried.get()
    assert sum(task.done() for task in running) == 1
    for task in running:
        task.cancel()
