"""How a report is shown, as against what it holds."""

from dataclasses import dataclass
from datetime import UTC, tzinfo


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    zone: tzinfo = UTC
    # The rest is for the terminal.
    colour: bool = False
    width: int = 100
    brief: bool = False  # cut long sections short
