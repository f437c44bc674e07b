"""One reading of a message, from all the readers."""

from dataclasses import replace

from core.acts.base import Act, Unread
from core.events import Strike
from core.readers.context import Context
from core.readers.rules import decisions, people, votes

# Stored with each reading. Raise it when a change to the readers should have stored messages read again.
READER_VERSION = 1

# Each sees the acts of those before it.
_READERS = (votes.read, people.read, decisions.read)


def read(context: Context) -> tuple[Act, ...]:
    message, acts = context.message, context.acts
    if message.unread:
        acts.append(Unread(span=(0, len(message.text)), why=message.unread))
    for reader in _READERS:
        acts += list(reader(context))
    if not acts:
        return ()
    if message.unsure:
        acts = [replace(act, sure=False) for act in acts]
    struck = {event.author_id for _, event in context.events if isinstance(event, Strike)}
    return tuple(act for act in acts if not struck or act.author(message.sender.id) not in struck)
