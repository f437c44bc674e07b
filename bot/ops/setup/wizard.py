"""The steps of `onrecord init`. What is accepted is saved at once, so that stopping loses nothing."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine
from getpass import getpass
from pathlib import Path

import typer
from pydantic import SecretStr

from adapters.slack.manifest import creation_link
from bot.config.settings import Settings, read_settings, variable_for
from bot.ops.doctor import examination
from bot.ops.doctor.results import Diagnosis, Health, as_text
from bot.ops.setup import env_file
from bot.ops.setup.env_file import can_hold
from core.errors import InputError
from core.witnesses.spending import dollars

Test = Callable[[Settings], Coroutine[None, None, list[Diagnosis]]]


class Wizard:
    def __init__(self, settings: Settings, path: Path) -> None:
        self.settings = settings
        self.saved: list[str] = []  # the variables
        self._path = path

    def slack(self) -> None:
        heading("Slack")
        if not self._wants("Slack", is_set=bool(self.settings.slack_bot_token and self.settings.slack_app_token)):
            return
        say("1. Open this link, which carries the app's manifest. Choose your workspace, then Create.", "")
        say(creation_link(), "")
        say("2. Under Basic Information > App-Level Tokens, generate a token with the connections:write scope.")
        was_set = bool(self.settings.slack_app_token)
        if not self._token("slack_app_token", "slack.app_token", examination.slack_app):
            return
        say("3. Under Install App, install it to the workspace, and copy the Bot User OAuth Token.")
        if self._token("slack_bot_token", "slack.bot_token", examination.slack_bot):
            say("4. In each channel that it should record, type /invite @OnRecord.")
        elif not (was_set or self.settings.slack_bot_token):
            say("The bot does not start with only one of the two, so Slack is left out.")
            self._save("slack_app_token", "", None)
            self.saved.remove("SLACK_APP_TOKEN")

    def discord(self) -> None:
        heading("Discord")
        if not self._wants("Discord", is_set=bool(self.settings.discord_token)):
            return
        say(
            "1. At https://discord.com/developers/applications, choose New Application.",
            "2. Under Bot, turn on Message Content Intent, and save. It needs no other privileged intent.",
            "3. Press Reset Token, and copy the token.",
        )
        if not (results := self._token("discord_token", "discord.token", _discord_by_itself)):
            return
        if invitation := next((result.link for result in results if result.link), None):
            say("4. Add the bot to your server with this link, which asks for the permissions that it uses.", "")
            say(invitation, "")
        else:
            say("4. Once Discord can be reached, `onrecord doctor` gives the link that adds the bot to your server.")
        say(
            "5. With Developer Mode on, right-click each channel to record and choose Copy Channel ID.",
            "   A moderator can also switch one on later, with /audit mode reply.",
        )
        self._channels(can_test=invitation is not None)

    def anthropic(self) -> None:
        heading("Claude (recommended)")
        say(
            "With an Anthropic key, Claude can read chat as a colleague would, in any language. OnRecord then finds",
            "about twice as many decisions and false claims. A key also lets people check a claim on the web.",
        )
        if not self._token("anthropic_api_key", "models.key", examination.claude):
            return
        say(
            "To read, Claude is sent every message of the recorded channels, with its sender's name and related",
            "earlier messages. Those who opt out are left out. 1,000 messages cost $0.05 to $0.40, and it stops at",
            f"{dollars(self.settings.daily_budget)} a day.",
        )
        wanted = agrees("Send chat to Anthropic, for Claude to read?", default=self.settings.reader is not None)
        for name in ("read_with_model", "send_context"):
            if getattr(self.settings, name) != wanted:
                self._save(name, str(wanted).lower(), wanted)

    def retention(self) -> None:
        heading("Retention")
        say("Messages older than the retention period are erased for good, and can no longer be cited.")
        days = self.settings.retention_days
        while answer := ask(f'Days to keep messages, or "forever" [{days or "forever"}]:').lower():
            if answer.replace(" ", "") in ("forever", "off", "0"):
                if days:
                    self._save("retention_days", "", None)
                return
            try:
                days = read_settings(retention_days=answer).retention_days
            except InputError:
                say('Please give a whole number of days up to 36500, or "forever".')
                continue
            self._save("retention_days", str(days), days)
            return

    def overruled(self) -> list[str]:
        """What was saved, and will not take effect."""
        now, notes = read_settings(), []
        for name in Settings.model_fields:
            if (variable := variable_for(name)) in self.saved and getattr(now, name) != getattr(self.settings, name):
                place = "the environment" if os.environ.get(variable) else "onrecord.toml"
                notes.append(f"{variable} is also set in {place}, which wins. Remove it there.")
        return notes

    def _wants(self, platform: str, *, is_set: bool) -> bool:
        return agrees(f"{platform} is set up. Change it?" if is_set else f"Set up {platform}?", default=not is_set)

    def _token(self, name: str, check: str, test: Test) -> list[Diagnosis]:
        """The last results for the token that is kept, or none if it is skipped."""
        while True:
            present = getattr(self.settings, name)
            typed = ask_secret(variable_for(name), is_set=present is not None)
            if not (token := SecretStr(typed) if typed else present):
                return []
            results = _shown(test, self.settings.model_copy(update={name: token}))
            if _is_refused(check, results):
                if not typed and not agrees("Enter another?", default=True):
                    return []
                continue
            # The token is good, or could not be tried. What else is wrong is fixed without a new one.
            if typed:
                self._save(name, typed, token)
            while _failures(results) and agrees("The token is kept. Test again, once that is fixed?", default=True):
                results = _shown(test, self.settings)
            if not _is_refused(check, results):
                return results

    def _channels(self, *, can_test: bool) -> None:
        while True:
            present = ",".join(self.settings.discord_channels)
            answer = ask(f"Channel ids, with commas between [{present or 'none'}]:") or present
            ids = () if answer.lower() == "none" else tuple(answer.replace(",", " ").split())
            if not all(each.isascii() and each.isdecimal() and len(each) <= 20 for each in ids):
                say("A channel's id is a long number, such as 1203948576102938475.")
                continue
            if ids != self.settings.discord_channels:
                self._save("discord_channels", ",".join(ids), ids)
            results = _shown(_discord_channels, self.settings) if ids and can_test else []
            if not (_failures(results) and agrees("Try again?", default=True)):
                return

    def _save(self, name: str, text: str, value: object) -> None:
        env_file.save(self._path, {variable_for(name): text})
        self.saved = list(dict.fromkeys([*self.saved, variable_for(name)]))
        self.settings = self.settings.model_copy(update={name: value})


def _shown(test: Test, settings: Settings) -> list[Diagnosis]:
    results = asyncio.run(test(settings))
    for result in results:
        # An app that was made a minute ago is in no channel, and the next step says so.
        if result.check != "slack.channels":
            say(as_text(result))
    return results


def _failures(results: list[Diagnosis]) -> list[Diagnosis]:
    return [result for result in results if result.outcome is Health.FAILED]


def _is_refused(check: str, results: list[Diagnosis]) -> bool:
    return any(result.check == check and result.is_answer for result in _failures(results))


async def _discord_by_itself(settings: Settings) -> list[Diagnosis]:
    results = await examination.discord(settings.model_copy(update={"discord_channels": ()}))
    return [result for result in results if result.check != "discord.servers"]


async def _discord_channels(settings: Settings) -> list[Diagnosis]:
    results = await examination.discord(settings)
    return [result for result in results if result.fix or result.check == "discord.channels"]


def heading(title: str) -> None:
    typer.secho(f"\n{title}", bold=True)


def say(*lines: str) -> None:
    typer.echo("\n".join(lines))


def ask(question: str, *, hidden: bool = False) -> str:
    """In a terminal, or line by line from a pipe. The end of the input raises EOFError."""
    prompt = f"{question} "
    if sys.stdin is None:
        raise EOFError
    try:
        if sys.stdin.isatty():
            return (getpass(prompt) if hidden else input(prompt)).strip()
        answer = input(prompt).strip()
    except UnicodeDecodeError:
        return "\N{REPLACEMENT CHARACTER}"  # which no question accepts
    say("")
    return answer


def agrees(question: str, *, default: bool) -> bool:
    while (answer := ask(f"{question} [{'Y/n' if default else 'y/N'}]").lower()) not in ("", "y", "yes", "n", "no"):
        say("Please answer y or n.")
    return answer.startswith("y") if answer else default


def ask_secret(name: str, *, is_set: bool) -> str:
    """Empty if only Enter was pressed."""
    while True:
        answer = ask(f"{name} (hidden; Enter {'keeps the present one' if is_set else 'skips it'}):", hidden=True)
        # People paste whole lines from other files.
        answer = answer.removeprefix("export ").removeprefix(f"{name}=").strip("'\" ")
        if answer.isascii() and can_hold(answer):
            return answer
        say("That holds characters that no token has. Copy it again.")
