"""`onrecord check --work`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import typer

from adapters.checks.git import GitError
from adapters.checks.rollback import refuse_if_unsafe, roll_back
from adapters.checks.working_tree import WorkingTree
from adapters.reports import work_report
from bot.config.misspellings import TOML_FILE
from bot.config.settings import Settings, load_settings
from bot.features.work.repositories import sandbox_of
from bot.features.work.working_tree import checks_for, record_grade, runs_on
from core.errors import InputError
from core.work.checks import Ending
from core.work.grading import Grade, Result

_EXIT_STATUS = {Result.PASSED: 0, Result.FAILED: 1, Result.NOT_CHECKED: 2}


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkOptions:
    agent: str | None
    threshold: float
    rollback: bool
    in_place: bool
    as_json: bool
    home: Path | None


async def check_work(request: WorkOptions) -> int:
    """Returns the exit status."""
    try:
        tree = await WorkingTree.around(Path.cwd())
        settings = _settings_for(tree, request.home)
        return await _check(request, replace(tree, secrets=sandbox_of(settings).secrets), settings)
    except GitError as error:
        raise InputError(str(error)) from None


def _settings_for(tree: WorkingTree, home: Path | None) -> Settings:
    """From any folder of the repository, as git itself works."""
    home = home and home.expanduser().absolute()
    if not Path(TOML_FILE).exists():
        os.chdir(tree.root)
    return load_settings(home=home)


async def _check(request: WorkOptions, tree: WorkingTree, settings: Settings) -> int:
    checks = checks_for(request.agent, settings)
    if request.rollback:
        await refuse_if_unsafe(tree)
    runs, width = {}, max(len(check.name) for check in checks)
    async for name, run in runs_on(tree, checks, settings, sandboxed=not request.in_place):
        runs[name] = run
        if not request.as_json:
            typer.echo("\n".join(work_report.run_lines(name, run, width)))
    grade = Grade(commit=tree.head, runs=runs, threshold=request.threshold)
    if not request.as_json:
        typer.echo(work_report.verdict_line(grade))
    if not request.in_place and any(run.ending is Ending.NOT_CHECKED for run in runs.values()):
        typer.echo("If you trust this code, --in-place runs the checks without the sandbox.", err=True)
    if request.agent:
        await record_grade(request.agent, grade, tree, settings)
    is_undone = request.rollback and grade.result is Result.FAILED
    restore = await roll_back(tree) if is_undone else None
    if request.as_json:
        typer.echo(work_report.as_json(grade, request.agent, restore))
    elif restore:
        typer.echo(f"Rolled back to HEAD. To restore the changes, run:\n  {restore}")
    elif is_undone:
        typer.echo("Nothing to roll back: the tree has no changes from HEAD.")
    return _EXIT_STATUS[grade.result]
