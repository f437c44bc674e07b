"""The lines in which test runners, linters, type checkers, builds and git give their result."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from core.acts.work import BUILD, COMMIT, FORMAT, LINT, PUSH, TEST, TYPES

PASS, FAIL, COUNTS, NOT_RUN = "pass", "fail", "counts", "not run"
ANY = ""
LONGEST_LINE = 200

# The check, what the line says of it, and how the line starts. The first row that fits a line counts.
_LINES = (
    (TEST, NOT_RUN, r"[= ]*(?:no tests ran|\d+ deselected in)|No tests? (?:\w+ ){0,2}(?:found|executed|match)"),
    (TEST, NOT_RUN, r"\?\s.*\[no test files\]|ok\s.*\[no tests to run\]|Tests are skipped"),
    (TEST, FAIL, r"Test (?:Suites:|Files) .*\d+ failed|Errors +\d+ errors?|(?:FAILED|ERROR) \S+(?:\.py|::)"),
    (TEST, COUNTS, r"[= ]*\d+ (?:pass|fail|pending|skipped)(?:ed|ing)?(?:$|,| in \d| \()|[= ]*\d+ errors? in \d+\."),
    (TEST, COUNTS, r"Tests:? +\d+[ ,]|test result: |Summary \[.*tests? run:|(?:Passed|Failed)! +- |Test summary: "),
    (TEST, COUNTS, r"Tests run: \d+(?!.*Time elapsed)|Ran \d+ tests? in|OK \(\d+ test|[#ℹ] (?:pass|fail) \d"),
    (TEST, COUNTS, r"(?:Executed |\d+ doctests?, )?\d+ (?:examples?|tests?|runs|specs?)(?: completed)?, .*\d+ fail"),
    (TEST, COUNTS, r"\d+% tests passed|\d+ tests? (?:passed|failed)|(?:ok|FAILED) \| \d+ passed"),
    (TEST, FAIL, r"--- FAIL|FAILED \(|not ok \d|rspec \./|test \S+ \.\.\. FAILED|Failed \S+ \[|.* > .* FAILED$"),
    (TEST, FAIL, r"FAIL\b(?! Required test coverage)"),
    (TEST, FAIL, r"[\d: +~-]*Some tests failed|\*\* TEST FAILED|Execution failed for task '\S*[tT]est'"),
    (TEST, PASS, r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))|[\d: +~]*All tests passed|\*\* TEST SUCCEEDED"),
    (
        TYPES,
        FAIL,
        r".*error TS\d+|Found \d+ errors? in |[1-9]\d* errors?, \d+ warnings?, \d+ (?:info|note)|Type error:",
    ),
    (TYPES, PASS, r"Success: no issues found|0 errors, \d+ warnings?, \d+ (?:info|note)"),
    (FORMAT, FAIL, r"[Ww]ould reformat|\d+ files? would be reformatted|Code style issues found|Diff in "),
    (FORMAT, PASS, r"\d+ files? (?:already formatted|would be left unchanged)|All matched files use Prettier"),
    (LINT, PASS, r"All checks passed!|0 issues\.|Found \d+ errors? \(\d+ fixed, 0 |.* no offenses|✖ .* \(0 errors"),
    (LINT, FAIL, r"Found [1-9]\d* errors?(?:\.| \()|✖ \d+ problem|[1-9]\d* issues?:|.* \d+ offenses? detected"),
    (LINT, FAIL, r"\S+:\d+:\d+: [A-Z]{1,4}\d{3,4}\b|.*\.{5}Failed$|ESLint found too many warnings"),
    (BUILD, FAIL, r"(?:\*\* )?(?:BUILD|Build) (?:FAIL|failed)|Failed to compile|error during build|COMPILATION ERROR"),
    (BUILD, PASS, r"(?:\*\* )?(?:BUILD SUCCE|Build succeeded|Build complete)|\W*(?:built in \d|Compiled successfully)"),
    (COMMIT, PASS, r"\[\S+ (?:\S+ )?[0-9a-f]{7,40}\] "),
    (COMMIT, FAIL, r"nothing (?:added )?to commit|no changes added to commit|husky - pre-commit|Author identity"),
    (PUSH, FAIL, r"! \[(?:remote )?rejected\]|error: failed to push"),
    (PUSH, PASS, r"\+? ?[0-9a-f]{7,}\.\.\.?[0-9a-f]{7,} +\S+ -> |\* \[new (?:branch|tag)\]|Everything up-to-date"),
    (
        ANY,
        NOT_RUN,
        r".*(?:command not found|: not found$|Missing script|No rule to make|python[\d.]*: No module named)",
    ),
    (ANY, NOT_RUN, r"(?:Error: )?Command timed out|Killed$|Terminated$|.*(?:No such file or dir|directory not found)"),
    (ANY, NOT_RUN, r"(?i:(?:error: )?usage:|.*(?:unrecognized|unknown|unexpected|invalid) (?:argument|option|flag))"),
    (
        ANY,
        FAIL,
        r"(?:\S+:\d+(?::\d+)?: |\S+\(\d+,\d+\): )?(?:fatal )?error(?:\[\w+\]| \w+\d)?:|fatal: |\S+\.go:\d+:\d+: ",
    ),
    (ANY, FAIL, r"make(?:\[\d\])?: \*\*\*|npm (?:ERR!|error)|ERROR task failed|ELIFECYCLE"),
    (ANY, PASS, r"Finished `?(?:dev|release)\b"),
)
_PREFIX = re.compile(r"\[(?!rejected)[\w:-]+\] +")  # Maven's level, or a task runner's name for the task
_UNITTEST = re.compile(r"(?m)^(Ran \d+ tests? in \S+)\s+(?=OK|FAILED)")  # its summary takes two lines
_NUMBER_FIRST = re.compile(r"(?<![\d.])(?P<number>\d+) (?:tests? (?=pass|fail))?(?P<word>[a-z]+)")
_WORD_FIRST = re.compile(r"(?P<word>(?:expected )?[a-z]+)(?:: +|=| )(?P<number>\d+)(?:$|[,)]|\.$)")
_COUNTED = {
    "passed": "passed passing pass succeeded",
    "failed": "failed failing fail failure failures error errors",
    "skipped": "skipped skips ignored pending xfailed todo",
    "total": "total test tests doctest doctests example examples run runs spec specs of",
}
_COUNTERS = {word: counter for counter, words in _COUNTED.items() for word in words.split()}


class Summary(NamedTuple):
    check: str
    says: str
    text: str
    counts: Counter[str]


def summaries_in(output: str) -> Iterator[Summary]:
    table = _table()
    for line in _UNITTEST.sub(r"\1 ", output).splitlines():
        text = line.strip()[:LONGEST_LINE]
        prefix = _PREFIX.match(text)
        if found := table.match(text, prefix.end() if prefix else 0):
            check, says, _ = _LINES[int((found.lastgroup or "")[1:])]
            counts = _counts_in(text.lower()) if says == COUNTS else Counter()
            if says == COUNTS:
                says = FAIL if counts["failed"] else PASS if counts["passed"] else NOT_RUN
            yield Summary(check, says, text, counts)


def _counts_in(line: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for found in (*_NUMBER_FIRST.finditer(line), *_WORD_FIRST.finditer(line)):
        counts[_COUNTERS.get(found["word"], "other")] += int(found["number"])
    counts["passed"] = counts["passed"] or max(0, counts["total"] - counts["failed"] - counts["skipped"])
    return counts


@cache
def _table() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<r{row}>{pattern})" for row, (_, _, pattern) in enumerate(_LINES)))
