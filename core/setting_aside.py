"""What is left when one of our own checks raises: a mark on the message, and a note that quotes nobody."""

from collections.abc import Callable
from dataclasses import replace
from traceback import walk_tb
from typing import TypeAlias

from core.claims.kind import Claim
from core.events import Channel
from core.findings import Finding, Ruling, Status
from core.ledger.said import LONGEST_QUOTE, Said
from core.rulings import finding_of

# Given the error and a note that is safe to log. It may raise the error again, as for one that will pass.
OnFailure: TypeAlias = Callable[[Exception, str], None]

_UNREAD = "unread"  # the kind, since it is not known what the message claims
_FAULT = Ruling.unverifiable("Not checked. OnRecord ran into a fault of its own on this message.")


def set_aside(channel: Channel, said: Said) -> Finding:
    as_written = Said(said.message, said.order)
    finding = finding_of(
        channel, as_written, _UNREAD, Claim(span=(0, min(len(as_written.text), LONGEST_QUOTE))), _FAULT
    )
    return replace(finding, status=Status.NOT_CHECKED, verdict=None)


def note_on(error: Exception, outcome: str) -> str:
    """An error's own message may quote what someone wrote, so this gives only its type and where it was raised."""
    places = [f"{frame.f_globals.get('__name__')}:{line}" for frame, line in walk_tb(error.__traceback__)]
    return f"{outcome}: {type(error).__name__} at {' < '.join(places[:-4:-1])}"
