import asyncio
import json
import time

import pytest

from core.findings import Status, Verdict
from tests.fakes.models import SEARCH, Raw, citing, failure, search_blocks, searched, turn

CLAIM = "Python 3.8 is still supported"
THREE = {
    "https://www.python.org/a": "3.8 is supported",
    "https://en.wikipedia.org/b": "3.8 gets fixes",
    "https://www.bbc.co.uk/c": "3.8 lives on",
}
END_OF_LIFE = {"https://devguide.python.org/versions": "3.8 reached end of life in October 2024"}


async def finding(ask, claim=CLAIM, **how):
    [found] = (await ask(claim, **how)).findings
    return found


async def test_three_independent_sources_make_a_green(ask, fake):
    fake.finds(supporting=THREE)

    found = await finding(ask)

    assert (found.kind, found.verdict) == ("world", Verdict.SUPPORTED)
    assert {item.url: item.quote for item in found.evidence} == THREE


async def test_pages_of_one_registrable_domain_are_one_source(ask, fake):
    fake.finds(supporting={f"https://{host}.python.org/": f"yes, says {host}" for host in ("www", "docs", "peps")})

    found = await finding(ask)

    assert (found.verdict, found.explanation) == (Verdict.UNVERIFIABLE, "Supported by only one source; it takes 3.")


async def test_a_contradicting_quote_makes_a_red_and_mixed_sources_a_yellow(ask, fake):
    fake.finds(contradicting=END_OF_LIFE)
    red = await finding(ask)
    fake.finds(supporting=THREE, contradicting=END_OF_LIFE)
    mixed = await finding(ask, "Python 3.9 is still supported")

    assert (red.verdict, [item.quote for item in red.evidence]) == (Verdict.CONTRADICTED, [*END_OF_LIFE.values()])
    assert mixed.verdict is Verdict.DISPUTED


@pytest.mark.parametrize(("number", "words", "verdict"), [(1, "made up", "disputed"), (7, "3.8", "unverifiable")])
async def test_words_or_a_source_that_the_model_made_up_make_no_red(ask, fake, number, words, verdict):
    fake.finds(contradicting=END_OF_LIFE)
    fake.answers["Passages"] = {"passages": [{"number": number, "bearing": "Contradicts", "words": words}]}

    assert (await finding(ask)).verdict == verdict


async def test_an_address_that_the_search_did_not_return_is_no_source(ask, fake):
    fake.finds(contradicting=END_OF_LIFE)
    fake.answers[SEARCH] = searched(END_OF_LIFE, returned=["https://www.python.org/other"])

    found = await finding(ask)

    assert (found.verdict, found.evidence) == (Verdict.UNVERIFIABLE, ())


async def test_only_listed_domains_count_and_the_list_can_be_extended(ask, fake):
    fake.finds(contradicting={"https://notpython.org/": "It is dead", "https://python.org.example.com/": "Quite dead"})

    assert (await finding(ask)).verdict is Verdict.UNVERIFIABLE
    assert (await finding(ask, settings={"extra_domains": ("notpython.org",)})).verdict is Verdict.CONTRADICTED
    assert {"python.org", "notpython.org"} < set(fake.of(SEARCH)[-1].body["tools"][0]["allowed_domains"])


@pytest.mark.parametrize(
    ("form", "answer", "reason"),
    [
        (SEARCH, turn("It is false.", citing(*next(iter(END_OF_LIFE.items())))), "answered without searching"),
        (
            SEARCH,
            turn(*search_blocks({"type": "web_search_tool_result_error", "error_code": "unavailable"})),
            "unavail",
        ),
        (SEARCH, failure(429), "rate limit"),
        (SEARCH, failure(529), "overloaded"),
        (SEARCH, failure(400, "web search is disabled"), 'error 400. The server said: "web search is disabled"'),
        (SEARCH, turn("I cannot help.", stop="refusal"), "declined"),
        (SEARCH, Raw("<html>Sign in</html>"), "not a message"),
        (SEARCH, searched({}, stop="pause_turn"), "reached its limit"),
        ("Passages", turn('{"passages": [{"num', stop="max_tokens"), "cut off"),
        ("Passages", turn("It is plainly false."), "not in the form"),
        ("Sorting", failure(500), "error 500"),
    ],
)
async def test_a_failure_reads_not_checked_with_its_reason_and_is_not_cached(ask, fake, form, answer, reason):
    fake.finds(contradicting=END_OF_LIFE)
    fake.answers[form], sound = answer, fake.answers[form]

    failed = await finding(ask)
    fake.answers[form] = sound

    assert (failed.status, failed.verdict, failed.evidence) == (Status.NOT_CHECKED, None, ())
    assert reason in failed.explanation
    assert len(fake.of(SEARCH)) <= 3
    assert (await finding(ask)).verdict is Verdict.CONTRADICTED


async def test_a_passing_overload_is_retried(ask, fake):
    fake.finds(supporting=THREE)
    fake.next[SEARCH] += [failure(529), failure(429)]

    assert (await finding(ask)).verdict is Verdict.SUPPORTED


async def test_a_model_that_hangs_is_given_up(ask, fake):
    fake.answers["Sorting"] = lambda _: asyncio.Event().wait()

    assert "did not answer within 0.2 seconds" in (await finding(ask, settings={"model_seconds": 0.2})).explanation


async def test_without_a_key_it_says_how_to_add_one(ask, fake):
    found = await finding(ask, settings={"anthropic_api_key": None})

    assert (found.status, fake.asked) == (Status.NOT_CHECKED, [])
    assert "set ANTHROPIC_API_KEY" in found.explanation


async def test_a_recorded_search_gives_its_cited_passages_and_is_metered(ask, fake, store, shared):
    [recorded, _] = json.loads((shared / "data/anthropic/web_search.json").read_text())
    fake.finds()
    fake.answers[SEARCH] = Raw(recorded)

    found = await finding(ask, "It is 66 degrees in San Francisco", settings={"credible_domains": (), "min_sources": 2})

    cited = {c["url"] for block in recorded["content"] for c in block.get("citations") or ()}
    assert found.verdict is Verdict.SUPPORTED
    assert {item.url for item in found.evidence} <= cited
    assert not any("&#" in item.quote for item in found.evidence)
    search, small_calls = 8984 * 2e-6 + 520 * 10e-6 + 0.01, 0.00015 + 0.003
    assert (await store.account.spending()).total == pytest.approx(search + small_calls)


async def test_a_recorded_pause_is_continued_unchanged_unless_the_searches_are_spent(ask, fake, store, shared):
    paused, rest = json.loads((shared / "data/anthropic/pause_turn.json").read_text())
    fake.finds()
    fake.next[SEARCH] += [Raw(paused), Raw(paused), Raw(rest)]
    settings = {"credible_domains": (), "daily_budget": 100}

    capped = await finding(ask, settings=settings)
    continued = await finding(ask, settings=settings | {"max_searches": 15})

    _, first, second = fake.of(SEARCH)
    assert (capped.status, continued.verdict) == (Status.NOT_CHECKED, Verdict.SUPPORTED)
    assert second.body["messages"][1:] == [{"role": "assistant", "content": paused["content"]}]
    assert second.body["tools"] == first.body["tools"]
    assert (await store.account.spending()).searches == 10 + 10 + 5


async def test_repeats_come_from_the_cache_until_it_expires(ask, fake, monkeypatch):
    fake.finds(supporting=THREE)
    await finding(ask, "Inflation was +5% in 2021")
    calls = len(fake.asked)

    assert (await finding(ask, "inflation  was +5% in 2021.")).verdict is Verdict.SUPPORTED
    assert len(fake.asked) == calls
    await finding(ask, "Inflation was -5% in 2021")
    assert len(fake.of(SEARCH)) == 2

    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    await finding(ask, "Inflation was +5% in 2021")
    assert len(fake.of(SEARCH)) == 3


@pytest.mark.parametrize("sort", ["opinion", "prediction", "internal"])
async def test_what_is_no_fact_about_the_world_is_never_searched_for(ask, fake, sort):
    fake.answers["Sorting"] = fake.sorted_as(sort, "Falcon is the best")

    assert (await finding(ask, "Falcon is the best")).verdict is Verdict.UNVERIFIABLE
    assert fake.of(SEARCH) == []


@pytest.mark.parametrize(
    "claim", ["Our revenue fell 5% in March", "PAY-123 leaked 40 records", "db1.corp is on 10.0.0.7", "@ana earns 90k"]
)
async def test_the_teams_matters_stay_in_even_if_the_model_calls_them_public(ask, fake, claim):
    assert "team's own matter" in (await finding(ask, claim)).explanation
    assert fake.of(SEARCH) == []


async def test_only_the_self_contained_claim_is_searched_for_and_it_must_keep_its_figures(ask, fake):
    fake.finds(contradicting=END_OF_LIFE)
    said = "it is supported until 2030"
    fake.next["Sorting"] += [fake.sorted_as("world", said, f"Python 3.8 is supported until {y}") for y in (2030, 2031)]

    found = await finding(ask, said, context="Project Falcon runs on Python 3.8")
    garbled = await finding(ask, said, context="Python 3.8")

    [search] = fake.of(SEARCH)
    assert "Falcon" not in json.dumps(search.body) + json.dumps(fake.of("Passages")[0].body)
    assert found.explanation.endswith('Checked as: "Python 3.8 is supported until 2030"')
    assert garbled.status is Status.NOT_CHECKED
