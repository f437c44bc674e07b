"""Find messages by their words."""

from collections.abc import Sequence
from heapq import nlargest
from math import inf
from typing import Any

from sqlalchemy import Connection

from adapters.files.tidying import tidy
from adapters.store.record.stored import newest_with
from bot.features.demo import without_the_demo
from bot.features.queries.forms import message_form
from bot.features.queries.scope import Scope
from core.errors import InputError
from core.text.words import stems

LONGEST_QUERY = 500
MOST_FOUND = 100
# Each channel has an index of its own.
_MOST_CHANNELS = 200


async def search(scope: Scope, query: str, names: Sequence[str], limit: int) -> list[dict[str, Any]]:
    """The newest messages that have every word, in any of its forms."""
    terms = stems(tidy(query))
    if not terms:
        raise InputError("the query has no word to search for")
    channels = await without_the_demo(scope.store, await scope.chosen(names), -inf)
    if len(channels) > _MOST_CHANNELS:
        raise InputError(f"one search covers at most {_MOST_CHANNELS} channels: name those to search")

    def read(db: Connection) -> list[dict[str, Any]]:
        found = (
            (channel, message)
            for channel, start in channels.items()
            for message in newest_with(db, channel, terms, limit)
            if message.at >= start
        )
        return [message_form(*pair) for pair in nlargest(limit, found, key=lambda pair: pair[1].at)]

    return await scope.store.database.read_apart(read)
