"""The changeable settings as fields of a form."""

import re
from dataclasses import dataclass
from typing import Any, Literal

# A model's address may carry a key in its query.
_QUERY = re.compile(r"\?\S+")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    help: str
    control: Literal["mode", "number", "line", "lines"]

    def shown(self, value: Any) -> str:
        if isinstance(value, dict):
            value = tuple(" ".join([name, *map(_figure, figures)]) for name, figures in value.items())
        if isinstance(value, float):
            return _figure(value)
        text = "\n".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
        return _QUERY.sub("?[secret]", text)

    def read(self, text: str) -> object:
        """For the setting's own type to check."""
        if "[secret]" in text:
            raise ValueError("holds a part that is not shown here: type it in full")
        if self.name == "prices":
            rows = [line.split() for line in text.splitlines() if line.strip()]
            if any(len(row) not in (3, 4) for row in rows):
                raise ValueError("should give a model and two or three prices on each line")
            return {name: figures for name, *figures in rows}
        return text.strip() or None if self.control == "mode" else text.strip()


def _figure(number: float) -> str:
    return str(number).removesuffix(".0")


GROUPS = {
    "Modes": (
        Field("mode", "For people", "In channels where no mode was chosen.", "mode"),
        Field("bot_mode", "For bots and agents", "In channels where no mode was chosen.", "mode"),
    ),
    "Thresholds": (
        Field("replies_per_hour", "Replies an hour", "In each channel, so that two bots cannot loop.", "number"),
        Field("min_sources", "Sources for a verdict", "How many independent sites must agree.", "number"),
        Field("max_searches", "Searches for a claim", "The most that one check may make.", "number"),
        Field("web_cache_hours", "Hours to reuse a web verdict", "0 searches anew every time.", "number"),
    ),
    "Allowlist": (
        Field("credible_domains", "Credible sites", "One domain on each line. Empty searches the whole web.", "lines"),
        Field("extra_domains", "Further sites", "Added to the list above.", "lines"),
    ),
    "Models": (
        Field("cheap_model", "Reads and sorts claims", "A Claude model, or NAME@ADDRESS for any other.", "line"),
        Field("web_model", "Searches the web", "A Claude model.", "line"),
        Field("panel", "Panel of validators", "One model on each line. Empty takes three Claude models.", "lines"),
    ),
    "Prices and budget": (
        Field("daily_budget", "Budget for 24 hours", "In US dollars. Calls stop when it is spent.", "number"),
        Field("meeting_budget", "Budget for a meeting", "In US dollars.", "number"),
        Field(
            "prices",
            "Your own prices",
            "On each line a model, then dollars for a million tokens in and out, and optionally for a search.",
            "lines",
        ),
    ),
}
FIELDS = {field.name: field for group in GROUPS.values() for field in group}
