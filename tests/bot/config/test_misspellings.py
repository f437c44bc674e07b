import json
from pathlib import Path

import pytest
from pydantic import BaseModel, ConfigDict, SecretStr

from bot.config import settings as module
from bot.config.settings import Settings, load_settings, misspelt_settings
from core.errors import InputError
from tests.fakes.fresh_install import bare  # noqa: F401


class Step(BaseModel):
    command: str
    seconds: int = 1
    secret: SecretStr | None = None


class StrictStep(Step):
    model_config = ConfigDict(extra="forbid")


class Nested(Settings):
    steps: dict[str, Step] = {}  # noqa: RUF012
    stages: tuple[StrictStep, ...] = ()


@pytest.fixture
def nested(monkeypatch):
    monkeypatch.setattr(module, "Settings", Nested)
    return Path("onrecord.toml").write_text


def slips():
    return {slip.name: slip.meant for slip in misspelt_settings()}


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("ONRECORD_MDOE", "ONRECORD_MODE"),
        ("onrecord_log_levle", "ONRECORD_LOG_LEVEL"),
        ("ONRECORD_RETENTION", "ONRECORD_RETENTION_DAYS"),
        ("ONRECORD_SLACK_BOT_TOKEN", "SLACK_BOT_TOKEN"),
        ("ON_RECORD_MODE", "ONRECORD_MODE"),
        ("SLACK_BOT_TOKN", "SLACK_BOT_TOKEN"),
        ("DISCROD_TOKEN", "DISCORD_TOKEN"),
        ("DISCORD_BOT_TOKEN", "DISCORD_TOKEN"),
        ("ANTROPIC_API_KEY", "ANTHROPIC_API_KEY"),
        ("ONRECORD_ZZZZ", None),
    ],
)
def test_a_slip_is_found_in_the_environment_and_in_dotenv(name, meant, monkeypatch):
    Path(".env").write_text(f"{name}=1")
    monkeypatch.setenv(name, "1")

    assert misspelt_settings() == [(name, "the environment", meant), (name, ".env", meant)]


def test_other_programs_variables_are_left_alone():
    names = """DATABASE_URL PORT HOME MODE LOG_LEVEL POSTGRES_PASSWORD COMPOSE_PROFILES OPENAI_API_KEY SLACK_API_TOKEN
        SLACK_USER_TOKEN SLACK_SIGNING_SECRET SLACK_TOKEN DISCORD_TOKEN_2 MY_DISCORD_TOKEN DISCORD_CLIENT_ID
        ANTHROPIC_AUTH_TOKEN ANTHROPIC_MODEL RECORD_MODE ONRECORD_SERVICE_HOST ONRECORD_PORT_8760_TCP_ADDR"""
    Path(".env").write_text("".join(f"{name}=1\n" for name in names.split()) + "SLACK_BOT_TOKN=\nonrecord_mode=off")

    assert slips() == {}


def test_a_near_miss_beside_the_real_name_is_another_variable():
    Path(".env").write_text("DISCORD_TOKEN=a\nDISCORD_BOT_TOKEN=b")

    assert slips() == {}


def test_slips_are_found_at_any_depth_of_the_toml_file(nested):
    nested(
        'PORT = 1\nonrecord_mode = "off"\ndaily-budget = 1\n[prices]\nany-model = [1, 2]\n[stepz.a]\ncommand = "x"\n'
        '[steps.lint]\ncommand = "x"\nsecnods = 3\nport = 1'
    )

    assert slips() == {
        "onrecord_mode": "mode",
        "daily-budget": "daily_budget",
        "stepz": "steps",
        "steps.lint.secnods": "steps.lint.seconds",
        "steps.lint.port": "port, above the first [table]",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            '[steps.lint]\ncommand = "x"\nseconds = "hush"',
            "(steps.lint.seconds in onrecord.toml) should be a valid int",
        ),
        ("[steps.lint]", "(steps.lint.command in onrecord.toml) is missing"),
        (
            '[[stages]]\ncommand = "x"\n[[stages]]\ncomand = "hush"',
            "stages[2].comand in onrecord.toml) is unknown: did",
        ),
        ('[prices]\nsome-model = ["hush", 2]', "(prices.some-model[1] in onrecord.toml) should be a valid number"),
    ],
)
def test_an_error_in_a_table_names_the_whole_key_and_not_the_value(nested, content, cause):
    nested(content)

    with pytest.raises(InputError) as refusal:
        load_settings()
    assert cause in str(refusal.value)
    assert "hush" not in str(refusal.value)


def test_a_slip_in_a_work_check_is_refused_with_a_suggestion():
    Path("onrecord.toml").write_text('[checks]\nlint = { run = "ruff check .", secnods = 60 }')

    with pytest.raises(InputError, match=r"checks\.lint\.secnods .* did you mean checks\.lint\.seconds\?"):
        load_settings()


def test_secrets_are_found_in_tables_and_in_the_database_address(nested):
    nested('database_url = "postgresql://u:p%40ss@db/x"\n[steps.a]\ncommand = "x"\nsecret = "deep"')

    assert set(load_settings().secrets) == {"postgresql://u:p%40ss@db/x", "p%40ss", "p@ss", "deep"}


def test_a_slip_is_reported_once_and_without_its_value(capsys):
    Path(".env").write_text("SLACK_BOT_TOKN=hush")
    load_settings()
    load_settings()

    line = "onrecord: SLACK_BOT_TOKN in .env is not a setting, and is ignored: did you mean SLACK_BOT_TOKEN?\n"
    assert capsys.readouterr() == ("", line)
    assert line in (Path(__file__).parents[3] / "docs/settings.md").read_text()


def test_where_the_log_is_json_so_is_the_report(capsys):
    Path(".env").write_text("ONRECORD_LOG_FORMAT=JSON\nONRECORD_MDOE=off")
    load_settings()

    assert json.loads(capsys.readouterr().err)["level"] == "warning"
