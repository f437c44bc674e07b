"""From the runs of a check to a ruling on the claim that it passes."""

from collections.abc import Sequence
from typing import NamedTuple

from core.findings import Evidence, Ruling, Severity
from core.judging.doubt import at_most_disputed
from core.work.checks import Ending, Run

SHORT = 7  # of a commit's hash


class Trial(NamedTuple):
    commit: str
    branch: str  # empty where the commit itself was named
    run: Run

    @property
    def place(self) -> str:
        return f"{self.branch} ({self.commit[:SHORT]})" if self.branch else self.commit[:SHORT]


def rule_on(check: str, trials: Sequence[Trial], doubt: str = "") -> Ruling | str:
    """There is a trial for each commit that the claim may mean. A string is the reason why there is no ruling."""
    for trial in trials:
        if not (trial.run.passed or trial.run.failed):
            return _why_not(check, trial)
    failed = [trial for trial in trials if trial.run.failed]
    passed = [trial for trial in trials if trial.run.passed]
    evidence = [_evidence(check, trial) for trial in (*failed, *passed)]
    if flaky := next((trial for trial in passed if trial.run.flaky), None):
        return Ruling.disputed(f"The {check} check failed on {flaky.place}, and passed when run again.", evidence)
    if not failed:
        warned = ", with warnings" if passed[0].run.ending is Ending.WARNINGS else ""
        return Ruling.supported(f"The {check} check passes on {passed[0].place}{warned}.", evidence)
    worst = failed[0]
    if passed:
        both = f"The {check} check fails on {worst.place} but passes on {passed[0].place}"
        return Ruling.disputed(f"{both}, and the claim may mean either.", evidence)
    status = f"exit status {worst.run.exit_status}"
    red = Ruling.contradicted(
        f"The {check} check fails on {worst.place}: run twice, {status}.",
        evidence,
        severity=Severity.CRITICAL,
        actual=f"{check}: {status} on {worst.commit[:SHORT]}",
    )
    return at_most_disputed(red, doubt) if doubt else red


def rule_on_push(named: str, branch: str, found: str | None, doubt: str) -> Ruling:
    if found:
        return Ruling.supported(f"{found[:SHORT]} is on {branch}.")
    red = Ruling.contradicted(f"{named} is not on {branch}.", severity=Severity.CRITICAL, actual=f"not on {branch}")
    return at_most_disputed(red, doubt) if doubt else red


def _why_not(check: str, trial: Trial) -> str:
    what = "did not finish" if trial.run.ending is Ending.CRASHED else "could not start"
    last = trial.run.output.rpartition("\n")[2]
    return f"The {check} check {what} on {trial.place}: {trial.run.trouble}." + (f" Last line: {last}" if last else "")


def _evidence(check: str, trial: Trial) -> Evidence:
    source = f"{check} on {trial.commit}, exit status {trial.run.exit_status}"
    return Evidence(message_id=None, sender=source, quote=trial.run.output)
