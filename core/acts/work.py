"""What an agent's tools ran and changed, and claims of finished work."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from core.acts.base import Act, Claim

WORK_DONE = "work"  # runs and edits

TEST, LINT, TYPES, FORMAT, BUILD, COMMIT, PUSH = "test", "lint", "typecheck", "format", "build", "commit", "push"
# For "it compiles", "all checks pass" or `make check`, and "CI is green".
COMPILE, EVERY, PIPELINE = "compile", "all", "ci"
NEW = "new"  # as a part: the tests that the speaker added

# By language and check. Those under "" run whichever tool their task names.
_TOOLS = {
    "python": {
        "": "python tox nox hatch poe manage.py",
        TEST: "pytest unittest",
        LINT: "ruff flake8 pylint",
        TYPES: "mypy pyright basedpyright ty",
        FORMAT: "black isort",
    },
    "js": {
        "": "js node npm pnpm yarn bun deno nx turbo ng next vite",
        TEST: "jest vitest mocha playwright cypress ava karma",
        LINT: "eslint biome oxlint stylelint",
        TYPES: "tsc vue-tsc svelte-check",
        FORMAT: "prettier",
        BUILD: "webpack",
    },
    "go": {"": "go", TEST: "gotestsum", LINT: "golangci-lint staticcheck", FORMAT: "gofmt"},
    "rust": {"": "rust cargo", TEST: "nextest", LINT: "clippy", FORMAT: "rustfmt"},
    "java": {"": "java mvn gradle sbt", LINT: "ktlint checkstyle", BUILD: "javac"},
    "ruby": {"": "ruby rake rails", TEST: "rspec", LINT: "rubocop"},
    "php": {"": "php composer artisan", TEST: "phpunit pest", LINT: "phpcs", TYPES: "phpstan psalm"},
    "other": {
        "": "dotnet mix swift xcodebuild flutter dart zig cmake",
        TEST: "ctest bats",
        LINT: "shellcheck swiftlint credo",
        BUILD: "gcc g++ clang ninja",
    },
    "": {"": "make just mise task bazel docker script", LINT: "pre-commit"},
}
TOOLS = {
    tool: (language, check) for language, by in _TOOLS.items() for check, all_ in by.items() for tool in all_.split()
}


def claim_label(check: str) -> str:
    return {COMMIT: "committed", PUSH: "pushed"}.get(check, f"{check} passes")


def may_be_same(one: str, other: str) -> bool:
    """`npm test` may be jest, and `make test` anything."""
    (language, check), (other_language, other_check) = TOOLS.get(one, ("", "")), TOOLS.get(other, ("", ""))
    return one == other or (
        not (check and other_check) and (language == other_language or "" in (language, other_language))
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Run(Act):
    """One check that a command ran. It is not sure where the output may be another's, or belies the exit status."""

    check: str
    tool: str
    command: str
    ok: bool | None  # None where neither the output nor the exit status tells
    ran: bool = True  # False where it did not start, timed out or found no tests
    folder: tuple[str, ...] = ()  # the words of the folder that the command went to
    apart: bool = False  # it ran in a scratch or neighbouring folder, which may hold other code
    targets: tuple[str, ...] = ()  # the words of the files and filters that narrow it; for git, commits and branches
    failing: tuple[str, ...] = ()  # the words in the names of what failed
    passing: tuple[str, ...] = ()  # likewise, where the output names what passed
    passed: tuple[int, ...] = ()  # the tests that passed, by each summary line; empty where that is unknown
    failed: int = 0
    skipped: int = 0
    warned: bool = False
    lines: str = ""  # those of the output that show the result

    def keys(self) -> Iterable[str]:
        return (WORK_DONE,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Edited(Act):
    """Code was changed. It is not sure for a command that only may have changed what a check finds."""

    what: str  # a file or a command

    def keys(self) -> Iterable[str]:
        return (WORK_DONE,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Worked(Claim):
    """That a check passes, or that work was committed or pushed. A report of a failure is no such claim."""

    kind: ClassVar[str] = "work"
    check: str  # one of the names above, or the operator's own for a configured check
    tool: str = ""  # one of TOOLS, where it names a tool or a language
    part: tuple[str, ...] = ()  # the stems of the words that narrow it: "auth" for "the auth tests"
    whole: bool = False  # "all tests", "the suite"
    count: int | None = None  # of the tests that pass
    no_warnings: bool = False
    caveat: bool = False  # the message may own up to a failure of that check
    commit: str | None = None  # as it was written, which may be a hash's start
    branch: str | None = None
    off_branch: bool = False  # it may be about code that is on no shared branch, or about some tests only
