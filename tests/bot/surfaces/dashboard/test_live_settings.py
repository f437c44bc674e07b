import asyncio
import re

import pytest
from pydantic import SecretStr

from adapters.store.state.setting_changes import SettingChanges
from bot.config.live_settings import CHANGEABLE, apply_changes
from bot.config.settings import Settings, variable_for
from bot.config.storage import configured_store
from bot.surfaces.dashboard.pages.settings import FIELDS
from tests.fakes.models import KEY, SEARCH, FakeModels
from tests.fakes.site import OPEN
from tests.fakes.waiting import until
from tests.manual import manual

SOURCES = {"https://www.python.org/a": "3.8 is supported", "https://example.org/b": "3.8 gets fixes"}
CHECK = "/audit check Python 3.8 is still supported"


@pytest.fixture
async def fake():
    async with FakeModels() as fake:
        fake.finds(supporting=SOURCES)
        yield fake


@pytest.fixture
def keyed(fake):
    return {"anthropic_api_key": SecretStr(KEY), "anthropic_base_url": fake.url}


def test_the_form_and_the_docs_have_every_changeable_setting():
    section = manual("settings.md", "Changing settings while it runs")

    assert sorted(FIELDS) == sorted(CHANGEABLE)
    assert sorted(re.findall(r"`(ONRECORD_\w+)`", section)) == sorted(map(variable_for, CHANGEABLE))


async def test_a_change_outlasts_a_restart_and_reaches_other_processes_until_it_is_undone(site_on_each_database):
    site, other = site_on_each_database, Settings.model_construct(daily_budget=7.0)
    await site.change(daily_budget="0.5", prices="llama 1 2.5\r\nqwen 0 0 0.01", bot_mode="silent")
    await site.start(daily_budget=5.0)

    await apply_changes(site.store, other)
    assert (site.settings.daily_budget, other.daily_budget, other.bot_mode) == (0.5, 0.5, "silent")
    assert other.prices == {"llama": (1, 2.5), "qwen": (0, 0, 0.01)}
    assert "Changed here. Go back to 5" in await site.read("/settings")

    await site.change(reset="daily_budget")
    await site.change(bot_mode="", was_bot_mode="silent")
    await apply_changes(site.store, other)
    assert (site.settings.daily_budget, other.daily_budget, list(other.overridden)) == (5, 7, ["prices"])


async def test_a_lower_budget_binds_other_commands_too(site):
    await site.change(daily_budget="0.5")
    other = Settings.model_construct(home=site.home)

    async with configured_store(other):
        assert other.daily_budget == 0.5


async def test_one_bad_value_saves_nothing(idle_site, fake):
    site = await idle_site.start(read_with_model=True, send_context=True, cheap_model=f"llama@{fake.url}")
    bad = {
        "mode": "loud",
        "replies_per_hour": "-1",
        "daily_budget": "nan",
        "extra_domains": "https://python.org/",
        "web_model": "two words",
        "prices": "llama 1",
        "panel": "llama@http://127.0.0.1:1?[secret]",
        "cheap_model": "claude-haiku-5-5",
    }
    for name, value in bad.items():
        response = await site.change(min_sources="1", **{name: value})

        assert (response.status_code, re.findall(r'id="(\w+)"[^>]*aria-invalid', response.text)) == (400, [name])
        assert await SettingChanges(site.store.database).all() == {}


async def test_a_saved_value_that_is_no_longer_allowed_does_not_stop_the_bot(site):
    await SettingChanges(site.store.database).save({"min_sources": 99, "home": "/elsewhere", "max_searches": 5})
    await site.start()

    assert (site.settings.min_sources, site.settings.home, site.settings.max_searches) == (3, site.home, 5)


async def test_the_default_modes_take_effect_at_once(site):
    await site.change(bot_mode="off")
    await site.say(OPEN, "Hal", "not kept", bot=True)
    await site.say(OPEN, "Ana", "kept")
    await site.change(mode="off")
    await site.say(OPEN, "Ana", "not kept")

    assert (await site.store.count_messages(OPEN), site.service.is_recording(OPEN)) == (1, False)


async def test_the_webs_thresholds_and_allowlist_take_effect_at_once(idle_site, fake, keyed):
    site = await idle_site.start(**keyed)

    async def verdict_after(**changes):
        await site.change(**changes)
        return re.search(r'class="card (\w*)', await site.write("Ana", CHECK))[1]

    assert await verdict_after() == "unverifiable"
    assert await verdict_after(min_sources="2") == "unverifiable"
    assert await verdict_after(extra_domains="example.org") == "supported"
    assert await verdict_after(credible_domains="bbc.co.uk") == "unverifiable"
    await verdict_after(max_searches="1")
    assert len(fake.of(SEARCH)) == 4
    await verdict_after(web_cache_hours="0")
    assert [asked.body["tools"][0]["max_uses"] for asked in fake.of(SEARCH)] == [3, 3, 3, 3, 1]


async def test_models_prices_and_budgets_take_effect_at_once(idle_site, fake, keyed, caplog):
    site = await idle_site.start(read_with_model=True, send_context=True, **keyed)
    fake.asked.clear()
    free = "claude-opus-5-5 0 0 0\nclaude-haiku-4-5 0 0 0"

    await site.change(daily_budget="0")
    refused = await site.http.post("/room/room", json={"name": "Ana", "do": "say", "text": CHECK})
    assert "The daily budget of $0.00 does not cover it" in refused.text

    await site.change(prices=free, cheap_model="claude-haiku-4-5", web_model="claude-opus-5-5", panel="one two")
    await site.write("Ana", CHECK)
    await site.write("Ana", "Ich stimme für GROK")
    models = {asked.form: asked.body["model"] for asked in fake.asked}
    assert (models["Sorting"], models["ChatReading"]) == ("claude-haiku-4-5",) * 2
    assert (models[SEARCH], site.service.models.panel) == ("claude-opus-5-5", ("one", "two"))

    await site.change(reset="prices")
    await site.change(daily_budget="2", meeting_budget="0")
    fake.asked.clear()
    caplog.clear()
    saying = asyncio.create_task(site.say(OPEN, "Ana", "I vote for Redis", meeting="call"))  # it ends once that is read
    await until(lambda: "budget" in caplog.text)
    assert fake.asked == []
    await site.change(meeting_budget="0.5")
    await saying
    assert fake.of("ChatReading") != []
