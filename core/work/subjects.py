"""The words by which people name the operator's checks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.text.phrases import Phrases, words_in
from core.text.tokens import tokenise
from core.work.checks import Check

# By the names that an operator may give a check. "Unit tests" are not here, since they may be a part of the suite.
_USUAL = {
    words_in("test tests"): "tests, test suite, testsuite, suite",
    words_in("build"): "build, builds, compilation",
    words_in("lint"): "lint, lints, linter|linters, linting, lint check|checks",
    words_in("typecheck types"): "typecheck|typechecks|typechecking|type-check|type-checks|type-checking|typechecker, "
    "types, type check|checks|checking|checker",
}
_TOOLS = words_in(
    "pytest jest vitest mocha rspec phpunit tox mypy pyright tsc ruff flake8 pylint eslint clippy rubocop"
)
_CHAINING = frozenset(";&|\n")
_EVERY_CHECK = Phrases("checks")
_PIPELINE = Phrases("ci, pipeline, ci pipeline|build|checks|run")


class Subject(NamedTuple):
    length: int  # in words
    checks: tuple[str, ...]
    is_pipeline: bool = False  # the claim is about a service that we do not see, and the tests only stand in for it


class Subjects:
    def __init__(self, checks: Sequence[Check]) -> None:
        self._named = [(_names_of(check), check.name) for check in checks]

    def at(self, words: Sequence[str], position: int) -> Subject | None:
        lengths = ((names.length_at(words, position), name) for names, name in self._named)
        length, name = max(lengths, key=lambda pair: pair[0], default=(0, ""))
        if length:
            return Subject(length, (name,))
        if _EVERY_CHECK.length_at(words, position) and "all" in words[max(0, position - 2) : position]:
            return Subject(1, tuple(name for _, name in self._named))
        length = _PIPELINE.length_at(words, position)
        return self.pipeline(length) if length else None

    def pipeline(self, length: int) -> Subject | None:
        own, tests = self.called("ci"), self.called("tests")
        return Subject(length, own or tests, is_pipeline=not own) if own or tests else None

    def called(self, word: str) -> tuple[str, ...]:
        return tuple(name for names, name in self._named if names.length_at([word], 0))[:1]


@lru_cache(maxsize=256)
def _names_of(check: Check) -> Phrases:
    usual = [listing for names, listing in _USUAL.items() if check.name in names]
    spoken = (*(() if usual else (check.name, check.name.replace("_", " ").replace("-", " "))), *check.called)
    own = [
        " ".join(token.word for token in tokenise(name) if token.is_wordlike).removeprefix("the ") for name in spoken
    ]
    # In a chain of commands, the failure may be another tool's.
    tools = _TOOLS.intersection(check.run.replace("/", " ").split()) if _CHAINING.isdisjoint(check.run) else ()
    return Phrases(",".join([*usual, *own, *(f"{name} check|checks|tests|suite" for name in own if name), *tools]))
