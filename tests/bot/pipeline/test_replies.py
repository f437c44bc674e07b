import time
from dataclasses import replace

from bot.pipeline.replies import reply_card
from core.chat.cards import Link, Strong
from core.chat.plain import plain_text
from core.demo import DEMO_CONVERSATION
from core.findings import Evidence
from tests.fakes.chatter import GENERAL, OTHER, demo_messages
from tests.fakes.room import BRISK
from tests.fakes.waiting import until

MISCOUNT = "Vote count: 5 votes for GROK."


async def test_a_message_with_two_contradictions_gets_one_reply_that_holds_both(room):
    ballots = await room.hold_vote()
    claim = await room.say(*DEMO_CONVERSATION[-1])

    [reply] = room.replies
    count, mention = reply.card.sections
    assert (reply.to.message_id, reply.to.thread) == (claim, None)
    assert reply.tag == (await room.store.findings(GENERAL))[0].id
    assert count.lines[0] == (
        Strong("The record shows 6 votes for GROK, not 5."),
        " GROK's own vote may have been left out.",
    )
    assert count.lines[1][::2] == tuple(
        Link(name, f"https://chat.example/{ballots[name]}") for name in list(ballots)[1:]
    )
    assert mention.lines[0][0] == Strong("GEMINI mentioned @ATLAS.")
    assert reply.text.endswith(' UTC: "@ATLAS are you there? I vote for GROK" (link)')
    assert [button.label for button in reply.card.buttons] == ["Not right"]


async def test_a_long_correction_is_cut_short(room):
    await room.hold_vote()
    await room.say("LOGAN", MISCOUNT)
    [finding] = await room.store.findings(GENERAL)
    quote = Evidence(message_id="1", sender="A" * 500, quote="word\n" * 500, at=finding.at - 86_400)
    finding = replace(finding, evidence=(quote,) * 50 + finding.evidence * 50)

    text = plain_text(reply_card([finding] * 9))

    assert len(text) < 4000
    assert all(part in text for part in ("and 285 more", "and 48 more", "And 4 more"))


async def test_a_true_claim_gets_no_reply(room):
    await room.hold_vote()
    await room.say("LOGAN", "6 votes for GROK")

    assert [finding.verdict for finding in await room.store.findings(GENERAL)] == ["supported"]
    assert room.replies == []


async def test_a_claim_in_a_thread_is_answered_there(room):
    root = await room.say("Ana", "Let's vote: Postgres or Redis?")
    await room.say("Bo", "I vote for Redis", thread=root)
    claim = await room.say("Ana", "4 votes for Redis", thread=root)

    assert [(reply.to.message_id, reply.to.thread) for reply in room.replies] == [(claim, root)]


async def test_a_ballot_that_arrives_during_the_hold_prevents_the_reply(room):
    await room.start(pace=replace(BRISK, hold=3600))
    await room.hold_vote()
    await room.say("DEE", "I vote for GROK", heard=False)
    late = room.platform.history[GENERAL][-1]
    await room.say("GROK", "7 votes for GROK", settle=False)
    [red] = await until(lambda: room.store.findings(GENERAL))
    assert red.is_contradiction

    await room.service.record(GENERAL, [late])
    await room.start()

    assert (await room.store.outbox.sent_since(GENERAL, 0), room.replies) == ([], [])


async def test_the_reply_follows_edits_of_the_claim_and_keeps_its_tag(room):
    await room.hold_vote()
    claim = await room.say(*DEMO_CONVERSATION[-1])
    [first] = room.replies

    await room.edit(claim, "Vote count: 6 votes for GROK. @ATLAS wasn't mentioned.")
    [reply] = room.replies
    assert (reply.tag, reply.edits) == (first.tag, 1)
    assert reply.text.startswith("GEMINI mentioned @ATLAS.")

    await room.edit(claim, "Vote count: 6 votes for GROK.")
    assert room.replies == []


async def test_deleting_the_claim_withdraws_the_reply(room):
    await room.hold_vote()
    claim = await room.say("GROK", MISCOUNT)
    assert len(room.replies) == 1

    await room.delete(claim)

    assert room.replies == []


async def test_deleting_the_evidence_withdraws_the_reply(room):
    ballots = await room.hold_vote()
    await room.say("GROK", "@ATLAS wasn't mentioned.")
    assert len(room.replies) == 1

    await room.delete(ballots["GEMINI"])

    assert room.replies == []


async def test_a_claim_over_ten_minutes_old_is_recorded_but_not_answered(room):
    await room.hold_vote(ago=700)
    await room.say("GROK", MISCOUNT, ago=650)

    assert (await room.store.findings(GENERAL))[0].is_contradiction
    assert room.replies == []


async def test_nor_is_one_that_grew_old_while_its_reply_waited(room):
    await room.hold_vote(ago=700)
    await room.service.disconnected("chat")
    await room.say("GROK", MISCOUNT, ago=599.5)
    [finding] = await room.store.advance(GENERAL)
    await until(lambda: time.time() - finding.at > 600)
    await room.start()

    assert room.replies == []


async def test_an_import_is_never_answered_however_fresh(room):
    await room.store.record(GENERAL, demo_messages(time.time() - 60), imported=True)
    await room.start()

    assert [finding.is_contradiction for finding in await room.store.findings(GENERAL)] == [True, True]
    assert room.replies == []


async def test_a_correction_is_not_repeated_even_after_a_restart(room):
    await room.hold_vote()
    first = await room.say("GROK", MISCOUNT)
    await room.start()
    await room.say("OPUS", "3 votes for GROK")
    await room.say("DEE", "I vote for GROK")
    after_a_change = await room.say("OPUS", "3 votes for GROK")

    assert [reply.to.message_id for reply in room.replies] == [first, after_a_change]


async def test_replies_are_capped_in_each_channel(room):
    await room.start(replies_per_hour=2)
    await room.service.discovered(OTHER, switch_on=True)
    for channel in (GENERAL, OTHER):
        await room.say("Ana", "Vote: Postgres or Redis?", channel=channel)
        for name in ("Ana", "Bo", "Cy", "Dee"):
            await room.say(name, "I vote for Redis", channel=channel)
            await room.say("Looper", "20 votes for Redis", bot=True, channel=channel)

    assert sum(finding.is_contradiction for finding in await room.store.findings(GENERAL)) == 4
    assert [reply.to.channel for reply in room.replies] == [GENERAL, GENERAL, OTHER, OTHER]


async def test_editing_back_and_forth_cannot_make_the_bot_post_for_ever(room):
    await room.hold_vote()
    claim = await room.say("GROK", "counting")
    shown = []
    for _ in range(5):
        await room.edit(claim, MISCOUNT)
        shown.append(len(room.replies))
        await room.edit(claim, "counting")

    assert shown == [1, 1, 1, 0, 0]
