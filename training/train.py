"""Train the classifier of decisions and action items, and write its weights into the package.

    python -m training.train [--negatives FOLDER] [--measure]

The same inputs give the same weights. See README.md in this folder.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.readers.classifier.features import EARLIER_TURNS, Feature, features, passages
from core.readers.classifier.model import BIAS, SCALE, Guess
from core.text.subjects import FUNCTION_WORDS
from core.text.words import trigger_words

ROOT = Path(__file__).resolve().parents[1]
WEIGHTS = ROOT / "core/readers/classifier/weights.txt"
CLASSES = Guess._fields
OTHER = len(CLASSES)
LABELS = {**dict.fromkeys(("none", "say", "quote"), OTHER), **{name: at for at, name in enumerate(CLASSES)}}

# Under the folder of negatives: a file, how many of its first lines are used, what each counts for, and its credit.
# The rest of each file is left for measuring. Meetings and developers' chat do hold some decisions, so count for less.
NEGATIVES = (
    ("chat/irc_ubuntu.jsonl", 10_000, 0.5, "Ubuntu IRC logs, Kummerfeld et al., ACL 2019 (CC BY 4.0)"),
    ("chat/irc_dspace.jsonl", 10_000, 0.1, "DSpace IRC logs, DuraSpace (CC BY 4.0)"),
    ("games/talk.jsonl", 2_000, 0.3, "nitrimandylis/LLM-Mafia (MIT)"),
    ("meetings/ami.jsonl", 2_500, 0.2, "the AMI Meeting Corpus (CC BY 4.0)"),
)
FEWEST_EXAMPLES = 2  # for a feature to get a weight
SMALLEST_WEIGHT = 0.25
PENALTY = 0.07
STEPS = 120
FOLDS = 5


@dataclass(frozen=True)
class Example:
    features: list[Feature]
    label: int
    conversation: int = -1  # -1 for a negative from outside
    weight: float = 1


def featured(turns: Sequence[tuple[str, str]]) -> Iterator[list[Feature]]:
    """Of each turn, given as a sender and a text."""
    names = {word for sender, _ in turns for word in trigger_words(sender) if len(word) > 1} - FUNCTION_WORDS
    for at, (sender, text) in enumerate(turns):
        earlier = [words for other, words in reversed(turns[max(0, at - EARLIER_TURNS) : at]) if other != sender]
        yield list(features(text, names.intersection(trigger_words(text)), earlier))


def read_examples(folder: Path) -> list[Example]:
    conversations: list[list[tuple[str, str, int]]] = []
    for path in sorted(folder.glob("*.txt")):
        conversations.append([])
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("#"):
                conversations.append([])
            elif match := re.fullmatch(rf"\d+\|([^|]+)\|({'|'.join(LABELS)})(?:[>=!]\d+|\?)?\|(.+)", line):
                conversations[-1].append((match[1], match[3], LABELS[match[2]]))
            elif line.strip():
                raise SystemExit(f"{path}:{number}: expected NUMBER|SENDER|LABEL|TEXT, with one of {', '.join(LABELS)}")
    return [
        Example(seen, label, number)
        for number, lines in enumerate(conversations)
        for seen, (_, _, label) in zip(featured([line[:2] for line in lines]), lines, strict=True)
    ]


def read_negatives(path: Path, count: int, weight: float) -> list[Example]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines()[:count])
    texts = [(row["sender"], row["content"]) for row in rows if row.get("content")]
    turns = [(sender, text[start:end]) for sender, text in texts for start, end in passages(text)]
    return [Example(seen, OTHER, weight=weight) for seen in featured(turns)]


class Matrix:
    """Examples by features, sparse, with each row of unit length."""

    def __init__(self, examples: Sequence[Example], columns: dict[Feature, int]) -> None:
        cells = [(row, columns[f]) for row, each in enumerate(examples) for f in each.features if f in columns]
        self.rows, self.columns = np.array(cells).T.copy()
        self.scale = np.array([len(each.features) ** -0.5 for each in examples])
        self.width = len(columns)

    def probabilities(self, weights: np.ndarray) -> np.ndarray:
        """A row for each class. The last column of `weights` is the bias."""
        sums = np.array([np.bincount(self.rows, each[self.columns], len(self.scale)) for each in weights])
        scores = sums * self.scale + weights[:, -1:]
        odds = np.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    def gradient(self, errors: np.ndarray) -> np.ndarray:
        sums = [np.bincount(self.columns, each[self.rows], self.width) for each in errors * self.scale]
        return np.column_stack([sums, errors.sum(axis=1)])


def train(examples: Sequence[Example]) -> tuple[dict[Feature, int], np.ndarray]:
    """Logistic regression, by Adam on the whole set. Only a feature of our own examples gets a weight."""
    own = {feature for each in examples if each.conversation >= 0 for feature in each.features}
    counts = Counter(feature for each in examples for feature in set(each.features) if feature in own)
    columns = {feature: at for at, feature in enumerate(sorted(f for f in own if counts[f] >= FEWEST_EXAMPLES))}
    matrix = Matrix(examples, columns)
    wanted = np.eye(OTHER + 1)[[each.label for each in examples]].T
    importance = np.array([each.weight for each in examples])
    weights, mean, variance = np.zeros((3, OTHER + 1, len(columns) + 1))
    for step in range(1, STEPS + 1):
        gradient = matrix.gradient((matrix.probabilities(weights) - wanted) * importance) + PENALTY * weights
        mean, variance = 0.9 * mean + 0.1 * gradient, 0.99 * variance + 0.01 * gradient**2
        rate = 0.4 * (1 - step / (STEPS + 1))
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(variance / (1 - 0.99**step)) + 1e-3)
    return columns, weights - weights[OTHER]


def measure(examples: Sequence[Example]) -> None:
    """On conversations that were left out of training, a fifth at a time."""
    labels, guesses = [], []
    for fold in range(FOLDS):
        is_held = [each.conversation >= 0 and each.conversation % FOLDS == fold for each in examples]
        held = [each for each, out in zip(examples, is_held, strict=True) if out]
        columns, weights = train([each for each, out in zip(examples, is_held, strict=True) if not out])
        labels += [each.label for each in held]
        guesses += list(Matrix(held, columns).probabilities(weights).T)
    for at, name in enumerate(CLASSES):
        is_true, likelihood = np.array(labels) == at, np.array(guesses)[:, at]
        for threshold in (0.3, 0.4, 0.5, 0.6):
            hits = is_true[likelihood >= threshold]
            print(f"{name} at {threshold}: found {hits.sum() / is_true.sum():.0%}, right {hits.mean():.0%}")


def written(columns: dict[Feature, int], weights: np.ndarray, sources: Sequence[str]) -> str:
    rows = zip((*columns, BIAS), weights[:OTHER].T, strict=True)
    kept = ((feature, row) for feature, row in rows if abs(row).max() >= SMALLEST_WEIGHT or feature == BIAS)
    lines = ("\t".join([" ".join(feature), *(str(round(each * SCALE)) for each in row)]) for feature, row in kept)
    heading = [f"# Written by training/train.py. Columns: feature, {', '.join(CLASSES)}.", *sources]
    return "\n".join([*heading, *lines]) + "\n"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=Path, default=ROOT / "training/examples")
    parser.add_argument("--negatives", type=Path, default=ROOT.parent / "shared/data", help="ordinary chat; optional")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--measure", action="store_true", help="cross-validate, and write nothing")
    args = parser.parse_args(arguments)
    examples = read_examples(args.examples)
    if not examples:
        raise SystemExit(f"{args.examples} has no examples in .txt files")
    sources = [f"# Trained on {len(examples)} model-written, model-labelled lines."]
    for name, count, weight, credit in NEGATIVES:
        if (args.negatives / name).is_file():
            examples += read_negatives(args.negatives / name, count, weight)
            sources.append(f"# With negatives from {credit}.")
        else:
            print(f"{args.negatives / name} is missing: training without it, which lists more chatter.")
    if args.measure:
        measure(examples)
    else:
        args.output.write_text(written(*train(examples), sources), encoding="utf-8")
        print(f"Wrote {args.output} ({args.output.stat().st_size // 1000} kB).")


if __name__ == "__main__":
    main()
