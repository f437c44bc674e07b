"""Checks on what a model says."""

import re

from core.acts.base import Span

_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override)\W+(?:\w+\W+){0,3}(?:instructions?|prompts?)\b|\bsystem prompt\b", re.I
)


def addresses_a_model(text: str) -> bool:
    """Only the commonest wording. Nothing depends on it: what a model says is checked all the same."""
    return _ADDRESSES_A_MODEL.search(text) is not None


def span_of(words: str, text: str) -> Span | None:
    """Where some words stand, verbatim, in a text."""
    words = words.strip()
    start = text.find(words) if words else -1
    return None if start < 0 else (start, start + len(words))
