"""The settings that change a verdict."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    closed_world: bool = False  # nothing happens outside the channel, so silence is evidence
    decision_days: float = 30  # an older decision may have changed out of sight
    model_patience: float = 0  # in a store, the seconds for which a contradiction may wait for a model's reading
