import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from adapters.store.state import figures
from adapters.store.state.channels import ChannelState
from adapters.store.store import open_store
from bot.ops import metrics
from bot.ops.metrics import exposition
from core.events import Gap
from core.witnesses.spending import Budget, Call
from tests.fakes.chatter import GENERAL
from tests.fakes.fresh_install import bare  # noqa: F401
from tests.manual import manual

PAGE = manual("running.md", "Monitoring")
HERE = GENERAL.platform


@pytest.fixture
def scrape(room, monkeypatch):
    monkeypatch.setattr(metrics, "_REST", 0)

    async def read():
        """Each sample, by its name and its labels' values."""
        families = text_string_to_metric_families((await exposition(room.service)).decode())
        return {
            " ".join([sample.name.removeprefix("onrecord_"), *sample.labels.values()]): sample.value
            for family in families
            for sample in family.samples
        }

    return read


async def test_a_correction_shows_from_event_to_reply(room, scrape):
    await room.hold_vote(ago=9)
    before = await scrape()

    claim = await room.say("GROK", "Vote count: 5 votes for GROK", ago=3)
    after = await scrape()

    risen = {name for name in after if after[name] != before[name] and not name.startswith("process_")}
    assert {name for name in risen if not name.startswith("reply_seconds")} == {
        f"events_total {HERE}",
        f"replies_total posted {HERE}",
        "findings contradicted",
    }
    assert f"reply_seconds_bucket 600.0 {HERE}" in risen
    assert f"reply_seconds_bucket 2.5 {HERE}" not in risen

    await room.delete(claim)
    after = await scrape()
    assert (after["findings contradicted"], after["findings withdrawn"]) == (0, 1)
    assert after[f"replies_total withdrawn {HERE}"] == before[f"replies_total withdrawn {HERE}"] + 1


async def test_an_outage_shows_as_a_backlog(room, scrape):
    assert (await scrape())[f"connected {HERE}"] == 1

    await room.service.disconnected(HERE)
    await room.say("Ana", "hello")

    now = await scrape()
    assert (now[f"connected {HERE}"], now["backlog_events"], now["recorded_channels"]) == (0, 1, 1)


async def test_the_store_gives_its_figures_on_either_database(tmp_path, database_url):
    async with open_store(tmp_path / "apart", url=database_url) as store:
        state = ChannelState(channel=GENERAL, readable=True, recording=True)
        await store.channels.save(state, [Gap(at=1, until=2, reason="away")])  # which is to be announced
        await store.account.reserve(Call(model="m", purpose="p", meeting=None), 0.25, Budget(day=1, meeting=None))
        due = (await store.outbox.next(GENERAL)).due_at

        assert await store.database.read(lambda db: figures.workload(db, due + 1)) == figures.Workload(
            recording=1, unjudged=1, deliveries_due=1, oldest_due_at=due, spent_in_a_day=0.25
        )
        assert await store.database.read(figures.findings_by_outcome) == {}


async def test_a_store_in_trouble_hides_nothing_else(scrape, monkeypatch):
    monkeypatch.setattr(figures, "workload", None)

    now = await scrape()

    assert (now["store_up"], now[f"connected {HERE}"], "backlog_events" in now) == (0, 1, False)


async def test_the_page_names_exactly_the_metrics_that_there_are_and_none_names_a_channel(room):
    body = (await exposition(room.service)).decode()

    assert set(re.findall(r"onrecord_\w+", PAGE)) == set(re.findall(r"# TYPE (onrecord_\w+)", body))
    assert set(re.findall(r'(\w+)="', body)) == {"platform", "outcome", "verdict", "le"}
