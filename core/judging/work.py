"""Hold a claim of work to what the speaker's own tools printed."""

from dataclasses import replace

from core.acts.work import (
    BUILD,
    COMMIT,
    COMPILE,
    EVERY,
    FORMAT,
    LINT,
    NEW,
    PIPELINE,
    PUSH,
    TEST,
    TYPES,
    Run,
    Worked,
    may_be_same,
)
from core.findings import Evidence, Ruling, Severity, Verdict
from core.judging.doubt import at_most_disputed, in_doubt, of_all_parts
from core.record.entries import REVISED, Turn
from core.record.record import Record
from core.record.work import Ran, has_unpushed_edits, runs_before, standing
from core.text.words import stem

_SETTLED_BY = {COMPILE: (BUILD, TYPES), EVERY: (EVERY, TEST, LINT, TYPES, FORMAT, BUILD), PIPELINE: ()}
_SHARED = ("main", "master", "develop", "trunk")
# Suites that a plain run of the tests often leaves out.
_APART = frozenset(map(stem, ("integration", "e2e", "end", "smoke", "browser", "acceptance", "manual", "ui", "slow")))


def check_worked(claim: Worked, turn: Turn, record: Record) -> Ruling:
    sender, everything = turn.message.sender.id, list(runs_before(turn, record))
    runs = [each for each in everything if each.run.check in _SETTLED_BY.get(claim.check, (claim.check,))]
    if claim.check == COMPILE:  # a build that got as far as failing tests did compile
        runs = [each for each in runs if not each.run.failed]
    if claim.tool:
        named = [each for each in runs if each.run.tool == claim.tool]
        is_latest = named and not named[0].edit and named[0].run.ok
        runs = named if is_latest else [each for each in runs if may_be_same(each.run.tool, claim.tool)]
    own = [each for each in runs if each.turn.message.sender.id == sender]
    if not own:
        return Ruling.unverifiable(f"No run of {'theirs' if runs else 'that'} is on record here.")
    if claim.check in (COMMIT, PUSH):
        ruling = _on_git(claim, own, everything)
    elif claim.commit or (claim.branch in _SHARED and has_unpushed_edits(sender, record)):
        return Ruling.unverifiable("Their tools ran on their own tree, which may not be that branch or commit.")
    else:
        checks = dict.fromkeys(each.run.check for each in own[: 1 if claim.check == COMPILE else None])
        ruling = of_all_parts(_on_check(claim, [each for each in own if each.run.check == name]) for name in checks)
    if claim.branch in _SHARED and claim.check not in (COMMIT, PUSH):
        ruling = at_most_disputed(ruling, "That may have been on another branch.")
    cited = {item.message_id for item in ruling.evidence}
    since = min((each.turn.order for each in own if each.turn.id in cited), default=turn.order)
    if runs[0].turn.order > own[0].turn.order and runs[0].run.ok != (ruling.verdict is Verdict.SUPPORTED):
        return in_doubt(ruling, f"A later run by {runs[0].turn.message.sender.name} ended otherwise.")
    if own[0].run.apart and any(not (each.run.apart or each.edit) and each.run.ok != own[0].run.ok for each in own):
        return in_doubt(ruling, "A run in another folder ended otherwise.")
    is_erased = any(each.deleted and each.message.sender.id == sender for each in record.turns(REVISED, since))
    if is_erased or not record.is_whole(since[0], turn.message.thread):
        return in_doubt(ruling, "Some of what happened since is not on record.")
    return ruling


def _on_check(claim: Worked, history: list[Ran]) -> Ruling:
    runs, part = standing(history), {*claim.part}
    if not runs[0].run.ran:  # nothing else has run since the last edit
        return _failure(claim, runs[0], runs)
    # A count, or the words of a part, may pick out one run.
    counted = [each for each in runs if claim.count and claim.count == sum(each.run.passed) + each.run.failed]
    scoped = [each for each in runs if (scope := {*each.run.targets, *each.run.folder}) and scope <= part]
    if picked := [each for each in scoped or counted if not each.edit or runs[0].edit][:1]:
        claim, runs, part = (
            replace(claim, part=(), whole=claim.whole and not (scoped or picked[0].run.ok)),
            picked,
            set(),
        )
    failed = [each for each in runs if each.run.ok is False]
    if part:
        return _on_part(claim, part, runs, failed)
    if failed and (
        not failed[0].edit or runs[0].edit or claim.whole or not runs[0].run.targets or not failed[0].run.targets
    ):
        return _failure(claim, failed[0], runs)
    whole = next((each for each in runs if not each.run.targets and not each.edit), None)
    if claim.whole and not whole and not runs[0].edit and runs[0].run.ok:
        return Ruling.disputed(f"{_last(runs[0])} covered only a part.", _cite(runs[0]))
    return _success(claim, whole or runs[0], runs)


def _on_part(claim: Worked, part: set[str], runs: list[Ran], failed: list[Ran]) -> Ruling:
    for each in runs:
        run = each.run
        if run.ok is False and (part <= {*run.failing} or (part == {"unit"} and _is_of_units(run))):
            return _failure(claim, each, runs)
        if part <= {*run.passing} or (run.ok and part <= {*run.targets, *run.folder}):
            return _success(claim, each._replace(run=replace(run, ok=True)), runs)
    latest = runs[0].run
    if part == {NEW} and latest.ok is False and (latest.targets or latest.passed == (0,)):
        red = _failure(claim, runs[0], runs)
        return red if latest.passed == (0,) else at_most_disputed(red, "What failed may be another test.")
    is_covered = not (failed or latest.targets or part & _APART)
    if is_covered or (part == {NEW} and latest.ok and (latest.targets or not failed)):
        return _success(claim, runs[0], runs)
    return Ruling.unverifiable(f"{_last(runs[0])} does not show how that part ended.")


def _is_of_units(run: Run) -> bool:
    return _APART.isdisjoint((*run.targets, *run.failing)) and run.tool not in ("playwright", "cypress")


def _failure(claim: Worked, ran: Ran, runs: list[Ran]) -> Ruling:
    run = ran.run
    said = f"{_last(ran)} {'failed' if run.ran else 'ran no tests' if run.check == TEST else 'did not run'}."
    is_literal = claim.count == sum(run.passed) and not claim.whole
    if claim.caveat:
        if is_literal and not ran.edit:
            return Ruling.supported(f"{_last(ran)} passed that many, and its failure is reported.", _cite(ran))
        return Ruling.unverifiable(f"{said} The message may allow for that.")
    if claim.count and claim.count <= sum(run.passed) and not claim.whole:
        return Ruling.disputed(f"{said} The message counts only what passed.", _cite(ran))
    red = Ruling.contradicted(
        said, _cite(ran), severity=Severity.CRITICAL, actual=run.lines.rpartition("\n")[2] or None
    )
    if ran.edit and run.check not in (COMMIT, PUSH):
        return in_doubt(red, f"`{ran.edit.act.what}` changed after it, and it was not run again.")
    if ran.maybe:
        return in_doubt(red, f"It was not run again after `{ran.maybe.act.what}`.")
    later = (each.run for each in runs if each.turn.order > ran.turn.order and each.run.ok)
    if retry := next((each for each in later if each.targets and {*each.targets} & {*run.failing, "lfonly"}), None):
        return in_doubt(red, f"But `{retry.command}` passed afterwards.")
    return red if run.sure else in_doubt(red, "Its output can be read otherwise.")


def _success(claim: Worked, ran: Ran, runs: list[Ran]) -> Ruling:
    run = ran.run
    if not (run.ok and run.sure):
        return Ruling.unverifiable(f"{_last(ran)} does not show how it ended.")
    if ran.edit:
        return Ruling.disputed(f"{_last(ran)} passed, but `{ran.edit.act.what}` changed after it.", _cite(ran))
    if claim.no_warnings and run.warned:
        rule = Ruling.disputed if ran.maybe or run.check == TEST else Ruling.contradicted
        return rule(f"{_last(ran)} passed, but with warnings.", _cite(ran))
    passed, in_all = sum(run.passed), sum(sum(each.run.passed) for each in runs)
    if claim.whole and run.skipped > passed:
        return Ruling.disputed(f"{_last(ran)} skipped most of the tests.", _cite(ran))
    if claim.count and not passed:
        return Ruling.unverifiable(f"{_last(ran)} passed, but does not show how many tests.")
    if not claim.count or claim.count in (passed, in_all, *run.passed) or (claim.part and claim.count < passed):
        return Ruling.supported(f"{_last(ran)} passed.", _cite(ran))
    said = f"{_last(ran)} passed {passed} tests, not {claim.count}."
    is_known = all(each.run.passed for each in runs) and not ran.maybe
    if is_known and claim.count > in_all + sum(each.run.skipped for each in runs):
        return Ruling.contradicted(said, _cite(ran), severity=Severity.ERROR, actual=passed)
    return Ruling.disputed(said, _cite(ran), actual=passed)


def _on_git(claim: Worked, runs: list[Ran], everything: list[Ran]) -> Ruling:
    named = [each for each in runs if claim.commit and _has_commit(each.run, claim.commit)]
    ran = (named or runs)[0]
    run = ran.run
    if run.ok is False:
        red = _failure(claim, ran, [])
        is_second = any(each.run.ok for each in runs)
        return at_most_disputed(red, "An earlier one succeeded.") if is_second else red
    if not run.ok:
        return Ruling.unverifiable(f"{_last(ran)} does not show how it ended.")
    later = (each.run for each in everything[: everything.index(ran)])
    if claim.check == PUSH and not claim.commit and any(each.check == COMMIT and each.ok for each in later):
        return Ruling.disputed(f"{_last(ran)} succeeded, but there has been a commit since.", _cite(ran))
    if (claim.commit and not named) or (claim.branch and claim.branch not in (*run.targets, *run.command.split())):
        return Ruling.unverifiable(f"{_last(ran)} does not show that commit or branch.")
    if claim.whole and ran.edit:
        return Ruling.disputed(f"{_last(ran)} succeeded, but `{ran.edit.act.what}` changed after it.", _cite(ran))
    return Ruling.supported(f"{_last(ran)} succeeded.", _cite(ran))


def _has_commit(run: Run, commit: str) -> bool:
    return any(len(name) > 6 and (name.startswith(commit) or commit.startswith(name)) for name in run.targets)


def _last(ran: Ran) -> str:
    return f"The last run of `{ran.run.command}`"


def _cite(ran: Ran) -> list[Evidence]:
    return [replace(ran.turn.cite(), quote=ran.run.lines or f"$ {ran.run.command}")]
