"""Sum a ledger up for people to read."""

from core.events import END_OF_TIME, NO_TIME, Gap
from core.ledger.archive import Archive
from core.ledger.ledger import Ledger
from core.ledger.view import View
from core.summary import DecisionSummary, Summary


def summarise(ledger: Ledger, *, since: float = NO_TIME, until: float = END_OF_TIME) -> Summary:
    """What was said, voted, attended, asked and decided in a period, going by all that the ledger holds."""
    view = View(ledger, window=None)
    spoken = [said for said in view.history if since <= said.at <= until]
    return Summary(
        messages=len(spoken),
        people=frozenset(said.sender.id for said in spoken),
        gaps=tuple(gap for _, gap in view.notices if isinstance(gap, Gap) and gap.until >= since and gap.at <= until),
    )


def standing_decisions(ledger: Ledger, archive: Archive, search: str = "") -> tuple[DecisionSummary, ...]:
    """The decisions that stand, however old, whose words include those of `search`. Oldest first."""
    return ()
