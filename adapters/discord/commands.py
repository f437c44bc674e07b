"""`/audit`, `/meeting`, a message's menu and the buttons: declaring them, and answering them in private."""

import logging
from collections.abc import Sequence
from typing import Any

import discord

from adapters.discord.cards import Rendered, pressed, render
from adapters.discord.client import REQUEST_ERRORS
from adapters.discord.markup import mentioned_ids
from adapters.discord.messages import Translator, is_speech
from adapters.discord.people import person_of
from adapters.discord.permissions import Room
from adapters.discord.rooms import PLATFORM, Place, place_of
from adapters.discord.session import Session
from core.chat.cards import Card
from core.chat.requests import RECORD, Command, CommandSpec, OptionSpec, Press
from core.events import Channel, Message, Person
from core.speech import START_MEETING, STOP_MEETING

log = logging.getLogger(__name__)

AUDIT = "audit"
MENU = {"Check this": "check", "Put on record": RECORD}
MEETING = "meeting"

_Option = discord.AppCommandOptionType
_DESCRIPTION = 100
_SERVERS_ONLY = {"contexts": [0], "integration_types": [0]}
_MEETING_COMMANDS = {
    "start": (START_MEETING, "Transcribe the voice channel that you are in, into this channel's record"),
    "stop": (STOP_MEETING, "Stop transcribing, and draw up the minutes"),
}


def declarations(commands: Sequence[CommandSpec]) -> list[dict[str, Any]]:
    """As Discord's JSON: discord.py's command tree takes options only from a Python function's signature."""
    subcommands = [
        {
            "type": _Option.subcommand.value,
            "name": command.name,
            "description": command.description[:_DESCRIPTION],
            # Discord wants the required ones first.
            "options": [_option(option) for option in sorted(command.options, key=lambda each: not each.required)],
        }
        for command in commands
    ]
    audit = {"name": AUDIT, "description": "Ask about this channel's record", "options": subcommands}
    steps = [
        {"type": _Option.subcommand.value, "name": name, "description": description, "options": []}
        for name, (_, description) in _MEETING_COMMANDS.items()
    ]
    meeting = {"name": MEETING, "description": "Transcribe a call", "options": steps}
    return [
        {"type": discord.AppCommandType.chat_input.value, **audit, **_SERVERS_ONLY},
        {"type": discord.AppCommandType.chat_input.value, **meeting, **_SERVERS_ONLY},
        *({"type": discord.AppCommandType.message.value, "name": name, **_SERVERS_ONLY} for name in MENU),
    ]


def _option(option: OptionSpec) -> dict[str, Any]:
    choices = [{"name": choice, "value": choice} for choice in option.choices]
    return {
        "type": (_Option.user if option.type == "person" else _Option.string).value,
        "name": option.name,
        "description": option.description[:_DESCRIPTION],
        "required": option.required,
    } | ({"choices": choices} if choices else {})


async def _show(interaction: discord.Interaction, rendered: Rendered) -> None:
    try:
        await interaction.edit_original_response(
            embed=rendered.embed, view=rendered.view(), attachments=rendered.files()
        )
    except discord.HTTPException as error:
        if error.status not in (404, 405):
            raise
        # The "thinking" message is gone, but the token still takes a new one.
        view = rendered.view() or discord.utils.MISSING
        await interaction.followup.send(embed=rendered.embed, view=view, files=rendered.files(), ephemeral=True)


class Commands:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def register(self) -> None:
        """Replaces all of the application's commands. The record is kept even if this fails."""
        client = self._session.client
        try:
            declared = declarations(self._session.listener.commands)
            await client.http.bulk_upsert_global_commands(client.application_id or 0, declared)
        except REQUEST_ERRORS as error:
            log.warning("Could not register /audit with Discord, so it may be missing or out of date: %s", error)

    def on_interaction(self, interaction: discord.Interaction) -> None:
        name = dict(interaction.data or {}).get("name")
        if interaction.type is discord.InteractionType.component or name in (AUDIT, MEETING, *MENU):
            self._session.inbox.spawn(self._answer(interaction))

    async def _answer(self, interaction: discord.Interaction) -> None:
        try:
            # Discord waits three seconds for this, and a quarter of an hour for the answer.
            await interaction.response.defer(ephemeral=True, thinking=True)
            request = await self._request(interaction)
            card = request if isinstance(request, Card) else await self._session.answer(request)
            if card is None:
                await interaction.delete_original_response()
                return
            while card:
                await _show(interaction, render(card))
                card = await card.sequel() if card.sequel else None
        except REQUEST_ERRORS as error:
            log.warning("Discord did not take the answer to a command: %s", error)

    async def _request(self, interaction: discord.Interaction) -> Command | Press | Card:
        """What was asked, or the answer itself where there is nothing to ask the bot."""
        data: dict[str, Any] = dict(interaction.data or {})
        room = interaction.channel
        if isinstance(room, Room):
            place, readable = place_of(room), self._session.discovery.can_read(room)
        else:
            place, readable = Place(Channel(platform=PLATFORM, workspace="@me", id=str(interaction.channel_id))), False
        asked: dict[str, Any] = {
            "channel": place.channel,
            "thread": place.thread,
            "person": person_of(interaction.user),
            "bot_is_member": readable,
        }
        if interaction.type is discord.InteractionType.component:
            action, value = pressed(data["custom_id"])
            return Press(**asked, action=action, value=value)
        if data["name"] == MEETING:
            return Press(**asked, action=_MEETING_COMMANDS[data["options"][0]["name"]][0], value="")
        if data["name"] in MENU:
            message = await self._target(interaction, place, data) if readable else None
            if readable and message is None:
                return Card.saying("Only what people and other bots have said can be checked or recorded.")
            return Command(**asked, name=MENU[data["name"]], message=message)
        [chosen] = data.get("options") or [{"name": ""}]
        typed = await self._typed(interaction, place, chosen, data.get("resolved", {}))
        return Command(**asked, name=chosen["name"], **typed)

    async def _target(self, interaction: discord.Interaction, place: Place, data: dict[str, Any]) -> Message | None:
        payload = data["resolved"]["messages"][data["target_id"]]
        room = self._session.client.get_partial_messageable(place.room_id, guild_id=interaction.guild_id)
        source = discord.Message(state=interaction._state, channel=room, data=payload)
        if not interaction.guild or not is_speech(source, self._session.client.own_id):
            return None
        [message] = await Translator(self._session.people, interaction.guild, place).messages([source])
        return message

    async def _typed(
        self, interaction: discord.Interaction, place: Place, chosen: dict[str, Any], resolved: dict[str, Any]
    ) -> dict[str, Any]:
        guild, people = interaction.guild, self._session.people
        if guild is None:
            return {}
        specs = [spec for spec in self._session.listener.commands if spec.name == chosen["name"]]
        order = {option.name: position for spec in specs for position, option in enumerate(spec.options)}
        words: dict[str, str] = {}
        mentions: list[Person] = []
        # They come in the order in which they were typed.
        for option in sorted(chosen.get("options", []), key=lambda option: order.get(option["name"], len(order))):
            if option["type"] == _Option.user.value:
                user = discord.User(state=interaction._state, data=resolved["users"][option["value"]])
                await people.look_up(guild, [user.id])
                mentions.append(people.person(guild, user))
                words[option["name"]] = f"@{mentions[-1].name}"
            else:
                words[option["name"]] = await Translator(people, guild, place).text(str(option["value"]))
                mentions += (people.by_id(guild, each) for each in mentioned_ids(str(option["value"])))
        return {"argument": " ".join(words.values()), "mentions": tuple(mentions), "options": tuple(words.items())}
