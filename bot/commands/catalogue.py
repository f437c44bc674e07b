"""Which commands there are."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.commands import check, votes
from bot.commands.answer import Answer, Context
from core.chat.cards import Card
from core.chat.requests import Command, CommandSpec, OptionSpec


@dataclass(frozen=True, slots=True)
class Entry:
    spec: CommandSpec
    run: Callable[[Context, Command], Awaitable[Answer | Card]]
    reads_record: bool = True  # so it needs a channel that is switched on, and that the asker can read
    personal: bool = False  # so it is never answered in public


def _spec(name: str, description: str, *options: OptionSpec) -> CommandSpec:
    return CommandSpec(name=name, description=description, options=options)


LISTED = (
    Entry(
        _spec(
            "check",
            "Check a claim against this channel's record",
            OptionSpec(name="claim", description="Such as: Bo voted for Redis. Left out, the last claim made here"),
        ),
        check.check,
    ),
    Entry(_spec("votes", "Recent votes, who voted for what, and doubtful ballots"), votes.votes),
)
# Only for saying to the bot, in a thread or in reply to a message.
TALLY = Entry(_spec("tally", "Count the vote in this thread"), votes.tally)
