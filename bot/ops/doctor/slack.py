"""Slack's tokens and scopes. No socket is opened, since it would take events from a bot that is running."""

from adapters.slack.api import Api, RefusedError, UnavailableError
from adapters.slack.installation import (
    APP_TOKEN_FIX,
    BOT_TOKEN_FIX,
    OPTIONAL_SCOPES,
    MissingScopesError,
    check_token_form,
    identify,
    socket_url,
)
from adapters.slack.translation.fields import parts
from bot.config.settings import Settings
from bot.ops.doctor.results import Diagnoses, Diagnosis, failed, ok, refused, unreachable, warning
from core.errors import InputError


async def check_bot_token(settings: Settings) -> Diagnoses:
    if not settings.slack_bot_token:
        yield failed("slack.bot_token", "SLACK_APP_TOKEN is set, but SLACK_BOT_TOKEN is not", BOT_TOKEN_FIX)
        return
    token = settings.slack_bot_token.get_secret_value()
    try:
        check_token_form("SLACK_BOT_TOKEN", token)
        api = Api(token, settings.slack_api_url)
        me = await identify(api)
        yield ok("slack.bot_token", f"installed in {me.url}")
        if me.lacking:
            losses = "; ".join(dict.fromkeys(OPTIONAL_SCOPES[scope] for scope in sorted(me.lacking)))
            fix = "add to Bot Token Scopes under OAuth & Permissions, then reinstall the app"
            yield warning("slack.scopes", f"the app lacks {', '.join(sorted(me.lacking))}, so {losses}", fix)
        else:
            yield ok("slack.scopes", "none is missing")
        yield await _channels(api, private="groups:read" not in me.lacking)
    except MissingScopesError as error:
        yield ok("slack.bot_token", "accepted")
        yield refused("slack.scopes", error)
    except InputError as error:
        yield refused("slack.bot_token", error)
    except UnavailableError as error:
        yield _unreachable("slack.bot_token", error)


async def check_app_token(settings: Settings) -> Diagnoses:
    if not settings.slack_app_token:
        yield failed("slack.app_token", "SLACK_BOT_TOKEN is set, but SLACK_APP_TOKEN is not", APP_TOKEN_FIX)
        return
    token = settings.slack_app_token.get_secret_value()
    try:
        check_token_form("SLACK_APP_TOKEN", token)
        await socket_url(Api(token, settings.slack_api_url))
        yield ok("slack.app_token", "Socket Mode is open to it")
    except InputError as error:
        yield refused("slack.app_token", error)
    except UnavailableError as error:
        yield _unreachable("slack.app_token", error)


async def _channels(api: Api, *, private: bool) -> Diagnosis:
    types = "public_channel,private_channel" if private else "public_channel"
    try:
        page = await api.call("users.conversations", types=types, exclude_archived=True, limit=200)
    except RefusedError as refusal:
        return warning("slack.channels", str(refusal), "let any proxy pass users.conversations on")
    if not parts(page, "channels"):
        return warning("slack.channels", "the bot is in no channel", "type /invite @OnRecord in each one to record")
    return ok("slack.channels", "the bot has been invited")


def _unreachable(check: str, error: UnavailableError) -> Diagnosis:
    return unreachable(check, "Slack", str(error).partition(": ")[2], "ONRECORD_SLACK_API_URL")
