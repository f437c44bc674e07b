import os
import time

import pytest

from bot.features.check.panel import ask_panel
from core.findings import Verdict
from core.witnesses.gate import Risk
from tests.fakes.chatter import GENERAL, message
from tests.fakes.models import SEARCH, failure

LOCAL_MODEL = os.environ.get("LOCAL_MODEL")
CLAIM = "Water boils at 100 degrees Celsius at sea level"
SITES = ("nist.gov", "britannica.com", "wikipedia.org", "nasa.gov")
TRUE, FALSE = ("true", 95, "The sources say so."), ("false", 95, "The sources say otherwise.")


def sources(count):
    return {f"https://{site}/water": f"It boils at 100, says {site}" for site in SITES[:count]}


async def test_each_validator_gets_the_same_evidence_and_none_sees_another(ask, fake):
    fake.finds(supporting=sources(3))
    fake.opines(sonnet=TRUE, llama=("true", 75, "Well known."))

    result = await ask(CLAIM, panel=True, settings={"panel": ("claude-sonnet-5-5", f"llama@{fake.url}")})

    one, other = fake.of("Judgement")
    assert (one.material, len(one.material["evidence"])) == (other.material, 3)
    assert (result.panel.outcome, result.panel.consensus, result.panel.confidence) == ("passed", True, 0.85)
    assert [opinion.reasoning for opinion in result.panel.opinions] == ["The sources say so.", "Well known."]


async def test_models_that_agree_make_no_red(ask, fake):
    fake.opines(claude=FALSE)

    result = await ask(CLAIM, panel=True)

    assert (result.panel.outcome, result.panel.consensus) == ("passed", False)
    assert result.findings[0].verdict is Verdict.UNVERIFIABLE
    assert "Agreement among models is not evidence" in result.panel.explanation


@pytest.mark.parametrize(
    ("quoted", "outcome", "consensus"), [("only a fool would", "logical_error", True), ("never written", "gap", None)]
)
async def test_a_fallacy_that_the_reviewer_can_quote_is_set_aside(ask, fake, quoted, outcome, consensus):
    fake.opines(haiku=("false", 99, "No: only a fool would believe it."), claude=TRUE)
    fake.answers["Review"] = {"fallacies": [{"number": 1, "name": "ad hominem", "words": quoted}]}

    panel = (await ask(CLAIM, panel=True)).panel

    assert (panel.outcome, panel.consensus, len(panel.opinions)) == (outcome, consensus, 3)


async def test_a_matter_of_values_keeps_every_position(ask, fake):
    fake.answers["Sorting"] = fake.sorted_as("opinion", "Lying is always wrong")
    fake.opines(haiku=TRUE, claude=("values", 80, "Ethicists differ."))

    panel = (await ask("Lying is always wrong", panel=True)).panel

    assert (panel.outcome, [opinion.stance for opinion in panel.opinions]) == ("mystery", ["true", "values", "values"])


async def test_a_validator_that_fails_abstains_and_one_alone_is_no_consensus(ask, fake):
    fake.opines(haiku=failure(529), sonnet=("true", 400, "Very."), opus=TRUE)

    panel = (await ask(CLAIM, panel=True)).panel

    assert (panel.outcome, panel.consensus) == ("gap", None)
    assert [opinion.stance for opinion in panel.opinions] == ["abstain", "abstain", "true"]


@pytest.mark.parametrize(
    ("risk", "found", "opinions", "action"),
    [
        ("low", 3, None, "proceed"),
        ("medium", 3, None, "proceed"),
        ("low", 2, None, "escalate"),
        ("high", 4, {"claude": TRUE}, "proceed"),
        ("high", 3, {"claude": ("true", 80, "Likely.")}, "escalate"),
        ("high", 4, {"haiku": failure(529), "claude": TRUE}, "escalate"),
        ("high", 4, {"claude": FALSE}, "escalate"),
        ("high", 4, {"haiku": FALSE, "claude": TRUE}, "escalate"),
    ],
)
async def test_the_gate_needs_more_as_the_risk_grows(ask, fake, risk, found, opinions, action):
    fake.finds(supporting=sources(found))
    fake.opines(**opinions or {})

    assert (await ask(CLAIM, risk=Risk(risk))).gate.action == action


async def test_high_risk_never_proceeds_on_one_models_word(ask, fake):
    fake.finds(supporting=sources(4))
    fake.opines(claude=TRUE)

    assert (await ask(CLAIM, risk=Risk.HIGH, settings={"panel": ("claude-sonnet-5-5",)})).gate.action == "escalate"


async def test_a_red_aborts_a_failure_escalates_and_an_opinion_is_sent_back(ask, fake):
    fake.finds(contradicting=sources(1))
    fake.next[SEARCH] += [failure(400)]
    fake.next["Sorting"] += [fake.sorted_as("opinion", CLAIM)]

    assert [(await ask(CLAIM, risk=Risk.LOW)).gate.action for _ in range(3)] == ["revise", "escalate", "abort"]


async def test_local_validators_can_open_the_gate_without_a_key_but_not_on_the_teams_matters(ask, fake):
    fake.opines(llama=TRUE, qwen=TRUE)
    settings = {"anthropic_api_key": None, "panel": (f"llama@{fake.url}", f"qwen@{fake.url}")}

    assert (await ask(CLAIM, risk=Risk.MEDIUM, settings=settings)).gate.action == "proceed"
    for claim in ("the team approved the deploy", "the deploy was approved", "our backups are complete"):
        assert (await ask(claim, risk=Risk.LOW, settings=settings)).gate.action == "escalate"


async def test_a_vote_in_a_channel_that_is_no_longer_heard_opens_no_gate(ask, store):
    now = time.time()
    lines = [("Ana", "Vote: deploy today? yes or no"), ("Bo", "yes"), ("Cy", "yes")]
    await store.record(GENERAL, [message(n, *line, at=now - 900 + n) for n, line in enumerate(lines)])

    actions = []
    for heard_until in (now, now - 600):
        await store.channels.note_heard([GENERAL.key], heard_until)
        actions.append((await ask("the team approved deploying today", channel="general", risk=Risk.HIGH)).gate.action)

    assert actions == ["proceed", "escalate"]


@pytest.mark.skipif(not LOCAL_MODEL, reason="needs a llama.cpp or Ollama server: set LOCAL_MODEL to NAME@ADDRESS")
async def test_a_real_local_server_fills_in_the_panels_form(models_with):
    [opinion] = (await ask_panel(await models_with(panel=(LOCAL_MODEL,)), CLAIM, (), context="")).opinions

    assert opinion.stance != "abstain", opinion.reasoning
