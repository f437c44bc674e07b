"""What a command is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from adapters.store.modes import Mode
from adapters.store.store import Store
from bot.service.roster import Roster
from core.chat.cards import Card, Span
from core.chat.platform import Platform
from core.events import Channel, Event
from core.findings import Evidence, Finding


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    store: Store
    roster: Roster
    platforms: Mapping[str, Platform]
    apply: Callable[[Channel, Sequence[Event]], Awaitable[None]]

    def may_be_public(self, channel: Channel, findings: Iterable[Finding]) -> bool:
        """Whether the channel, and each of these claims' authors, allows a correction that everyone sees."""
        modes = (self.roster.mode_for(channel, each.sender_id, bot=each.sender_is_bot) for each in findings)
        return {self.roster.mode(channel), *modes} == {Mode.REPLY}


@dataclass(frozen=True, slots=True)
class Answer:
    """Drawn from the record, so it may be shared. A command that has nothing to share gives a bare Card."""

    card: Card
    findings: Sequence[Finding] = ()  # those that it shows
    sources: Sequence[Evidence] = ()  # whatever else it quotes

    @property
    def quoted(self) -> set[str]:
        """The ids of those whose words it holds."""
        evidence = [*self.sources, *(item for finding in self.findings for item in finding.evidence)]
        return {finding.sender_id for finding in self.findings} | {i.sender_id for i in evidence if i.sender_id}


class DeclinedError(Exception):
    """The request cannot be met. The card says why, and holds nothing from the record."""

    def __init__(self, *spans: Span) -> None:
        self.card = Card.saying(*spans)
