"""With a model on, a red and a formal vote's close wait for its reading, on every surface."""

import asyncio
import base64
import json
import time

import pytest
from pydantic import SecretStr

from bot.config import settings
from bot.features.demo import MAIN
from core.chat.plain import plain_text
from core.events import Edit
from tests.bot.features.votes.test_in_the_room import Committee
from tests.bot.surfaces.http.test_webhooks import receiver  # noqa: F401
from tests.fakes.chatter import GENERAL, message
from tests.fakes.models import act, failure
from tests.fakes.room import Room
from tests.fakes.served import listening
from tests.fakes.waiting import until

READING = "ChatReading"
CALL, BALLOT, SARCASM, MISCOUNT = "Vote: tea or coffee?", "I vote for tea", "Coffee won", "4 votes for tea"
VOTE = [("Ana", CALL), ("Bo", BALLOT), ("Cy", BALLOT)]


@pytest.fixture
def reading(fake, keyed, monkeypatch):
    monkeypatch.setattr(settings, "MODEL_PATIENCE", 3600)
    fake.readings[CALL] = [act("call", options=["tea", "coffee"])]
    fake.readings[BALLOT] = [act("ballot", about=[CALL], options=["tea"])]
    fake.readings[MISCOUNT] = [act("vote_count", about=[CALL], options=["tea"], numbers=[4])]
    return {"read_with_model": True, "send_context": True, **keyed}


@pytest.fixture
async def site(tmp_path):
    site = Committee(tmp_path / "site")
    yield site
    await site.stop()


@pytest.fixture
async def voted(request, tmp_path, reading):
    room = Room(tmp_path / "data", url=request.getfixturevalue("postgres_url") if hasattr(request, "param") else None)
    await room.start(**reading)
    for line in VOTE:
        await room.say(*line)
    yield room
    await room.stop()


def stall(fake):
    """The model answers nothing until the event is set."""
    released, answer = asyncio.Event(), fake.answers[READING]

    async def slowly(asked):
        await released.wait()
        return answer(asked)

    fake.answers[READING] = slowly
    return released


async def test_no_surface_shows_a_red_before_the_model_agrees_or_ever_one_that_it_vetoes(site, fake, reading, receiver):  # noqa: F811
    secret = SecretStr("whsec_" + base64.b64encode(b"k" * 32).decode())
    await site.start(webhooks=(SecretStr(receiver.url),), webhook_secret=secret, **reading)
    api, path = site.http, "/api/v1/channels/eng/messages"
    api.headers["Authorization"] = f"Bearer {site.token}"

    async def say(sender, text):
        return (await api.post(path, json={"sender": sender, "content": text})).json()

    for line in VOTE:
        await say(*line)
    await site.service.settled()
    released = stall(fake)

    outcomes = [await say("Bo", SARCASM), await say("Cy", MISCOUNT)]

    assert [(each["settled"], each["reply"]) for each in outcomes] == [(False, None)] * 2
    listed = (await api.get("/api/v1/findings", params={"channel": "eng"})).json()["findings"]
    assert [(each["status"], each["verdict"], each["evidence"]) for each in listed] == [("pending", None, [])] * 2
    page = await site.read("/claims?channel=api:local:eng")
    assert (page.count("Waiting for the model"), "not 4" in page) == (2, False)

    api.base_url = f"{site.address}/api/v1"
    async with listening(api, params={"channel": "eng", "after": 0}) as stream:
        assert [(await anext(stream))["data"]["status"] for _ in outcomes] == ["pending"] * 2
        released.set()
        verdicts = {(each := (await anext(stream))["data"])["claim"]: each["verdict"] for _ in outcomes}
    assert verdicts == {SARCASM: "disputed", MISCOUNT: "contradicted"}
    assert await receiver.told(1) == [("finding.contradicted", 4)]
    assert SARCASM not in json.dumps([body.decode() for *_, body in receiver.requests])


@pytest.mark.parametrize("voted", ["postgres"], indirect=True)
async def test_a_check_and_the_reply_wait_too_and_an_edit_gets_a_wait_of_its_own(voted, fake):
    released = stall(fake)
    claim = await voted.say("Bo", SARCASM, settle=False)
    await voted.service.apply(GENERAL, [Edit(at=time.time(), message_id=claim, text=MISCOUNT)])

    card = await voted.command("Ana", "check")

    assert ("Waiting for the model" in plain_text(card), voted.replies) == (True, [])
    released.set()
    assert "2 votes for tea, not 4" in plain_text(await card.sequel())
    await voted.until_replies(1)


@pytest.mark.parametrize("restart", [False, True])
async def test_the_rules_carry_on_after_a_wait_for_a_model_that_hangs(voted, fake, reading, monkeypatch, restart):
    monkeypatch.setattr(settings, "MODEL_PATIENCE", 0.3)
    await voted.start(**reading)
    stall(fake)

    await voted.say("Bo", SARCASM, settle=False)
    await voted.store.advance(GENERAL)
    if restart:
        await voted.start()  # with the model switched off

    await voted.until_replies(1)


async def test_nothing_waits_for_a_model_that_is_down_nor_does_an_import(voted, fake):
    fake.answers[READING] = failure(402)

    await voted.store.record(GENERAL, [message("old", "Cy", MISCOUNT, at=time.time())], imported=True)
    assert [each.verdict for each in await voted.store.advance(GENERAL)] == ["contradicted"]
    await voted.say("Bo", SARCASM, settle=False)

    await voted.until_replies(1)


async def say_under(site, card, sender, text, **fields):
    said = message(f"by-{sender}", sender, text, at=time.time(), **fields or {"thread": card.id})
    await site.service.record(MAIN, [said])
    await site.store.advance(MAIN)


async def pass_the_deadline(site, card, monkeypatch):
    """Returns once the service has looked at the vote since."""
    now, lead = time.time, card.terms.deadline - time.time()
    monkeypatch.setattr(time, "time", lambda: now() + lead)
    await until_looked_at(site, card)


async def until_looked_at(site, card):
    async def is_not_due():
        return ((await site.store.votes.called(MAIN, card.terms.id)).due_at or float("inf")) > time.time()

    await until(is_not_due)


@pytest.mark.parametrize("place", ["thread", "reply_to"])
async def test_a_close_waits_for_a_ballot_that_only_the_model_can_read(site, fake, reading, monkeypatch, place):
    await site.start(**reading)
    card = await site.vote("Adopt the budget? voters: Ana, Bo deadline: 5m")
    fake.readings["por mí, adelante"] = [act("ballot", about=[card.text], options=["yes"])]
    released = stall(fake)

    await say_under(site, card, "Bo", "por mí, adelante", **{place: card.id})
    await pass_the_deadline(site, card, monkeypatch)

    assert await site.result(card) is None
    released.set()
    assert await until(lambda: site.result(card)) == "Passed: 1 in favour, 0 against."


async def test_a_vote_closes_without_a_model_that_hangs(site, fake, reading, monkeypatch):
    monkeypatch.setattr(settings, "MODEL_PATIENCE", 0.3)
    await site.start(**reading)
    card = await site.vote("Adopt the budget? voters: Bo early: yes")
    stall(fake)

    await say_under(site, card, "Bo", "I vote yes")

    assert await until(lambda: site.result(card)) == "Passed: 1 in favour, 0 against."


async def test_a_ballot_that_the_model_vetoes_closes_no_vote_early(site, fake, reading):
    await site.start(**reading)
    card = await site.vote("Adopt the budget? voters: Bo early: yes")
    released = stall(fake)

    await say_under(site, card, "Bo", "I vote yes")
    await until_looked_at(site, card)
    released.set()
    await site.service.settled()

    assert await site.result(card) is None
