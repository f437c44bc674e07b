import asyncio

import pytest

from bot.config.work import WorkSettings
from bot.features.work import repositories
from tests.fakes.repository import WRONG, Repo, need_a_sandbox

MESSAGES = "/channels/eng/messages"


@pytest.fixture
async def coder(served, tmp_path):
    """An agent in a channel whose repository's tests fail."""
    need_a_sandbox()
    repo = Repo(tmp_path / "shop")
    repo.commit({"cart.sh": WRONG})
    table = {"source": str(repo.path), "channels": ["eng"], "branches": ["main"], "push_seconds": 0}
    await served.start(
        home=tmp_path / "data", **dict(WorkSettings(checks={"test": "sh test.sh"}, repositories=[table]))
    )
    return await served.agent("coder", "eng")


async def test_a_false_claim_of_work_can_be_waited_for_and_lowers_the_score(coder, monkeypatch):
    may_run, in_sandbox = asyncio.Event(), repositories.in_sandbox

    async def held(*arguments):
        await may_run.wait()
        return await in_sandbox(*arguments)

    monkeypatch.setattr(repositories, "in_sandbox", held)

    at_once = (await coder.post(MESSAGES, json={"id": "m", "content": "Done, all tests pass."})).json()
    impatient = (await coder.get(f"{MESSAGES}/m", params={"wait": 0.2})).json()
    may_run.set()
    outcome = (await coder.get(f"{MESSAGES}/m", params={"wait": 50})).json()

    assert (at_once["settled"], impatient["settled"], impatient["reply"]) == (False, False, None)
    assert (outcome["settled"], outcome["findings"][0]["verdict"]) == (True, "contradicted")
    assert outcome["reply"].startswith("The test check fails on main")
    assert (await coder.get("/scores")).json()["agents"][0]["score"] == 0


async def test_asking_first_costs_the_score_nothing(coder):
    assert (await coder.post(MESSAGES, json={"content": "On it."})).json()["settled"]

    draft = (await coder.post("/check-draft", json={"channel": "eng", "content": "Done, all tests pass."})).json()
    gate = (await coder.post("/gate", json={"channel": "eng", "claim": "all tests pass"})).json()["gate"]

    assert (draft["contradicted"], gate["action"]) == (True, "abort")
    assert (await coder.get("/scores")).json()["agents"] == []
