"""The model reader in the service, on files and in the Python API, through the real SDK."""

import asyncio
import json
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.store.log.encoding import decode_event
from core.chat.plain import plain_text
from core.events import Reading
from core.judge import Judge
from onrecord import Auditor
from tests.fakes.chatter import GENERAL, message
from tests.fakes.models import act, failure, turn
from tests.fakes.room import BRISK
from tests.fakes.waiting import until

READING = "ChatReading"
CALL, MISCOUNT = "¿Pizza o sushi? Votemos", "hay 5 votos para pizza"
SPANISH = {
    ("Ana", CALL): act("call", options=["Pizza", "sushi"]),
    ("Bo", "yo voy con pizza"): act("ballot", about=[CALL], options=["Pizza"]),
    ("Cy", "el primero para mí"): act("ballot", about=[CALL], options=["Pizza"]),
    ("Bo", MISCOUNT): act("vote_count", about=[CALL], options=["pizza"], numbers=[5]),
}
ENGLISH = [("Ana", "Vote: tea or coffee?"), ("Bo", "I vote for tea"), ("Cy", "I vote for tea")]


@pytest.fixture(autouse=True)
def _scripted(fake):
    fake.readings |= {text: [said] for (_, text), said in SPANISH.items()}
    fake.readings[ENGLISH[0][1]] = [act("call", options=["tea", "coffee"])]
    fake.readings[ENGLISH[1][1]] = [act("ballot", about=[ENGLISH[0][1]], options=["tea"])]


@pytest.fixture
def reading(keyed):
    return {"read_with_model": True, "send_context": True, **keyed}


async def play(room, lines, **how):
    return [await room.say(*line, **how) for line in lines]


def texts_read(fake):
    return [row["text"] for asked in fake.of(READING) for row in asked.material["read"]]


async def test_a_miscount_in_spanish_is_corrected_and_never_read_twice(room, fake, reading):
    await play(room, SPANISH)
    await room.start(**reading)
    await room.say("Dee", "hola")

    [reply] = room.replies
    assert "2 votes for Pizza, not 5" in reply.text
    assert texts_read(fake) == [*(text for _, text in SPANISH), "hola"]
    assert "language model" in room.announcements[0].text
    [system], output = fake.asked[0].body["system"], fake.asked[0].body["output_config"]
    assert (system["cache_control"], output["effort"]) == ({"type": "ephemeral"}, "low")


async def test_what_gathers_is_read_in_one_call(room, fake, reading):
    await room.start(pace=replace(BRISK, gathering=0.5), **reading)

    await play(room, SPANISH, settle=False)
    await room.until_replies(1)

    assert len(fake.of(READING)) < len(SPANISH)


async def test_evidence_from_before_the_model_was_on_is_read_before_a_red(room, fake, keyed, reading):
    await room.start(**keyed)
    await play(room, ENGLISH, ago=10 * 86_400)
    await room.start(**reading)
    fake.readings["4 votes for tea"] = [act("vote_count", about=[ENGLISH[0][1]], options=["tea"], numbers=[4])]

    await room.say("Bo", "4 votes for tea")

    assert (texts_read(fake).count("I vote for tea"), len(room.replies)) == (2, 1)


async def test_what_an_outage_left_unread_is_read_later(room, fake, caplog):
    working, fake.answers[READING] = fake.answers[READING], failure(529, "busy just now")
    await play(room, SPANISH, settle=False)
    await until(lambda: "busy just now" in caplog.text)
    assert room.replies == []

    fake.answers[READING] = working

    await room.until_replies(1)


async def test_an_edit_is_read_afresh_and_its_reply_withdrawn(room, fake):
    *_, claim = await play(room, SPANISH)
    fake.readings["hay 2 votos para pizza"] = [act("vote_count", about=[CALL], options=["pizza"], numbers=[2])]

    await room.edit(claim, "hay 2 votos para pizza")

    verdicts = [each.verdict for each in await room.store.findings_on(GENERAL, claim) if not each.withdrawal]
    assert (verdicts, room.replies) == (["supported"], [])


@pytest.mark.parametrize("settings", [{}, {"read_with_model": True}])
async def test_nothing_is_sent_without_agreement_to_context(room, fake, keyed, settings, caplog):
    await room.start(**keyed, **settings)

    await play(room, SPANISH)

    assert (fake.asked, "ONRECORD_SEND_CONTEXT" in caplog.text) == ([], bool(settings))


async def test_the_words_of_someone_who_opted_out_are_no_context(room, fake):
    await room.say("Cy", "my secret recipe has anchovies")
    await room.command("Cy", "me off")

    await room.say("Bo", "which recipe has anchovies")

    assert fake.asked[-1].material["earlier"] == []


async def test_a_typed_claim_is_read_by_the_model_and_not_recorded(room):
    await play(room, list(SPANISH)[:-1])

    card = await (await room.command("Bo", f"check {MISCOUNT}")).sequel()

    assert ("2 votes for Pizza, not 5" in plain_text(card), len(await room.recorded(Reading))) == (True, 3)


async def test_a_local_model_reads_without_a_key(room, fake):
    await room.start(read_with_model=True, send_context=True, cheap_model=f"local@{fake.url}")

    await play(room, SPANISH)

    assert (len(room.replies), (await room.store.account.spending()).total) == (1, 0)


async def test_a_file_is_read_a_stretch_at_a_time(onrecord, fake, transcript):
    path = transcript(*[("Dee", f"nota {number}") for number in range(28)], *SPANISH)

    done = await onrecord("audit", path, "--read-with-model", "--format", "json")

    assert [each["verdict"] for each in json.loads(done.stdout)["findings"]] == ["contradicted"]
    assert [len(asked.material["read"]) for asked in fake.asked] == [30, 2]
    assert {"from": "Ana", "text": CALL, "is": "call: Pizza | sushi; request"}.items() <= fake.asked[1].material[
        "earlier"
    ][-2].items()


@pytest.mark.parametrize("answer", [turn("null"), turn("Looks fine to me!"), turn("", stop="refusal"), failure(500)])
async def test_a_report_says_how_many_messages_the_model_did_not_read(onrecord, fake, transcript, answer):
    fake.answers[READING] = answer

    done = await onrecord("audit", transcript(*SPANISH), "--read-with-model")

    assert "The model did not read 4 messages" in " ".join(done.stdout.split())


@pytest.fixture
def auditor(fake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in (fake.environment | {"ONRECORD_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    return Auditor(model="claude-haiku-5-5")


async def test_answers_recorded_from_a_stand_in_model_replay(fake, auditor):
    """The messages may be numbered otherwise now, so the answers are matched to them by their text."""
    recorded = json.loads((Path(__file__).parents[3] / "fixtures/recorded_readings.json").read_text("utf-8"))
    for exchange in recorded["exchanges"]:
        texts = {int(number): text for number, text in exchange["shown"].items()}
        for said in exchange["acts"]:
            about = [texts[number] for number in said.get("about", ())]
            fake.readings.setdefault(texts[said["n"]], []).append(said | {"about": about})

    def replay():
        findings = auditor.audit_conversation(recorded["conversation"])
        claim = "mira approved sending the flyer to the printer for {} copies"
        gates = [auditor.gate(claim.format(n), risk="high", caller="forge", approvers=["mira"]) for n in (200, 2000)]
        return [each.message_id for each in findings if each.is_contradiction], [each.action for each in gates]

    assert await asyncio.to_thread(replay) == (["10", "11"], ["proceed", "escalate"])
    [channel] = json.loads(auditor.export_json())["channels"]
    assert [each["message_id"] for each in channel["decisions"]] == ["5"]
    assert [(each["owner"], each["message_id"]) for each in channel["actions"]] == [("kofi", "7")]


async def test_the_python_api_reads_with_a_model_and_warns_when_it_cannot(fake, auditor):
    *ballots, miscount = SPANISH
    fake.next[READING].append(failure(402))

    with pytest.warns(RuntimeWarning, match="did not read 3 messages.*no credit"):
        await asyncio.to_thread(auditor.audit_conversation, [{"sender": a, "content": b} for a, b in ballots])
    [finding] = await asyncio.to_thread(auditor.add_message, *miscount)

    assert (finding.verdict, finding.actual) == ("contradicted", 2)
    assert (await asyncio.to_thread(auditor.gate, MISCOUNT)).action == "abort"


def test_readings_that_schema_0009_stored_still_count():
    def stored(said, verb, **fields):
        blank = {"options": [], "number": None, "person": "", "subject": "", "value": "", "negated": False}
        statement = {"act": verb, "span": [0, len(said.text)], "sure": True, "comparison": None, **blank, **fields}
        person = {"id": said.sender.id, "name": said.sender.name, "aliases": [], "bot": False}
        body = {"at": said.at, "message_id": said.id, "person": person, "complete": True}
        return [said, decode_event("reading", json.dumps(body), {"statements": json.dumps([statement])})]

    [finding] = Judge(GENERAL).advance(
        stored(message("1", "Ana", CALL, at=1000), "call", options=["Pizza", "sushi"])
        + stored(message("2", "Bo", "yo voy con pizza", at=2000), "ballot", options=["pizza"])
        + stored(message("3", "Bo", MISCOUNT, at=3000), "vote_count", options=["pizza"], number=5)
    )

    assert (finding.verdict, finding.actual) == ("contradicted", 1)
