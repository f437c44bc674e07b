"""One reading of a message, from all the readers."""

from dataclasses import replace

from core.acts.approvals import Approved
from core.acts.base import Act, Unread
from core.events import Message, Strike
from core.readers import formal
from core.readers.amendments import amended
from core.readers.context import Context
from core.readers.model.merging import agreed, merged, reading_in
from core.readers.rules import approvals, decisions, people, votes, work
from core.readers.rules.approvals.claims import read_claim

# Stored with each reading. Raise it when a change to the readers should have stored messages read again.
READER_VERSION = 1

# Each sees the acts of those before it.
_READERS = (votes.read, people.read, decisions.read, approvals.read, work.read)


def read(context: Context) -> tuple[Act, ...]:
    message, acts = context.message, context.acts
    if message.unread:
        acts.append(Unread(span=(0, len(message.text)), why=message.unread))
    is_formal = message.terms or message.closes
    readers = (work.read,) if message.tool and not message.text else _READERS
    for reader in (formal.read,) if is_formal else readers:
        acts += list(reader(context))
    if not is_formal and (reading := reading_in(context)):
        acts = merged(acts, reading, context)
    if not acts and all(isinstance(event, Message) for _, event in context.events):
        return ()
    if message.unsure:
        acts = [replace(act, sure=False) for act in acts]
    struck = {event.author_id for _, event in context.events if isinstance(event, Strike)}
    return amended([act for act in acts if not struck or act.author(message.sender.id) not in struck], context)


def read_approved(context: Context) -> Approved | None:
    """For words that are handed in to be checked: the approval that they claim, if that is all that they say."""
    by_rules, reading = read_claim(context), reading_in(context)
    return agreed(by_rules, reading, context) if reading else by_rules
