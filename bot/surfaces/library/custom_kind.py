"""A kind of claim from a pattern and a function, without the core's own machinery showing."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from core.errors import InputError
from core.events import Channel, Message
from core.findings import Evidence, Finding, Ruling
from core.judge import ExtraCheck
from core.judging.findings import finding_of
from core.record import entries
from core.record.entries import Turn
from core.record.record import Record

Check: TypeAlias = Callable[[re.Match[str], Message, Sequence[Message]], Ruling | None]

_EARLIER = 1000  # how many messages a check is given


def cite(message: Message) -> Evidence:
    """A message as evidence for a ruling."""
    return entries.cite(message)


def custom_kind(name: str, pattern: str | re.Pattern[str], check: Check) -> ExtraCheck:
    try:
        compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
    except re.error as error:
        raise InputError(f"the pattern for {name!r} is not a regular expression: {error}") from None

    def findings_in(channel: Channel, turn: Turn, record: Record) -> Iterator[Finding]:
        matches = [match for match in compiled.finditer(turn.message.text) if match[0]]
        earlier = tuple(each.message for each in record.newest(_EARLIER)) if matches else ()
        for match in matches:
            ruling: object = check(match, turn.message, earlier)
            if isinstance(ruling, Ruling):
                yield finding_of(channel, turn.message, name, match.span(), ruling, ruling.claimed)
            elif ruling is not None:
                raise TypeError(f"the check for {name!r} must return a Ruling or None, not {type(ruling).__name__}")

    return findings_in
