"""A kind of claim from a pattern and a function, without the core's own machinery showing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from core.claims.kind import Claim, Kind
from core.claims.scene import Scene
from core.errors import InputError
from core.events import Message
from core.findings import Evidence, Ruling
from core.ledger.said import Said

Check: TypeAlias = Callable[[re.Match[str], Message, Sequence[Message]], Ruling | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class _RuledClaim(Claim):
    ruling: Ruling


def cite(message: Message) -> Evidence:
    """A message as evidence for a ruling."""
    return Said(message, (message.at, 0)).cite()


def custom_kind(name: str, pattern: str | re.Pattern[str], check: Check) -> Kind[_RuledClaim]:
    try:
        compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
    except re.error as error:
        raise InputError(f"the pattern for {name!r} is not a regular expression: {error}") from None

    def read(scene: Scene) -> Iterator[_RuledClaim]:
        matches = [match for match in compiled.finditer(scene.said.text) if match[0]]
        earlier = tuple(said.message for said in scene.view.history) if matches else ()
        for match in matches:
            # Only the check can say that a match is no claim after all, so it runs while reading.
            ruling: object = check(match, scene.said.message, earlier)
            if isinstance(ruling, Ruling):
                yield _RuledClaim(span=match.span(), claimed=ruling.claimed, ruling=ruling)
            elif ruling is not None:
                raise TypeError(f"the check for {name!r} must return a Ruling or None, not {type(ruling).__name__}")

    return Kind(name=name, triggers=None, read=read, check=lambda claim, _: claim.ruling)
