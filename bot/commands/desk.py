"""Take a command to its handler, and see that the answer reaches only those who may have it."""

from dataclasses import replace
from difflib import get_close_matches

from bot.commands.answer import Answer, Context, DeclinedError
from bot.commands.catalogue import LISTED, TALLY, Entry
from bot.commands.phrasing import in_quotes, name_of
from core.chat.cards import Card, Code, Span
from core.chat.requests import Command

_ENTRIES = {entry.spec.name: entry for entry in (*LISTED, TALLY)}
_INVITATIONS: dict[str, tuple[Span, ...]] = {
    "slack": ("To invite me, type ", Code("/invite @OnRecord"), " in a channel."),
    "discord": (
        "In a server's channel, an admin can give me View Channel and Read Message History, then run ",
        Code("/audit mode reply"),
        ". In a private thread, mention me to add me.",
    ),
}


class Desk:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.specs = tuple(entry.spec for entry in LISTED)

    async def answer(self, command: Command) -> Card | None:
        channel = command.channel if command.channel.name else self._context.roster.named(command.channel)
        command = replace(command, channel=channel, argument=command.argument.strip())
        try:
            entry = _entry_for(command.name)
            if command.public and entry.personal:
                raise _not_in_public(entry)
            if entry.reads_record:
                await self._admit(command)
            answer = await entry.run(self._context, command)
            if not isinstance(answer, Answer):
                return answer
            if command.public and not self._context.may_be_public(channel, answer.findings):
                raise _not_in_public(entry)
            return answer.card
        except DeclinedError as declined:
            return declined.card

    async def _admit(self, command: Command) -> None:
        channel = command.channel
        if not command.bot_is_member:
            raise DeclinedError(
                "I am not in this channel, so I have no record of it. ", *_INVITATIONS[channel.platform]
            )
        if not self._context.roster.is_recording(channel):
            raise DeclinedError("I am off in this channel. A moderator can switch me on: ", Code("/audit mode reply"))
        # On Discord one can be allowed into a channel but not into its past.
        if not (
            command.person.bot or await self._context.platforms[channel.platform].can_read(channel, command.person.id)
        ):
            raise DeclinedError("You may not read this channel's history, so I cannot show you its record.")


def _entry_for(typed: str) -> Entry:
    name = typed.lower() or "help"
    if name in _ENTRIES:
        return _ENTRIES[name]
    near = get_close_matches(name[:40], _ENTRIES, n=1)
    advice = ("Did you mean ", Code(f"/audit {near[0]}"), "?") if near else ("See ", Code("/audit help"), ".")
    raise DeclinedError(f"I have no command {in_quotes(name_of(typed))}. ", *advice)


def _not_in_public(entry: Entry) -> DeclinedError:
    name = "votes" if entry is TALLY else entry.spec.name
    other = (', or "Check this" on the message',) if name == "check" else ()
    return DeclinedError(
        "Everyone would see my answer, and that one is private here. Use ", Code(f"/audit {name}"), *other, "."
    )
