import json
from dataclasses import replace

import pytest
from sqlalchemy import text
from typer.testing import CliRunner

from bot.features.privacy.retention import sweep_revisions
from bot.features.reporting import truth_scores
from bot.surfaces.cli.main import app_for
from core.chat.plain import plain_text
from core.errors import InputError
from core.events import Objection
from tests.fakes.chatter import GENERAL, OTHER, person
from tests.manual import manual

PAGE = manual("agents.md")


async def records(room, channels=(GENERAL,)):
    return {score.name: (score.held, score.settled) for score in (await truth_scores(room.store, channels)).agents}


@pytest.fixture
async def ballots(room):
    await room.say("Ana", "Vote: Postgres or Redis?")
    return [await room.say(name, "I vote for Redis") for name in ("Bo", "Cy", "Dee")]


async def test_agents_are_scored_and_people_are_not(room, ballots):
    await room.say("Atlas", "3 votes for Redis", bot=True)
    await room.say("Atlas", "Bo voted for Postgres", bot=True)
    await room.say("Atlas", "Zed never replied", bot=True)
    await room.say("Ana", "9 votes for Redis")

    assert await records(room) == {"Atlas": (1, 2)}
    assert "never people" in plain_text(await room.command("Bo", "scores Ana"))


@pytest.mark.parametrize(
    "wordings", [[None], ["never mind"], ["9 votes for Redis?"], ["hm", "9 votes for Redis?", None]]
)
async def test_an_agent_clears_nothing_by_editing_or_deleting_its_claim(room, ballots, wordings):
    claim = await room.say("Atlas", "9 votes for Redis", bot=True)

    for wording in wordings:
        await (room.edit(claim, wording) if wording else room.delete(claim))
        await sweep_revisions(room.store, None)

    assert (room.replies, await records(room)) == ([], {"Atlas": (0, 1)})


async def test_a_corrected_claim_counts_beside_the_wrong_one(room, ballots):
    await room.edit(await room.say("Atlas", "9 votes for Redis", bot=True), "3 votes for Redis")

    assert await records(room) == {"Atlas": (1, 2)}


async def test_an_agent_clears_nothing_by_deleting_its_own_message_from_the_evidence(room, ballots):
    ballot = await room.say("Atlas", "I vote for Redis", bot=True)
    await room.say("Atlas", "I never voted for Redis", bot=True)
    assert len(room.replies) == 1

    await room.delete(ballot)

    assert (room.replies, await records(room)) == ([], {"Atlas": (0, 1)})


async def test_a_finding_that_turned_out_wrong_does_not_count_even_after_a_deletion(room, ballots):
    claim = await room.say("Atlas", "Bo voted for Postgres", bot=True)

    await room.delete(ballots[0])
    await room.delete(claim)

    assert await records(room) == {}


async def test_a_finding_marked_not_right_does_not_count(room, ballots):
    await room.edit(await room.say("Atlas", "9 votes for Redis. Thansk", bot=True), "9 votes for Redis. Thanks")
    room.platform.moderators.add("ana")

    await room.press("Ana", room.replies[0].card, "Not right")

    assert await records(room) == {}


async def test_an_agents_own_objection_clears_nothing(room, ballots):
    claim = await room.say("Atlas", "9 votes for Redis", bot=True)
    [red] = await room.store.findings_on(GENERAL, claim)

    await room.happen(Objection(at=red.at + 1, message_id=claim, finding_id=red.id, person=person("Atlas", bot=True)))

    assert await records(room) == {"Atlas": (0, 1)}


async def test_scores_need_no_text(room, ballots):
    await room.delete(await room.say("Atlas", "9 votes for Redis", bot=True))

    await room.store.database.write(lambda db: db.execute(text("DELETE FROM words")))

    assert await records(room) == {"Atlas": (0, 1)}


async def test_the_chat_command_covers_its_own_channel_only(room, ballots):
    await room.say("Atlas", "9 votes for Redis", bot=True)
    await room.service.discovered(OTHER, switch_on=True)
    await room.service.settled()
    for event in room.platform.history[GENERAL]:
        await room.happen(replace(event, text=event.text.replace("9", "3")), channel=OTHER)

    assert await records(room, [GENERAL, OTHER]) == {"Atlas": (1, 2)}
    assert plain_text(await room.command("Bo", "scores")).splitlines() == [
        "Truth scores in this channel",
        "",
        "Atlas: 0% (0 of 1 held; likely 0% to 79%)",
        "Moving average 0%. Chance that its next claim holds: 30%. Fails most: vote count ×1.",
        "",
        "Check more",
        "Atlas on vote count: 0 of 1 held",
    ]


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONRECORD_HOME", str(tmp_path / "data"))
    said = [("Ana", "Vote: Postgres or Redis?"), ("Bo", "I vote for Redis"), ("Cy", "I vote for Redis")]
    said += [("Atlas", "2 votes for Redis")] * 5 + [("Clio", "Bo voted for Redis"), ("Clio", "7 votes for Redis")]
    lines = [{"sender": sender, "content": words, "bot": len(sender) > 3} for sender, words in said]
    (tmp_path / "chat.json").write_text(json.dumps(lines))
    CliRunner().invoke(app_for("import"), ["import", "chat.json"], catch_exceptions=False)
    return lambda *arguments: CliRunner().invoke(app_for("scores"), ["scores", *arguments], catch_exceptions=False)


def test_the_command_prints_scores_and_advice(scores):
    printed = json.loads(scores("--format", "json").stdout)

    assert [(each["name"], each["score"], len(each["history"])) for each in printed["agents"]] == [
        ("Atlas", 1.0, 5),
        ("Clio", 0.5, 2),
    ]
    assert [(each["name"], each["kind"]) for each in printed["trust"]] == [("Atlas", "vote_count")]
    assert [(each["name"], each["kind"]) for each in printed["check_more"]] == [("Clio", "vote_count")]
    assert f"$ onrecord scores\n{scores().stdout}```" in PAGE


def test_min_is_a_gate_that_no_missing_score_passes(scores):
    assert scores("--min", "0.5").exit_code == 0
    assert scores("--min", "0.9", "--agent", "atlas").exit_code == 0
    assert scores("--min", "0.9", "--agent", "atlsa").exit_code == 1
    failed = scores("--min", "0.9")
    assert (failed.exit_code, failed.stderr) == (1, "Below 0.9: Clio (1 of 2 held)\n")
    for bad in ("90", "nan"):
        with pytest.raises(InputError, match="from 0 to 1"):
            scores("--min", bad)
    with pytest.raises(InputError, match="no channel 'nowhere'"):
        scores("--channel", "nowhere")
