"""The rules of formal votes and of requests, in the room. The platforms' own dialogues are under surfaces/chat."""

import asyncio
import time

import pytest

from adapters.store.state.preferences import Member
from bot.features.check.claim import check_claim
from bot.features.check.steps import CheckRequest
from bot.features.demo import MAIN
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import forget
from bot.features.privacy.retention import expire_in
from bot.features.scope import ChannelScope
from bot.features.votes.requesting import ApprovalRequest, request_approval
from core.chat.plain import plain_text
from core.errors import InputError
from core.events import Gap, Message
from core.text.periods import DAY
from core.witnesses.gate import Need, Risk
from tests.fakes.disk import faults_in_trail, files_with
from tests.fakes.site import Site
from tests.fakes.waiting import until

DEPLOY = ApprovalRequest("deploy 2.3 to prod", MAIN.key, ["Ana", "Bo"], "forge", Need.ANY)


class Committee(Site):
    async def cards(self):
        return [each for each in await self.store.events(MAIN) if isinstance(each, Message) and each.terms]

    async def vote(self, rules):
        assert "The vote is open" in await self.write("Ana", f"/audit vote {rules}")
        return (await self.cards())[-1]

    async def choose(self, card, **choices):
        for name, option in choices.items():
            position = [*card.poll.options, "withdraw"].index(option)
            answer = await self.do(name, "press", action="ballot", value=f"{card.terms.id}:{position}")
        return answer

    async def result(self, card):
        closings = (each for each in await self.store.events(MAIN) if isinstance(each, Message) and each.closes)
        return next((each.text for each in closings if each.thread == card.id), None)

    async def ask(self, **changes):
        return await request_approval(ChannelScope(self.store, None), self.settings, DEPLOY._replace(**changes))

    async def request(self, **changes):
        assert "Not answered yet" in (await self.ask(**changes)).reason
        return (await self.cards())[-1]

    async def gate(self, claim):
        question = CheckRequest(claim=claim, channel=MAIN.key, risk=Risk.LOW, caller="forge")
        return (await check_claim(question, self.store, self.service.models)).gate


@pytest.fixture
async def room(tmp_path):
    room = Committee(tmp_path / "data")
    yield await room.start()
    await room.stop()


async def test_a_vote_closes_early_only_once_its_rules_make_the_result_certain(room):
    for rules, ballots, result in (
        ("", "yes yes", None),
        ("", "yes yes yes", "Passed: 3 in favour, 0 against."),
        ("", "no no", "Did not pass: 0 in favour, 2 against."),
        ("", "yes yes abstain", "Passed: 2 in favour, 0 against, 1 abstaining."),
        ("quorum: 100%", "yes yes yes", None),
        ("threshold: 2/3", "yes yes no", None),
        ("threshold: unanimous", "yes abstain", "Did not pass: 1 in favour, 0 against, 1 abstaining."),
        ("threshold: veto", "yes yes yes", None),
        ("threshold: veto quorum: 3", "no", "Did not pass: 0 in favour, 1 against."),
        ("threshold: 4", "yes yes yes yes", "Passed: 4 in favour, 0 against."),
        ("options: A, B, C", "A A B C", "Option 1 won, with 2 of 4."),
        ("options: A, B, C threshold: majority", "A A B C", "No option won: the most that any had is 2 of 4."),
    ):
        card = await room.vote(f"Go? voters: Ana, Bo, Cy, Dee early: yes {rules}")
        await room.choose(card, Eve="abstain", **dict(zip(("Ana", "Bo", "Cy", "Dee"), ballots.split(), strict=False)))

        assert await room.result(card) == result, (rules, ballots)


async def test_only_presses_and_sure_ballots_in_the_thread_count_and_nobody_can_close_it_in_words(room):
    card = await room.vote('"Move the deadline: yes?" voters: Ana, Bo, Cy, Dee deadline: friday 5pm')
    await room.write("Bo", "I vote yes")
    await room.write("Cy", "+1 if legal agrees", thread=card.id)
    await room.write("Ana", "Voting is closed", thread=card.id)
    await room.write("Dee", "+1", thread=card.id)
    await room.start()

    page = await room.read("/room")
    assert time.strftime("%a %H:%M", time.gmtime(card.terms.deadline + 0.5)) == "Fri 17:00"
    assert "Move the deadline: yes?" in page
    assert "Yes: 1 (Dee)" in page
    assert "Not voted yet: Ana, Bo, Cy" in page
    assert "Bo (yes), since it is not in the vote's thread" in page
    await room.do("Ana", "press", action="cancel_vote", value=card.terms.id)
    assert await room.result(card) == "Cancelled by Ana."
    assert "has closed" in await room.choose(card, Bo="yes")


async def test_the_gate_goes_by_a_motion_only_once_it_has_passed(room):
    card = await room.vote("Rotate the signing keys? voters: Ana, Bo, Cy early: yes quorum: 3")
    await room.choose(card, Bo="yes", Cy="yes")
    assert not await room.gate("the team approved rotating the signing keys")
    assert not await room.gate("Bo approved rotating the signing keys")

    await room.choose(card, Ana="yes")
    assert await room.gate("the team approved rotating the signing keys")


async def test_claims_are_held_to_the_result_and_nobody_can_strike_a_ballot(room):
    card = await room.vote("Set the travel budget to $5,000? voters: Ana, Bo, Cy early: yes threshold: unanimous")
    await room.choose(card, Ana="yes", Bo="yes", Cy="yes")
    card = await room.vote("Buy a boat? voters: Ana, Bo, Cy early: yes threshold: unanimous")
    await room.choose(card, Ana="yes", Bo="yes", Cy="no")

    for claim, verdict in (
        ("we agreed the travel budget is $5,000", "Supported"),
        ("we agreed the travel budget is $8,000", "Contradicted"),
        ("the motion passed", "Contradicted"),
        ("the motion failed", "Supported"),
        ("2 votes in favour", "Supported"),
        ("3 votes in favour", "Contradicted"),
        ("Cy voted no", "Supported"),
    ):
        assert verdict in await room.write("Dee", f"/audit check {claim}"), claim
    await room.write("Dee", "Cy voted yes")
    offer = await room.press("Dee", "Not right", (await room.http.get("/room")).text.rpartition("Cy voted yes")[2])
    assert "only the voter can change" in await room.press("Dee", "Strike Cy&#39;s ballot", offer)


async def test_a_ballot_that_is_deleted_after_the_close_changes_no_result_and_accuses_nobody(room):
    card = await room.vote("Hire a designer? voters: Ana, Bo early: yes")
    await room.write("Bo", "I vote yes", thread=card.id)
    ballot = (await room.store.events(MAIN))[-1]
    await room.choose(card, Ana="yes")
    await room.do("Bo", "delete", message=ballot.id)

    assert "Passed: 2 in favour" in await room.read("/room")
    assert "Contradicted" not in await room.write("Cy", "/audit check 2 votes in favour")


async def test_forgetting_whoever_opened_a_vote_leaves_none_of_its_words(room):
    card = await room.vote("Buy a quokka? options: wombat, numbat voters: Bo early: yes")
    await room.choose(card, Bo="wombat")
    assert "wombat won" in await room.read("/room")

    await forget(room.store, ErasureList(room.home / "erasures.jsonl"), [Member(MAIN.platform, MAIN.workspace, "ana")])

    assert [files_with(word, room.home) for word in ("quokka", "wombat", "numbat")] == [[], [], []]
    assert not await faults_in_trail(room.store)


async def test_a_votes_posts_lose_a_forgotten_voters_name_and_an_expired_question(room, monkeypatch):
    shown = {}

    async def update(to, handle, card, *, tag):
        shown[handle] = plain_text(card)

    await room.choose(await room.vote("Buy a quokka? voters: Bo early: yes"), Zed="no", Bo="yes")
    monkeypatch.setattr(room.service.platforms[MAIN.platform], "update", update)

    await forget(room.store, ErasureList(room.home / "erasures.jsonl"), [Member(MAIN.platform, MAIN.workspace, "zed")])
    await room.service.settled()
    assert [("quokka" in text, "Zed" in text) for text in shown.values()] == [(True, False)]

    await expire_in(room.store, MAIN, 1, now=time.time() + 2 * DAY)
    await room.service.settled()
    assert list(shown.values()) == ["This vote is no longer on record."] * 2


async def test_an_approval_is_for_those_words_that_caller_and_those_approvers_and_for_one_use(room):
    await room.choose(await room.request(), Ana="yes")

    for other in ({"action": "deploy 2.4 to prod"}, {"caller": "atlas"}, {"approvers": ["Cy"]}, {"need": Need.ALL}):
        assert not await room.ask(**other)
    assert not await room.gate("Ana approved deploy 2.3 to prod")
    assert sorted(map(bool, await asyncio.gather(room.ask(), room.ask(), room.ask()))) == [False, False, True]


async def test_a_request_needs_any_one_a_majority_or_all(room):
    for need, ballots, action in (
        (Need.MAJORITY, "yes", "escalate"),
        (Need.MAJORITY, "yes no yes", "proceed"),
        (Need.ALL, "yes yes", "escalate"),
        (Need.ALL, "yes no", "abort"),
        (Need.ANY, "no", "abort"),
    ):
        asked = {"need": need, "approvers": ["Ana", "Bo", "Cy"], "action": f"deploy {ballots}"}
        await room.choose(await room.request(**asked), **dict(zip(("Ana", "Bo", "Cy"), ballots.split(), strict=False)))

        assert (await room.ask(**asked)).action == action, (need, ballots)


async def test_anything_after_an_approval_that_is_not_surely_harmless_escalates(room):
    for number, (name, text, in_thread, proceeds) in enumerate(
        (
            ("Ana", "thanks", True, True),
            ("Cy", "lunch anyone", False, True),
            ("Ana", "wait, STOP", False, False),
            ("Bo", "the migration has not run", True, False),
            ("Cy", "prod is on fire", True, False),
        )
    ):
        card = await room.request(action=f"deploy {number}")
        await room.choose(card, Ana="yes")
        await room.write(name, text, thread=card.id if in_thread else None)

        answer = await room.ask(action=f"deploy {number}")
        assert (bool(answer), text in answer.reason) == (proceeds, not proceeds), text


async def test_in_words_only_a_plain_yes_approves(room):
    card = await room.request()
    await room.write("Ana", "yes, but only to staging", thread=card.id)
    await room.write("forge", "approved", thread=card.id)
    assert await room.result(card) is None

    card = await room.request(action="restart the cache")
    await room.write("Ana", "approved", thread=card.id)
    await until(lambda: room.result(card))
    assert await room.ask(action="restart the cache")


async def test_an_approval_expires_and_a_gap_puts_it_in_doubt(room):
    await room.start(approval_minutes=1e-6)
    await room.choose(await room.request(), Ana="yes")
    assert (await room.ask()).reason == "The approval has expired."

    await room.start()
    await room.choose(await room.request(), Ana="yes")
    await room.service.apply(MAIN, [Gap(at=time.time(), until=time.time(), reason="an outage")])
    assert (await room.ask()).reason == "The record has a gap since the request."


async def test_an_approval_cannot_be_used_while_the_bot_could_not_hear_a_stop(room, monkeypatch):
    monkeypatch.setattr("bot.features.votes.requesting._PATIENCE", 0.3)
    await room.choose(await room.request(), Ana="yes")
    await room.service.disconnected("room")
    assert "not hearing" in (await room.ask()).reason

    monkeypatch.undo()
    await room.service.connected("room")
    assert await room.ask()


async def test_an_agent_cannot_flood_a_channel_even_under_other_names(room):
    for number in range(3):
        await room.request(action=f"deploy {number}")
    assert "3 requests open" in (await room.ask()).reason

    await room.start(requests_per_hour=2)
    answers = await asyncio.gather(*(room.ask(caller=f"agent{number}") for number in range(6)))
    assert sum("limit of 2 requests an hour" in answer.reason for answer in answers) == 3
    assert len(await room.cards()) == 6


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"approvers": ["Forge"]}, "cannot approve its own"),
        ({"action": "deploy to staging\u202e dorp"}, "visible characters"),
        ({"wait": float("nan")}, "the wait is from 0"),
        ({"channel": "nowhere"}, "not switched on"),
    ],
)
async def test_a_request_that_cannot_be_made_says_why(room, changes, cause):
    with pytest.raises(InputError, match=cause):
        await room.ask(**changes)
    assert await room.cards() == []


async def test_a_result_is_listed_as_the_votes_and_onrecord_is_nobody_who_attended(room):
    card = await room.vote("Hire a contractor? voters: Ana, Bo, Cy early: yes")
    assert "You abstained." in await room.choose(card, Cy="abstain")
    await room.choose(card, Ana="yes", Bo="yes")
    await until(lambda: room.result(card))

    minutes = await room.write("Bo", "/audit minutes")

    assert "passed by vote" in minutes
    assert "OnRecord" not in minutes.partition("Attendance")[2]
