"""The platforms that the settings ask for."""

from bot.config.settings import Settings
from core.chat.platform import Platform
from core.errors import InputError


def configured_platforms(settings: Settings) -> list[Platform]:
    platforms: list[Platform] = []
    if settings.slack_bot_token or settings.slack_app_token:
        platforms.append(_slack(settings))
    if settings.discord_token:
        from adapters.discord.platform import DiscordPlatform

        platforms.append(
            DiscordPlatform(
                token=settings.discord_token.get_secret_value(),
                channels=settings.discord_channels,
                api_url=settings.discord_api_url,
                gateway_url=settings.discord_gateway_url,
            )
        )
    return platforms


def _slack(settings: Settings) -> Platform:
    if not settings.slack_bot_token:
        raise InputError("SLACK_APP_TOKEN is set, but Slack also needs SLACK_BOT_TOKEN (it starts with xoxb-)")
    if not settings.slack_app_token:
        raise InputError("SLACK_BOT_TOKEN is set, but Slack also needs SLACK_APP_TOKEN (it starts with xapp-)")
    from adapters.slack.platform import SlackPlatform

    return SlackPlatform(
        bot_token=settings.slack_bot_token.get_secret_value(),
        app_token=settings.slack_app_token.get_secret_value(),
        api_url=settings.slack_api_url,
        has_peers=settings.database_url is not None,
    )
