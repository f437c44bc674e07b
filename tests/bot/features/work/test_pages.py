import re
from pathlib import Path

from bot.config.settings import load_settings
from bot.features.work.handing_in import checks_for
from bot.features.work.ties import repository_of
from core.events import Channel
from core.work.claims import work_claims

PAGE = (Path(__file__).parents[4] / "docs" / "work.md").read_text(encoding="utf-8")


def test_the_pages_settings_load_and_its_wordings_are_read_as_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("onrecord.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    settings = load_settings()
    shop = repository_of(settings, Channel(platform="slack", workspace="T1", id="C012AB3CD", name="shop"))
    assert repository_of(settings, Channel(platform="slack", workspace="T1", id="C2", name="shop")) is None
    rows = PAGE.partition("## What is read")[2].partition("\n## ")[0].splitlines()
    harmless = [
        text.replace("…", "tests pass") for row in rows if row[:1] == "|" for text in re.findall('"(.*?)"', row)
    ]

    assert [check.name for check in checks_for("Clio", settings)] == ["lint"]
    assert [claim.commit for claim in work_claims("lint is clean on abc123", shop)] == ["abc123"]
    assert len(harmless) > 10
    assert [text for text in harmless if not all(claim.is_elsewhere for claim in work_claims(text, shop))] == []
