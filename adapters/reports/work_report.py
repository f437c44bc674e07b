"""What came of `onrecord check --work`, for a terminal or for a program."""

from collections.abc import Iterator

from adapters.reports.json_report import SCHEMA, dump
from adapters.reports.wording import clean
from core.work.checks import Ending, Run
from core.work.grading import POINTS, Grade
from core.work.rulings import SHORT


def as_json(grade: Grade, agent: str | None, restore: str | None) -> str:
    checks = [
        {
            "name": name,
            "result": run.ending,
            "score": POINTS.get(run.ending),
            "exit_status": run.exit_status,
            "flaky": run.flaky,
            "reason": run.trouble or None,
            "output": run.output,
        }
        for name, run in grade.runs.items()
    ]
    whole = {"result": grade.result, "score": grade.score, "threshold": grade.threshold, "commit": grade.commit}
    return dump({"schema": SCHEMA, **whole, "agent": agent, "checks": checks, "restore": restore})


def run_lines(name: str, run: Run, width: int) -> Iterator[str]:
    points = f"{POINTS[run.ending]:.1f}" if run.ending in POINTS else "  -"
    why = run.trouble or (f"exit status {run.exit_status}, run twice" if run.failed else "")
    why = "it failed, and passed when run again" if run.flaky else why
    yield f"{name:{width}}  {points}  {run.ending.replace('_', ' ')}" + (f": {clean(why)}" if why else "")
    if run.ending is not Ending.CLEAN:
        yield from (f"    {line}" for line in run.output.splitlines())


def verdict_line(grade: Grade) -> str:
    score = "no score" if grade.score is None else f"score {grade.score:.3g}"
    if grade.fails_outright and (grade.score or 0) >= grade.threshold:
        score += " with a failing check"
    word = grade.result.replace("_", " ").upper()
    return f"{word}: {score}, threshold {grade.threshold:g}, for the working tree on {grade.commit[:SHORT]}"
