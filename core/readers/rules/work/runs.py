"""Read a tool's record: the checks that it ran, how each ended, and what it changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.acts.work import BUILD, COMMIT, LINT, PUSH, TEST, TOOLS, TYPES, Edited, Run
from core.events import ToolRun
from core.readers.rules.work.commands import Step, is_code, name_words, steps_of
from core.readers.rules.work.summaries import ANY, FAIL, LONGEST_LINE, NOT_RUN, PASS, Summary, summaries_in

_UNKNOWN = Step(["the tool"], tool="script", changes=None)
_WARNING = re.compile(r"(?i)\b[1-9]\d* warnings?\b|\bwarning(?:\[\w+\]| \w*\d)?:")
_ECHOED_STATUS = re.compile(r"(?m)^[^\d\n]*(\d{1,3})\W*\Z")
_OUTSIDE = re.compile(r"""(?:\bcd +["']?\.\./|\bcd +["']?/tmp/|test +["']?/tmp/)""")
_GIT_NAME = re.compile(r"\w[\w/-]*(?:\.\w[\w/-]*)*")
_COULD_NOT_RUN = (124, 126, 127)
_MOST_WORDS = 300
_MOST_STEPS = 50


def acts_of(tool: ToolRun) -> Iterator[Run | Edited]:
    """In the order in which they happened."""
    steps = list(steps_of(tool.command))[-_MOST_STEPS:] or [_UNKNOWN]
    if not tool.exit_status or any(step.checks for step in steps):
        yield from [
            Edited(span=(0, 0), what="/".join(path[-LONGEST_LINE:].split("/")[-3:]))
            for path in tool.edits
            if is_code(path)
        ][:1]
    lines = list(summaries_in(tool.output)) if any(step.tool for step in steps) else []
    folder: tuple[str, ...] = ()
    apart = bool(_OUTSIDE.search(tool.command))
    for position, step in enumerate(steps):
        command = " ".join(step.words)[:LONGEST_LINE]
        if step.words[0] == "cd" and not step.words[-1].strip("\"'").startswith(("/", "~")):
            folder = name_words(step.words[-1])
        shown = _only_shown(step, steps, lines)
        is_settled = len(steps) == 1 and (tool.edits or (step.changes and tool.exit_status))
        if step.changes is not False and not is_settled and (step.checks or not shown):
            yield Edited(span=(0, 0), what=command, sure=bool(step.changes))
        for check in (*step.checks, *shown):
            targets = step.targets if check in step.checks or step.tool != "script" else ()
            run = Run(
                span=(0, 0),
                check=check,
                tool=step.tool,
                command=command,
                ok=None,
                folder=folder,
                targets=targets,
                apart=apart,
            )
            yield _with_result(run, steps, position, tool, lines)


def _only_shown(step: Step, steps: Sequence[Step], lines: Sequence[Summary]) -> list[str]:
    """A script, or a task such as `make check`, shows only in its output what it ran."""
    if step.tool in ("", "git", "go") or TOOLS[step.tool][1]:
        return []
    named = {ANY, *(check for each in steps for check in each.checks)}
    return list(dict.fromkeys(line.check for line in lines if line.check not in named))


def _with_result(run: Run, steps: Sequence[Step], position: int, tool: ToolRun, lines: Sequence[Summary]) -> Run:
    step, later = steps[position], {each.words[0] for each in steps[position + 1 :]}
    named = [check for each in steps for check in each.checks]
    own = [line for line in lines if line.check == run.check]
    status = _status(steps[position:], tool)
    is_alone = named == [run.check] or (not named and {line.check for line in lines} <= {run.check, ANY})
    if status != 0 and not is_alone:
        # In `a && b`, a passed if b ran, and the status is b's if b is known to have run.
        following = {check for each in steps[position + 1 :] for check in each.checks} - {*step.checks}
        is_chained = all(each.joint == "&&" for each in steps[position:-1] if each.checks)
        status = 0 if is_chained and following & {line.check for line in lines} and not own else None
    if not own and is_alone and status != 0:
        own = [line for line in lines if line.says != PASS or _passes_too(line, run)]
    bad, good, idle = ([line for line in own if line.says == says] for says in (FAIL, PASS, NOT_RUN))
    is_silent = not tool.output.strip() and later and later <= {"head", "tail"} and run.check in (LINT, TYPES, BUILD)
    # Cargo prints a summary for each binary, and `tail` may leave only that of the doc tests.
    is_cut = bool(run.tool == "cargo" and later) or " truncated" in tool.output
    if bad or status or (idle and not good and not is_cut):
        run = replace(run, ok=False, ran=bool(bad or good or not (idle or status in _COULD_NOT_RUN)))
    elif status == 0 or good or is_silent:
        run = replace(run, ok=True)
    is_belied = (status and good and not bad) or (status == 0 and bad and own[-1].says == PASS)
    has_twin = sum(run.check in each.checks and each.tool == step.tool for each in steps) > 1
    is_head = status is None and "head" in later and run.check == TEST and not any(line.counts for line in good)
    shown = [line.text for line in bad or (good if run.ok else idle)]
    last = [line.strip()[:LONGEST_LINE] for line in tool.output[-2000:].splitlines() if line.strip()][-2:]
    if run.check in (COMMIT, PUSH):
        names = " ".join(text.partition("] ")[0] if run.check == COMMIT else text for text in shown)
        run = replace(run, targets=tuple(_GIT_NAME.findall(names)))
    return replace(
        run,
        sure=not (is_belied or (is_head if run.ok else has_twin)),
        failing=_names_in(bad),
        passing=_names_in(good),
        passed=() if is_cut and run.ok else tuple(line.counts["passed"] for line in own if line.counts),
        failed=sum(line.counts["failed"] for line in lines),
        skipped=sum(line.counts["skipped"] for line in own),
        warned=bool(_WARNING.search(tool.output)),
        lines="\n".join(dict.fromkeys([shown[0], shown[-1]] if shown else last)),
    )


def _names_in(lines: Sequence[Summary]) -> tuple[str, ...]:
    """A name stands before a failure's message, or after a project's counts."""
    names = (line.text.partition("s - ")[2] if line.counts else line.text.partition(" - ")[0] for line in lines)
    return name_words(" ".join(names))[:_MOST_WORDS]


def _passes_too(line: Summary, run: Run) -> bool:
    """Maven and Gradle call any task a build."""
    return run.tool in ("mvn", "gradle") if line.check == BUILD else line.check == ANY and run.check != TEST


def _status(steps: Sequence[Step], tool: ToolRun) -> int | None:
    """The first step's exit status, as far as the whole command's tells it. A pipe hides it."""
    if len(steps) == 2 and steps[0].joint in (";", "\n") and "$?" in steps[1].words[-1]:
        echoed = _ECHOED_STATUS.search(tool.output[-100:])
        return int(echoed[1]) if echoed else None
    if any(step.joint != "&&" for step in steps[:-1]) or steps[-1].joint == "&":
        return None
    return tool.exit_status if not tool.exit_status or all(step.words[0] == "echo" for step in steps[1:]) else None
