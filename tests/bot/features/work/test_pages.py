import re
from pathlib import Path

from bot.config.settings import load_settings
from bot.features.work.repositories import repository_of
from bot.features.work.working_tree import checks_for
from core.events import Channel
from core.work.claims import work_claims
from tests.core.work.test_reading_work import said
from tests.manual import manual

PAGE = manual("agents.md")


def test_the_pages_settings_load_and_name_the_checks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("onrecord.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    settings = load_settings()
    shop = repository_of(settings, Channel(platform="slack", workspace="T1", id="C012AB3CD", name="shop"))
    for platform in ("slack", "discord", "a-new-one"):
        assert repository_of(settings, Channel(platform=platform, workspace="T1", id="C2", name="shop")) is None

    assert [check.name for check in checks_for("Clio", settings)] == ["lint"]
    assert [claim.commit for claim in work_claims(said("lint is clean on abc123"), shop)] == ["abc123"]
