"""Every check, at once."""

import asyncio
from dataclasses import replace
from math import inf

from bot.config.logs import without_secrets
from bot.config.settings import Settings
from bot.ops.doctor import machine, models, patience, speech, work
from bot.ops.doctor.discord import check_discord
from bot.ops.doctor.results import Diagnoses, Diagnosis, skipped
from bot.ops.doctor.slack import check_app_token, check_bot_token

_SLOW = 6  # times the usual patience, to load a model
_NETWORK = "check the network, HTTPS_PROXY and {}"


async def examine(settings: Settings, *, download: bool = False) -> list[Diagnosis]:
    disk = "check the disk that holds ONRECORD_HOME"
    groups = await asyncio.gather(
        _run(settings, "settings", machine.check_settings(settings), "check .env and onrecord.toml"),
        _run(settings, "files", machine.check_permissions(settings), disk),
        _run(settings, "store.database", machine.check_store(settings), f"{disk}, and any database server"),
        _run(settings, "http.port", machine.check_port(settings), "check ONRECORD_HOST"),
        _slack(settings),
        discord(settings),
        claude(settings),
        _run(settings, "models.model", models.check_other_models(settings), "check each model's server"),
        _run(settings, "models.reading", models.check_reading(settings), "name a faster model", times=_SLOW),
        _run(settings, "voice.davey", speech.check_voice_libraries(settings), "install OnRecord again"),
        patience.collected(
            "speech.model",
            speech.check_speech(settings, download=download),
            seconds=None if download else _SLOW * patience.SECONDS,
            if_stalled="choose a smaller ONRECORD_SPEECH_MODEL",
        ),
        # Git and each configured check have limits of their own.
        _run(settings, "work", work.check_repositories(settings), "see that git can fetch each repository", times=inf),
    )
    return [result for group in groups for result in group]


async def _slack(settings: Settings) -> list[Diagnosis]:
    if not (settings.slack_bot_token or settings.slack_app_token):
        return [skipped("slack", "no tokens; `onrecord init` sets Slack up")]
    bot, app = await asyncio.gather(slack_bot(settings), slack_app(settings))
    return app + bot


async def slack_bot(settings: Settings) -> list[Diagnosis]:
    return await _run(settings, "slack.bot_token", check_bot_token(settings), _NETWORK.format("ONRECORD_SLACK_API_URL"))


async def slack_app(settings: Settings) -> list[Diagnosis]:
    return await _run(settings, "slack.app_token", check_app_token(settings), _NETWORK.format("ONRECORD_SLACK_API_URL"))


async def discord(settings: Settings) -> list[Diagnosis]:
    if not settings.discord_token:
        return [skipped("discord", "no token; `onrecord init` sets Discord up")]
    addresses = "Discord's addresses in the settings"
    return await _run(settings, "discord", check_discord(settings), _NETWORK.format(addresses))


async def claude(settings: Settings) -> list[Diagnosis]:
    return await _run(settings, "models.key", models.check_claude(settings), _NETWORK.format("ANTHROPIC_BASE_URL"))


async def _run(
    settings: Settings, check: str, results: Diagnoses, if_stalled: str, *, times: float = 1
) -> list[Diagnosis]:
    found = await patience.collected(check, results, seconds=times * patience.SECONDS, if_stalled=if_stalled)
    # A server's refusal may repeat what it was sent.
    return [replace(result, found=without_secrets(result.found, settings.secrets)) for result in found]
