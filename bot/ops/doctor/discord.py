"""Discord's token and intents, the servers that the bot is in, and its permissions in the listed channels."""

from adapters.discord.client import NoIntentError
from adapters.discord.probe import Probe, open_probe
from bot.config.settings import Settings
from bot.ops.doctor.results import Diagnoses, Diagnosis, Health, failed, ok, refused, unreachable, warning
from core.errors import InputError


async def check_discord(settings: Settings) -> Diagnoses:
    assert settings.discord_token
    token = settings.discord_token.get_secret_value()
    try:
        async with open_probe(
            token, api_url=settings.discord_api_url, gateway_url=settings.discord_gateway_url
        ) as probe:
            yield Diagnosis("discord.token", Health.OK, f"signed in as {probe.name}", link=probe.invitation)
            if probe.diverts_commands:
                fix = "in the Developer Portal, empty Interactions Endpoint URL under General Information"
                yield failed("discord.commands", "Discord sends the bot's commands to a web address", fix)
            await probe.connect()
            yield ok("discord.intents", "Message Content is on")
            if probe.servers:
                yield ok(
                    "discord.servers", f"in {', '.join(probe.servers[:5])}{' and more' * (len(probe.servers) > 5)}"
                )
            else:
                yield warning("discord.servers", "the bot is in no server", f"add it to one: {probe.invitation}")
            async for result in _channels(probe, settings.discord_channels):
                yield result
    except NoIntentError as error:
        yield refused("discord.intents", error)
    except InputError as error:
        yield refused("discord.token", error)
    except ConnectionError as error:
        yield unreachable("discord.token", "Discord", error, "ONRECORD_DISCORD_API_URL")


async def _channels(probe: Probe, listed: tuple[str, ...]) -> Diagnoses:
    is_well = bool(listed)
    for channel in listed:
        try:
            problem = await probe.problem_with(channel)
        except InputError as error:
            is_well = False
            yield refused("discord.channels", error)
            continue
        if problem:
            is_well = False
            found, _, fix = problem.rpartition(": " if problem.startswith("The bot lacks") else ". ")
            yield failed("discord.channels", f"ONRECORD_DISCORD_CHANNELS lists {channel}: {found}", fix.rstrip("."))
    if is_well:
        yield ok("discord.channels", "the bot has every permission that it uses in those listed")
