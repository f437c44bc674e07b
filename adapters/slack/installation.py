"""Who the bot is in its workspace, and whether its tokens and scopes will do."""

import logging
from dataclasses import dataclass

from adapters.slack.api import UNKNOWN_METHOD, Api, RefusedError
from adapters.slack.translation.fields import Record, string
from core.errors import InputError
from core.events import Channel

log = logging.getLogger(__name__)

PLATFORM = "slack"
REQUIRED_SCOPES = ("channels:history", "channels:read", "chat:write", "commands", "reactions:read", "users:read")
# Each with what is lost without it.
OPTIONAL_SCOPES = {
    "groups:history": "private channels are not recorded",
    "groups:read": "private channels are not recorded",
    "files:read": "audio clips are not transcribed",
    "files:write": "long answers are cut, with no file",
    "im:write": "long private answers are cut, with no file",
    "usergroups:read": "user groups are shown by their ids",
}
BOT_TOKEN_FIX = "copy the Bot User OAuth Token (xoxb-...) from OAuth & Permissions at https://api.slack.com/apps"
APP_TOKEN_FIX = (
    "generate a token (xapp-...) with the connections:write scope under Basic Information > App-Level Tokens"
    " at https://api.slack.com/apps, and turn on Socket Mode"
)


class MissingScopesError(InputError):
    """The token is good, and may not do enough."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Installation:
    team_id: str
    user_id: str
    bot_id: str
    url: str
    lacking: frozenset[str]  # optional scopes that were not granted

    def channel(self, channel_id: str, name: str = "") -> Channel:
        return Channel(platform=PLATFORM, workspace=self.team_id, id=channel_id, name=name)

    def channel_url(self, channel_id: str) -> str:
        return f"{self.url.rstrip('/')}/archives/{channel_id}"

    def wrote(self, message: Record) -> bool:
        return message.get("user") == self.user_id or message.get("bot_id") == self.bot_id

    def warn_of_lacking_scopes(self) -> None:
        for scope in sorted(self.lacking):
            log.warning("The Slack app lacks the %s scope, so %s.", scope, OPTIONAL_SCOPES[scope])


def check_token_forms(bot_token: str, app_token: str) -> None:
    check_token_form("SLACK_BOT_TOKEN", bot_token)
    check_token_form("SLACK_APP_TOKEN", app_token)


def check_token_form(name: str, token: str) -> None:
    """Catch tokens that are swapped, or were pasted with something else, before they go into a header."""
    prefix, fix = ("xoxb-", BOT_TOKEN_FIX) if name == "SLACK_BOT_TOKEN" else ("xapp-", APP_TOKEN_FIX)
    if not token.startswith(prefix) or not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(f"{name} is not a token of the right kind: {fix}")


async def identify(api: Api) -> Installation:
    try:
        response = await api.respond_to("auth.test", {}, repeatable=True)
    except RefusedError as refusal:
        if refusal.code == UNKNOWN_METHOD:
            raise InputError("There is no Slack API at that address: check ONRECORD_SLACK_API_URL.") from None
        raise rejected_bot_token(refusal) from None
    who = response.data if isinstance(response.data, dict) else {}
    if not string(who, "bot_id"):
        raise InputError(f"SLACK_BOT_TOKEN is not a bot's token: {BOT_TOKEN_FIX}")
    # A proxy may drop this header. A missing scope then shows at the first call that needs it.
    header = response.headers.get("x-oauth-scopes")
    granted = {*REQUIRED_SCOPES, *OPTIONAL_SCOPES} if header is None else set(header.replace(" ", "").split(","))
    if missing := [scope for scope in REQUIRED_SCOPES if scope not in granted]:
        raise missing_scopes(", ".join(missing))
    return Installation(
        team_id=who["team_id"],
        user_id=who["user_id"],
        bot_id=who["bot_id"],
        url=string(who, "url") or "https://slack.com",
        lacking=frozenset(OPTIONAL_SCOPES.keys() - granted),
    )


def rejected_bot_token(refusal: RefusedError) -> InputError:
    return InputError(f"Slack rejected SLACK_BOT_TOKEN ({refusal.code}): {BOT_TOKEN_FIX}")


def missing_scopes(scopes: str) -> InputError:
    return MissingScopesError(
        f"The Slack app lacks {scopes}: add to Bot Token Scopes under OAuth & Permissions"
        " at https://api.slack.com/apps, then reinstall the app"
    )


async def socket_url(app_api: Api) -> str:
    """An address for one connection. Left to itself, the SDK would retry a bad app token for ever."""
    try:
        return string(await app_api.call("apps.connections.open"), "url")
    except RefusedError as refusal:
        raise InputError(f"Slack rejected SLACK_APP_TOKEN ({refusal.code}): {APP_TOKEN_FIX}") from None
