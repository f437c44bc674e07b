import asyncio
import io
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from dotenv import dotenv_values
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.slack.installation import OPTIONAL_SCOPES, REQUIRED_SCOPES
from bot.config.settings import read_settings
from bot.ops.setup import env_file
from bot.surfaces.cli.setup import init
from core.errors import InputError
from tests.fakes.discord.server import INVITED_WITH
from tests.fakes.models import KEY
from tests.fakes.process import COMMAND, isolated_environment
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN
from tests.fakes.waiting import until

ENV = Path(".env")


class Keyboard(io.StringIO):
    """Gives each answer in turn. One that is a function is called, for what the user does meanwhile."""

    def __init__(self, answers):
        super().__init__()
        self.left = list(answers)

    def readline(self):
        if not self.left:
            return ""
        answer = self.left.pop(0)
        return f"{(answer() or '') if callable(answer) else answer}\n"


@pytest.fixture
def answer(monkeypatch, capsys, slack, discord, claude):
    async def run(*answers):
        monkeypatch.setattr(sys, "stdin", keyboard := Keyboard(answers))
        await asyncio.to_thread(init)
        assert keyboard.left == []
        return capsys.readouterr().out

    return run


def saved():
    return dotenv_values(ENV)


def mode():
    return ENV.stat().st_mode & 0o777


async def test_a_whole_walk_gives_both_links_and_settings_that_work(answer, discord):
    token, channel = discord.environment["DISCORD_TOKEN"], discord.listed[0]

    shown = await answer("", APP_TOKEN, f'SLACK_BOT_TOKEN="{BOT_TOKEN}" ', "", token, channel, KEY, "y", "90")

    now = read_settings()
    assert set(now.secrets) == {APP_TOKEN, BOT_TOKEN, token, KEY}
    assert (now.discord_channels, now.retention_days, mode()) == ((channel,), 90, 0o600)
    assert not any(secret in shown for secret in now.secrets)
    assert now.reader == now.cheap_model
    assert "failed" not in shown
    slack_link, discord_link = (parse_qs(urlsplit(link).query) for link in re.findall(r"(?m)^https://\S+$", shown))
    scopes = re.findall(r"(?m)^      - ([a-z]+(?::\w+)?)$", slack_link["manifest_yaml"][0])
    assert set(scopes) == {*REQUIRED_SCOPES, *OPTIONAL_SCOPES}
    assert (discord_link["client_id"], discord_link["permissions"]) == ([discord.server.bot.id], [str(INVITED_WITH)])


async def test_everything_can_be_skipped(answer):
    await answer("n", "maybe", "no", "", "")

    assert (saved(), mode()) == ({}, 0o600)


async def test_a_refused_token_is_asked_for_again_and_never_saved(answer):
    shown = await answer(
        "y", BOT_TOKEN, "xapp-stale", "xapp-é", APP_TOKEN, BOT_TOKEN, "y", "stale", "", "stale", "", ""
    )

    assert saved() == {"SLACK_APP_TOKEN": APP_TOKEN, "SLACK_BOT_TOKEN": BOT_TOKEN}
    assert shown.count("fix: ") == 4


async def test_an_intent_is_switched_on_without_typing_the_token_again(answer, discord):
    wanted, discord.gateway.switched_on = discord.gateway.switched_on, 0

    def switch_on():
        discord.gateway.switched_on = wanted

    token = discord.environment["DISCORD_TOKEN"]
    shown = await answer("n", "y", token, switch_on, "#eng", "12", "y", discord.listed[0], "", "")

    assert re.search(r"failed +discord.intents.*ok +discord.intents.*lists 12.*ok +discord.channels", shown, re.DOTALL)
    assert saved()["ONRECORD_DISCORD_CHANNELS"] == discord.listed[0]


async def test_a_token_that_cannot_be_tried_can_be_kept(answer, slack):
    slack.go_down()

    shown = await answer("y", APP_TOKEN, "n", BOT_TOKEN, "n", "", "")

    assert "cannot reach Slack" in shown
    assert saved()["SLACK_APP_TOKEN"] == APP_TOKEN


async def test_half_of_slack_is_not_left_to_stop_the_bot(answer):
    await answer("y", APP_TOKEN, "", "n", "", "")

    assert read_settings().secrets == []


async def test_a_second_walk_keeps_what_is_not_changed(answer, tmp_path):
    before = (
        f"# mine\nOTHER='a\nb'\nSLACK_APP_TOKEN={APP_TOKEN}\nSLACK_BOT_TOKEN={BOT_TOKEN}\n\nONRECORD_RETENTION_DAYS="
    )
    (tmp_path / ENV).write_text(f"{before}30\nLAST=1")

    await answer("", "n", "", "soon", "-1", "forever")

    assert ((tmp_path / ENV).read_text(), mode()) == (f"{before}\nLAST=1", 0o600)


async def test_it_says_when_the_environment_overrules_an_answer(answer, monkeypatch):
    monkeypatch.setenv("ONRECORD_RETENTION_DAYS", "7")

    assert "ONRECORD_RETENTION_DAYS is also set in the environment" in await answer("n", "n", "", "30")


async def test_the_end_of_the_input_loses_nothing(answer, tmp_path):
    with pytest.raises(InputError, match=r"input ended .*nothing was changed"):
        await answer()
    assert not (tmp_path / ENV).exists()

    with pytest.raises(InputError, match="saved SLACK_APP_TOKEN"):
        await answer("y", APP_TOKEN)
    assert saved() == {"SLACK_APP_TOKEN": APP_TOKEN}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
async def test_in_a_terminal_tokens_are_hidden_and_ctrl_c_loses_nothing(slack, tmp_path):
    import fcntl
    import termios

    ours, theirs = os.openpty()
    screen = bytearray()
    process = await asyncio.create_subprocess_exec(
        *(COMMAND, "init"),
        env=isolated_environment(tmp_path, ONRECORD_SLACK_API_URL=slack.settings["api_url"]),
        stdin=theirs,
        stdout=theirs,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    asyncio.get_running_loop().add_reader(ours, lambda: screen.extend(os.read(ours, 4096)))
    try:
        for prompt, keys in (("Slack?", "y\n"), ("APP_TOKEN (hidden", f"{APP_TOKEN}\n"), ("BOT_TOKEN (hidden", "\x03")):
            await until(lambda prompt=prompt: prompt.encode() in screen)
            os.write(ours, keys.encode())
        assert await process.wait() == 130
        await until(lambda: b"Stopped: saved SLACK_APP_TOKEN" in screen)
        assert termios.tcgetattr(theirs)[3] & termios.ECHO
    finally:
        asyncio.get_running_loop().remove_reader(ours)
        os.close(ours)
        os.close(theirs)

    assert APP_TOKEN.encode() not in screen
    assert (saved(), mode()) == ({"SLACK_APP_TOKEN": APP_TOKEN}, 0o600)


def test_any_value_that_is_accepted_reads_back_and_leaves_its_neighbours():
    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(st.text(" '\"\\#$={}aZ0é`").filter(env_file.can_hold))
    def check(value):
        ENV.write_bytes(b"\xef\xbb\xbfA='1'\r\nexport TOKEN=old\r\nB=\"2\"\r\nTOKEN=older")
        env_file.save(ENV, {"TOKEN": value, "NEW": value})
        assert saved() == {"A": "1", "B": "2", "TOKEN": value, "NEW": value}
        assert ENV.read_bytes().startswith(b"A='1'\r\nexport TOKEN=")

    check()


def test_a_failed_write_leaves_the_old_file_and_no_other(monkeypatch, tmp_path):
    def full(_):
        raise OSError(28, "No space left on device")

    ENV.write_text("A=1\n")
    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(InputError, match="No space left"):
        env_file.save(ENV, {"A": "2"})
    assert (saved(), [path.name for path in tmp_path.iterdir()]) == ({"A": "1"}, [".env"])


def test_a_link_stays_a_link(tmp_path):
    ENV.symlink_to(tmp_path / "secrets")

    env_file.save(ENV, {"A": "1"})

    assert ENV.is_symlink()
    assert (tmp_path / "secrets").read_text() == "A=1\n"
