"""The classifier's weights, and its guess at what some words do. `training/train.py` writes the weights."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import repeat
from math import exp, sqrt
from sys import intern
from typing import NamedTuple

from core.readers.classifier.features import Feature

SCALE = 20  # the file holds whole numbers: each weight times this
BIAS: Feature = ("BIAS",)
_BITS = 32


class Guess(NamedTuple):
    """Probabilities. What is left is that of ordinary talk."""

    decide: float = 0
    task: float = 0
    propose: float = 0
    recall: float = 0


@cache
def _weights() -> dict[Feature, int]:
    """A feature's weights are packed into one integer, so that a single sum scores every class."""
    lines = files(__package__).joinpath("weights.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    # Interned words are compared without being read, which spares a lookup most of its trips to memory.
    return {
        tuple(map(intern, name.split())): int(a) + (int(b) << _BITS) + (int(c) << 2 * _BITS) + (int(d) << 3 * _BITS)
        for name, a, b, c, d in rows
    }


def _unpacked(packed: int) -> list[int]:
    half, weights = 1 << _BITS - 1, []
    for _ in Guess._fields:
        packed, weight = divmod(packed + half, 2 * half)
        weights.append(weight - half)
    return weights


@cache
def _biases() -> list[int]:
    return _unpacked(_weights()[BIAS])


def guess(features: Iterable[Feature]) -> Guess:
    weights = list(map(_weights().get, features, repeat(0)))
    sums, length = _unpacked(sum(weights)), sqrt(len(weights))
    odds = [exp(min((total / length + bias) / SCALE, 30)) for total, bias in zip(sums, _biases(), strict=True)]
    whole = 1 + sum(odds)
    return Guess._make([each / whole for each in odds])
