import os
import shutil
from pathlib import Path

import pytest

from bot.config.settings import Settings, load_settings, variable_for
from core.errors import InputError

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def _bare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in map(variable_for, Settings.model_fields):
        monkeypatch.delenv(name, raising=False)


def test_flags_beat_the_environment_which_beats_dotenv_which_beats_the_toml_file(monkeypatch):
    Path("onrecord.toml").write_text('mode = "off"\ndiscord_token = "toml"\ndecision_days = 7')
    assert (load_settings().mode, load_settings().secrets) == ("off", ["toml"])

    Path(".env").write_text("ONRECORD_MODE=Silent\nDISCORD_TOKEN=dotenv\nSOMETHING_ELSE=1")
    assert (load_settings().mode, load_settings().secrets) == ("silent", ["dotenv"])

    monkeypatch.setenv("ONRECORD_MODE", "private")
    assert load_settings(mode=None).mode == "private"
    assert load_settings(mode="reply").mode == "reply"
    assert load_settings().rules.decision_days == 7


def test_the_example_file_changes_nothing_until_it_is_filled_in():
    defaults = load_settings()
    shutil.copy(ROOT / ".env.example", ".env")

    assert load_settings() == defaults
    assert defaults.home.name == "onrecord"


def test_an_empty_value_in_the_toml_file_is_unset():
    defaults = load_settings()
    Path("onrecord.toml").write_text('mode = ""\nhome = ""\nport = ""\nspeech_model = ""\n[checks]\ntest = ""')

    assert load_settings() == defaults


def test_channel_ids_are_a_list_however_they_are_written(monkeypatch):
    Path("onrecord.toml").write_text('discord_channels = [1, "2"]')
    assert load_settings().discord_channels == ("1", "2")

    monkeypatch.setenv("ONRECORD_DISCORD_CHANNELS", "3, 4,")
    assert load_settings().discord_channels == ("3", "4")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".env", b"ONRECORD_MODE=loud", "ONRECORD_MODE .* 'reply', 'private', 'silent' or 'off'"),
        (".env", b"ONRECORD_DECISION_DAYS=-1", "ONRECORD_DECISION_DAYS .* greater than 0"),
        (".env", b"ONRECORD_SLACK_API_URL=slack", "ONRECORD_SLACK_API_URL .* https://"),
        (".env", "A=1".encode("utf-16"), "UTF-8"),
        ("onrecord.toml", b"discord_token = 5", "setting DISCORD_TOKEN"),
        ("onrecord.toml", b"mode = ", r"onrecord\.toml is not valid TOML"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(name, content, cause):
    Path(name).write_bytes(content)

    with pytest.raises(InputError, match=cause) as refusal:
        load_settings()
    assert os.linesep not in str(refusal.value)


def test_every_setting_is_on_the_settings_page():
    page = (ROOT / "docs/settings.md").read_text()

    assert [name for name in Settings.model_fields if f"`{variable_for(name)}`" not in page] == []
