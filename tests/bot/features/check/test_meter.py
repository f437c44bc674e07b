import asyncio
import time

import pytest
from pydantic import SecretStr

from adapters.models import chat_completions
from adapters.models.model import Task
from bot.features.check.panel import Review
from core.witnesses.failure import NotCheckedError, UnusableAnswerError
from tests.fakes.models import Raw, completion, failure
from tests.fakes.waiting import until

CALL = 1000 * 2e-6 + 100 * 10e-6  # what the fake's usage costs on Sonnet; each call sets about $0.021 aside


def task(meeting=None):
    return Task(purpose="test", instructions="Review.", material={"text": "half \ud83d"}, meeting=meeting)


async def outcomes(model, count, meeting=None):
    results = await asyncio.gather(*(model.fill(Review, task(meeting)) for _ in range(count)), return_exceptions=True)
    return [str(result) if isinstance(result, NotCheckedError) else result.fallacies for result in results]


async def test_calls_under_way_count_against_the_budget(models_with, fake, store):
    released = asyncio.Event()

    async def slowly(_):
        await released.wait()
        return {"fallacies": []}

    fake.answers["Review"] = slowly
    # Two meters on one store, as two processes would be.
    one, other = [(await models_with(daily_budget=0.05)).named("claude-sonnet-5-5") for _ in range(2)]
    under_way = asyncio.create_task(outcomes(one, 2))
    await until(lambda: len(fake.asked) == 2)

    refused = await outcomes(other, 3)
    released.set()

    assert all("daily budget of $0.05" in reason for reason in refused)
    assert await under_way == [[], []]
    assert (await store.account.spending()).total == pytest.approx(2 * CALL)
    assert await outcomes(other, 1) == [[]]


async def test_a_meetings_budget_stops_that_meeting_alone(models_with, store):
    model = (await models_with(meeting_budget=0.022)).named("claude-sonnet-5-5")

    results = [await outcomes(model, 1, meeting) for meeting in ("monday", "monday", "tuesday", None)]

    assert "meeting's budget" in results.pop(1)[0]
    assert results == [[[]]] * 3
    assert (await store.account.spending()).by_meeting == pytest.approx({"monday": CALL, "tuesday": CALL})


async def test_spending_ages_out_of_the_day_and_the_month(models_with, store, monkeypatch):
    model, now = (await models_with()).named("claude-sonnet-5-5"), time.time()
    for days_ago in (40, 2, 0):
        monkeypatch.setattr(time, "time", lambda days=days_ago: now - days * 86_400)
        await model.fill(Review, task())

    spent = await store.account.spending()

    assert (spent.total, spent.last_30_days, spent.last_24_hours) == pytest.approx((3 * CALL, 2 * CALL, CALL))


async def test_no_more_than_the_set_number_of_calls_run_at_once(models_with, fake):
    running = []

    async def counting(_):
        running.append(len(fake.asked) - len(finished))
        await asyncio.sleep(0.02)
        finished.append(True)
        return {"fallacies": []}

    finished, fake.answers["Review"] = [], counting
    await outcomes((await models_with(model_concurrency=2)).named("claude-haiku-5-5"), 6)

    assert (len(running), max(running) <= 2) == (6, True)


async def test_a_refused_request_is_free_and_an_unanswered_one_stays_charged(models_with, fake, store):
    fake.next["Review"] += [failure(400), lambda _: asyncio.Event().wait()]

    await outcomes((await models_with()).named("claude-sonnet-5-5"), 1)
    assert (await store.account.spending()).total == 0
    await outcomes((await models_with(model_seconds=0.2)).named("claude-sonnet-5-5"), 1)
    assert (await store.account.spending()).total > CALL


@pytest.mark.parametrize(
    ("name", "prices", "cost"),
    [
        ("claude-haiku-4-5-20251001", {}, 0.0015),
        ("claude-unheard-of", {}, 0.0075),
        ("claude-sonnet-5-5", {"claude-sonnet-5-5": (1, 1)}, 0.0011),
        ("llama@URL", {}, 0),
        ("llama@URL/v1/", {"llama": (10, 10)}, 0.041),
    ],
)
async def test_each_model_is_charged_at_its_price(models_with, fake, store, name, prices, cost):
    await (await models_with(prices=prices)).named(name.replace("URL", fake.url)).fill(Review, task())

    assert (await store.account.spending()).total == pytest.approx(cost)


async def test_another_endpoint_gets_its_own_key_and_never_anthropics(models_with, fake):
    for keys in ({}, {f"{fake.url}/": SecretStr("own")}):
        await (await models_with(endpoint_keys=keys)).named(f"llama@{fake.url}").fill(Review, task())

    assert [asked.headers.get("Authorization") for asked in fake.asked] == [None, "Bearer own"]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (completion('{"fallac', "length"), UnusableAnswerError),
        (completion("No fallacies here!"), UnusableAnswerError),
        (completion(None), UnusableAnswerError),
        (failure(503), NotCheckedError),
        (Raw({"choices": []}), NotCheckedError),
        (Raw("<html>"), NotCheckedError),
    ],
)
async def test_a_local_servers_failures_are_told_apart(models_with, fake, answer, error):
    model = (await models_with()).named(f"llama@{fake.url}")
    fake.next["Review"] += [answer, completion('```json\n{"fallacies": []}\n```')]

    with pytest.raises(NotCheckedError) as raised:
        await model.fill(Review, task())

    assert isinstance(raised.value, UnusableAnswerError) == (error is UnusableAnswerError)
    assert (await model.fill(Review, task())).fallacies == []


async def test_a_server_that_refuses_max_tokens_is_sent_the_newer_parameter(fake, models_with):
    fake.next["Review"].append(failure(400, "Unsupported parameter: use 'max_completion_tokens' instead."))
    model = (await models_with()).named(f"gpt@{fake.url}")

    for _ in range(2):
        await model.fill(Review, task())

    assert [next(key for key in asked.body if "tokens" in key) for asked in fake.asked] == [
        "max_tokens",
        *["max_completion_tokens"] * 2,
    ]


async def test_ollama_is_given_room_and_told_not_to_think(fake, models_with, monkeypatch):
    monkeypatch.setattr(chat_completions, "OLLAMA_PORT", int(fake.url.rpartition(":")[2]))

    await (await models_with()).named(f"llama3.2@{fake.url}").fill(Review, task())

    assert (fake.asked[0].body["think"], fake.asked[0].body["options"]["num_ctx"]) == (False, 32_768)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [(failure(404, "model 'x' not found"), "model 'x' not found"), (completion("{}", prompt_tokens=3), "context size")],
)
async def test_a_servers_own_trouble_is_named(fake, models_with, answer, shown):
    fake.answers["Review"] = answer

    with pytest.raises(NotCheckedError, match=shown):
        await (await models_with()).named(f"x@{fake.url}").fill(Review, task())


def test_only_a_server_on_the_teams_own_network_is_free():
    own = ["http://localhost:1", "http://10.0.0.7", "http://ollama:1", "http://gpu.internal", "http://[::1]:1"]

    assert not any(map(chat_completions.is_hosted, own))
    assert chat_completions.is_hosted("https://models.example.com/v1")
