import asyncio
import json
import re
import socket
import threading

import pytest

from adapters.discord.voice import versions
from adapters.store.store import open_store
from bot.config.settings import read_settings
from bot.ops.doctor import patience
from bot.ops.doctor.examination import examine
from bot.ops.doctor.results import Health
from core.events import Channel, Gap
from tests.fakes.discord.rest import Fault
from tests.fakes.discord.server import bits
from tests.fakes.postgres import run_sql
from tests.fakes.process import RunningBot, run_command
from tests.fakes.repository import Repo, need_a_sandbox
from tests.manual import manual

CHANNEL = Channel(platform="slack", workspace="T1", id="C1")


@pytest.fixture
def doctor(monkeypatch):
    async def run(*servers, **variables):
        """Each failure and warning as a line, by check."""
        for name, value in ({n: v for each in servers for n, v in each.environment.items()} | variables).items():
            monkeypatch.setenv(name, str(value))
        run.results = await examine(read_settings())
        troubles = [each for each in run.results if each.outcome in (Health.FAILED, Health.WARNING)]
        assert all(each.fix for each in troubles)
        lines = {}
        for each in troubles:
            lines[each.check] = lines.get(each.check, "") + f"{each.outcome}: {each.found} -> {each.fix}\n"
        return lines

    return run


def only(troubles, check):
    assert list(troubles) == [check], troubles
    return troubles[check]


async def test_a_sound_set_up_passes_and_nothing_is_posted_or_written(doctor, slack, discord, claude, tmp_path):
    assert await doctor(slack, discord, claude) == {}

    page = manual("running.md", "Doctor")
    assert len(checks := {each.check for each in doctor.results}) >= 15
    assert [check for check in checks if f"`{check}`" not in page] == []
    assert [each.form for each in claude.asked] == ["ChatReading"]
    assert (slack.shown, slack.violations, discord.violations) == ([], [], [])
    assert {call.method for call in discord.rest.calls} == {"GET"}
    assert not slack.sockets.open
    assert list(tmp_path.iterdir()) == []


async def test_every_bad_token_is_named_in_one_go_and_none_is_shown(doctor, slack, discord, claude):
    wrong = {"SLACK_BOT_TOKEN": "xoxb-stale", "SLACK_APP_TOKEN": "xoxb-stale"}
    troubles = await doctor(slack, discord, claude, **wrong, DISCORD_TOKEN="stale", ANTHROPIC_API_KEY="stale")

    assert re.search("invalid_auth.* -> copy the Bot User OAuth Token", troubles["slack.bot_token"])
    assert re.search("right kind -> generate a token", troubles["slack.app_token"])
    assert "Reset Token" in troubles["discord.token"]
    assert "-> make a key" in troubles["models.key"]
    assert "stale" not in str(doctor.results)


async def test_one_slack_token_without_the_other_fails(doctor, slack):
    assert "SLACK_APP_TOKEN is not" in only(await doctor(slack, SLACK_APP_TOKEN=""), "slack.app_token")


@pytest.mark.parametrize(("scope", "outcome"), [("reactions:read", "failed"), ("files:read", "warning")])
async def test_a_missing_scope_is_named(doctor, slack, scope, outcome):
    slack.api.scopes.remove(scope)

    assert re.match(f"{outcome}: .*{scope}.* reinstall", only(await doctor(slack), "slack.scopes"))


async def test_the_message_content_intent_must_be_on(doctor, discord):
    discord.gateway.switched_on = 0

    assert re.search("-> .*turn on Message Content Intent", only(await doctor(discord), "discord.intents"))


async def test_commands_must_not_go_to_a_web_address(doctor, discord):
    discord.routes.interactions_endpoint_url = "https://example.com/"

    assert "Interactions Endpoint URL" in only(await doctor(discord), "discord.commands")


async def test_each_listed_channel_is_looked_at(doctor, discord):
    room = discord.room("general")
    room.overwrites[discord.server.bot.id] = (0, bits("embed_links"))

    lines = only(await doctor(discord, ONRECORD_DISCORD_CHANNELS=f"{room.id},12,eng"), "discord.channels").splitlines()

    assert "lacks Embed Links in #general -> allow it" in lines[0]
    assert "with that id -> Check the id" in lines[1]
    assert "not a channel id -> turn on Developer Mode" in lines[2]


async def test_each_validator_is_looked_up(doctor, claude):
    claude.catalogue["claude-haiku-5-5"] = {"lifecycle": "deprecated"}
    claude.catalogue["claude-opus-5-5"] = {"lifecycle": "retired"}
    claude.catalogue["claude-sonnet-5-5"] = {"capabilities": {"server_tools": {"web_search": {"supported": False}}}}
    claude.catalogue["llama3.2:latest"] = {}
    panel = f"claude-opus-5-5,claude-nonesuch,llama3.2@{claude.url},qwen@{claude.url}"

    lines = only(await doctor(claude, ONRECORD_PANEL=panel), "models.model").splitlines()

    assert lines[:4] == [
        "failed: claude-opus-5-5 is retired -> name another model in ONRECORD_PANEL",
        "failed: Anthropic has no model called claude-nonesuch -> name another model in ONRECORD_PANEL",
        "warning: claude-haiku-5-5 is to be retired -> name another model in ONRECORD_CHEAP_MODEL",
        "failed: claude-sonnet-5-5 cannot search the web -> name another model in ONRECORD_WEB_MODEL",
    ]
    assert [line.startswith(f"failed: {claude.url} does not list qwen") for line in lines[4:]] == [True]


async def test_a_proxy_that_lists_no_models_is_not_blamed_on_the_key(doctor, claude):
    claude.catalogue = None

    assert only(await doctor(claude), "models.key").startswith("warning")


async def test_a_claude_validator_needs_a_key(doctor):
    assert "no key for claude-opus-5-5" in only(await doctor(ONRECORD_PANEL="claude-opus-5-5"), "models.key")


async def test_a_server_that_stalls_is_given_up(doctor, slack, discord, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0.5)
    slack.faults.hold("auth.test")
    discord.rest.faults.append(Fault("GET /users/@me"))

    troubles = await doctor(slack, discord)

    assert all("no answer in 0.5 seconds" in troubles[check] for check in ("slack.bot_token", "discord"))


async def test_blocked_work_is_left_behind():
    release = threading.Event()

    async def stuck():
        yield await patience.apart(release.wait)

    [result] = await patience.collected("disk", stuck(), seconds=0.01, if_stalled="look")
    release.set()
    assert result.outcome is Health.FAILED


async def test_the_store_is_read_and_left_as_it_was(doctor, tmp_path, database_url):
    async with open_store(tmp_path / "data", url=database_url) as store:
        await store.record(CHANNEL, [Gap(at=1, until=2, reason="away")])
    before = {path: path.read_bytes() for path in (tmp_path / "data").iterdir()}

    assert await doctor(ONRECORD_DATABASE_URL=database_url or "") == {}
    assert "holds 1 channel" in str(doctor.results)
    assert {path: path.read_bytes() for path in (tmp_path / "data").iterdir()} == before


@pytest.mark.parametrize("start", [0, 3 * 4096])
async def test_a_damaged_file_is_found(doctor, tmp_path, start):
    async with open_store(tmp_path / "data") as store:
        await store.record(CHANNEL, [Gap(at=1, until=2, reason="away")])
    with (tmp_path / "data/onrecord.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 4096)

    assert re.search("is damaged.* -> .*restore", only(await doctor(), "store.database"))


async def test_an_empty_postgres_database_stays_empty(doctor, empty_postgres_url):
    assert await doctor(ONRECORD_DATABASE_URL=empty_postgres_url) == {}
    assert run_sql(empty_postgres_url, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


async def test_a_postgres_server_that_is_down_is_named_without_its_password(doctor):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        troubles = await doctor(ONRECORD_DATABASE_URL=f"postgresql://u:hunter22@127.0.0.1:{closed.getsockname()[1]}/db")

    assert re.search("cannot be reached .* -> check the server", only(troubles, "store.database"))
    assert "hunter22" not in str(troubles)


async def test_the_data_folder_must_be_a_folder(doctor, tmp_path):
    (tmp_path / "data").touch()

    assert "is not a folder" in only(await doctor(), "store.folder")


async def test_secrets_and_data_must_be_private(doctor, tmp_path):
    (tmp_path / ".env").write_text(f"ONRECORD_OPERATOR_TOKEN={'a' * 32}")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/operator.token").touch()
    for name in (".env", "data", "data/operator.token"):
        (tmp_path / name).chmod(0o755)

    fixes = re.findall("-> (.*)", only(await doctor(), "files"))

    assert fixes == [f"chmod 600 {tmp_path}/.env", f"chmod -R go-rwx {tmp_path}/data"]


async def test_slips_in_the_settings_are_warnings(doctor, tmp_path):
    (tmp_path / ".env").write_text("ONRECORD_MDOE=off\n\nDISCORD_TOKEN abc\n")

    assert re.search("did you mean ONRECORD_MODE.*line 3 of .env", only(await doctor(), "settings"), re.DOTALL)


async def test_another_davey_fails(doctor, monkeypatch):
    monkeypatch.setitem(versions.TESTED, "davey", "0.1.6")

    assert "pip install davey==0.1.6" in only(await doctor(), "voice.davey")


async def test_a_speech_model_that_is_here_is_really_loaded(doctor, whisper):
    troubles = await doctor(ONRECORD_SPEECH_MODEL=whisper, ONRECORD_SPEECH_LANGUAGE="klingon")

    assert "does not know the language 'klingon'" in only(troubles, "speech.model")


async def test_a_work_check_whose_program_is_missing_fails(doctor, tmp_path):
    need_a_sandbox()
    tied = [{"source": str(Repo(tmp_path / "shop").path), "channels": ["shop"], "branches": ["main"]}]
    checks = {"test": "sh test.sh", "lint": "no-such-linter ."}

    troubles = await doctor(ONRECORD_REPOSITORIES=json.dumps(tied), ONRECORD_CHECKS=json.dumps(checks))

    assert re.fullmatch(
        "failed: lint: does not pass .* no-such-linter: not found.* -> .*check_paths.*\n", only(troubles, "work.check")
    )


async def test_a_port_that_another_program_holds_fails(doctor):
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as other:
        troubles = await doctor(ONRECORD_PORT=other.sockets[0].getsockname()[1])

    assert "-> set ONRECORD_PORT" in only(troubles, "http.port")


async def test_beside_a_running_bot_the_command_passes_and_with_a_failure_exits_1(doctor, slack, tmp_path):
    async with RunningBot(tmp_path, slack) as bot:
        [port] = await slack.until(lambda: re.findall(r"listening on \S+:(\d+)", bot.log))
        assert await doctor(slack, ONRECORD_PORT=port) == {}

        wrong = slack.environment | {"SLACK_APP_TOKEN": "xapp-stale"}
        done = await asyncio.to_thread(run_command, tmp_path, "doctor", "--format", "json", **wrong)

    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["ok"]) == (1, "", False)
    [failure] = [each for each in report["checks"] if each["outcome"] == "failed"]
    assert (list(failure), failure["check"]) == (["check", "outcome", "found", "fix"], "slack.app_token")
