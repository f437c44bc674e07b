from dataclasses import replace

import pytest

from adapters.store.state.modes import Mode
from bot.pipeline.replies import RETRACTION
from core.chat.plain import plain_text
from core.chat.requests import Press
from tests.fakes.chatter import GENERAL, OTHER, person


@pytest.fixture
async def reply(room):
    await room.hold_vote()
    await room.say("GROK", "Vote count: 5 votes for GROK.")
    room.platform.moderators.add("mod")
    return room.replies[0].card


@pytest.mark.parametrize("who", ["GROK", "Mod"])
async def test_the_author_or_a_moderator_withdraws_a_finding_and_the_case_is_kept(room, reply, who):
    answer = await room.press(who, reply, "Not right")
    await room.start()

    assert plain_text(answer).startswith("Withdrawn.")
    assert [post.card for post in room.replies] == [RETRACTION]
    [(objection, finding)] = await room.store.cases(GENERAL)
    assert (objection.person.name, finding.withdrawal, len(finding.evidence)) == (who, "not_right", 6)


async def test_it_is_retracted_even_if_the_bot_was_switched_off_for_it(room, reply):
    await room.service.roster.set_modes(GENERAL, people=Mode.OFF, bots=Mode.OFF)

    await room.press("GROK", reply, "Not right")

    assert [post.card for post in room.replies] == [RETRACTION]


async def test_the_same_correction_is_not_made_again_and_the_retraction_goes_with_the_claim(room, reply):
    await room.press("GROK", reply, "Not right")
    await room.say("OPUS", "5 votes for GROK")
    [retraction] = room.replies

    await room.delete(retraction.to.message_id)

    assert room.replies == []


async def test_nobody_else_can(room, reply):
    answer = await room.press("OPUS", reply, "Not right")

    assert "author or a moderator" in plain_text(answer)
    assert (len(room.replies), await room.store.cases(GENERAL)) == (1, [])


async def test_a_struck_ballot_misleads_nobody_else(room, reply):
    offer = await room.press("GROK", reply, "Not right")
    await room.start()

    assert "author or a moderator" in plain_text(await room.press("OPUS", offer, "Strike CLIO's ballot"))
    assert "Struck" in plain_text(await room.press("GROK", offer, "Strike CLIO's ballot"))

    await room.say("NEXUS", "5 votes for GROK")
    assert (await room.store.findings(GENERAL))[-1].verdict == "supported"
    assert [post.card for post in room.replies] == [RETRACTION]


async def test_a_second_press_changes_nothing_and_offers_the_same(room, reply):
    answers = [await room.press("GROK", reply, "Not right") for _ in range(2)]

    assert answers[0] == answers[1]
    assert len(await room.store.cases(GENERAL)) == 1


async def test_a_press_that_fits_nothing_here_is_answered_and_does_nothing(room, reply):
    [button] = reply.buttons
    press = Press(channel=GENERAL, person=person("Mod"), action=button.action, value=button.value)
    odd = [replace(press, channel=OTHER), replace(press, value="?"), replace(press, action="strike")]

    for request in [*odd, replace(press, action="gone")]:
        assert "no longer" in plain_text(await room.service.answer(request))
    assert len(room.replies) == 1


async def test_the_ballots_to_strike_are_shown_in_the_words_that_were_read(room):
    await room.hold_vote()
    await room.say("GROK", "5 votes for GROK")
    [reply] = room.replies

    offer = plain_text(await room.press("GROK", reply.card, "Not right"))

    assert '"I vote for GROK", read as GROK' in offer
