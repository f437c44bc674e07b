"""The operator's checks, and what came of running one."""

from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    name: str
    run: str  # for /bin/sh
    prepare: str = ""  # runs first; if it fails, the check has not started
    seconds: float = 300
    network: bool = False
    called: tuple[str, ...] = ()  # other names that people give it


@dataclass(frozen=True, slots=True, kw_only=True)
class Repository:
    source: str
    branches: tuple[str, ...]  # names, or patterns with *
    checks: tuple[Check, ...]
    push_seconds: float = 0  # how long after a claim its commit may still be pushed

    @property
    def sole_branch(self) -> str | None:
        return self.branches[0] if len(self.branches) == 1 and "*" not in self.branches[0] else None

    def allows(self, branch: str) -> bool:
        return any(fnmatchcase(branch, pattern) for pattern in self.branches)


class Ending(StrEnum):
    CLEAN = "clean"
    WARNINGS = "warnings"
    ERRORS = "errors"
    CRASHED = "crashed"  # killed, or stopped at a limit
    NOT_CHECKED = "not_checked"  # it could not start


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    ending: Ending
    exit_status: int | None = None
    output: str = ""  # its end
    trouble: str = ""  # why it crashed or could not start
    flaky: bool = False  # it failed, and then passed

    @property
    def passed(self) -> bool:
        return self.ending in (Ending.CLEAN, Ending.WARNINGS)

    @property
    def failed(self) -> bool:
        return self.ending is Ending.ERRORS
