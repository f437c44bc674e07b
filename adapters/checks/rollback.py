"""Put a working tree back to HEAD, once its changes are saved as a stash.

Not with `git stash push`, whose reset overwrites ignored files that stand where HEAD has one of its own.
"""

import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from adapters.checks.git import GitError, git, git_list
from adapters.checks.working_tree import WorkingTree
from core.errors import InputError

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "index.lock")
_SUBMODULE = "160000"
_MESSAGE = "onrecord check --work --rollback"
_AUTHOR = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "OnRecord"), ("EMAIL", "onrecord@localhost"))
}


async def refuse_if_unsafe(tree: WorkingTree) -> None:
    """Where a stash could not hold all that a rollback would undo."""
    root = tree.root
    inside = Path(await git(root, "rev-parse", "--absolute-git-dir"))
    states = await git_list(root, "ls-files", "-t")
    if any((inside / name).exists() for name in _UNDER_WAY) or any(state[0] == "M" for state in states):
        raise InputError("--rollback: a merge, a rebase or another git command is under way; finish it first")
    if any(state[0] == "S" for state in states):
        raise InputError("--rollback does not work in a sparse checkout, or with files marked skip-worktree")
    names = [*(state[2:] for state in states), *await tree.untracked(), *await _files(root, "ls-tree", "-r", tree.head)]
    filters = set((await git_list(root, "check-attr", "--stdin", "filter", feed=_listed(names)))[2::3])
    if filters - {"unspecified", "unset"}:
        raise InputError("--rollback does not work on files that pass through a git filter, such as Git LFS")


async def roll_back(tree: WorkingTree) -> str | None:
    """The command that restores the changes; None if there were none."""
    await refuse_if_unsafe(tree)
    if await git(tree.root, "rev-parse", "HEAD") != tree.head:
        raise InputError("--rollback: HEAD moved while the checks ran, so nothing was rolled back")
    with tempfile.TemporaryDirectory(prefix="onrecord-rollback-") as scratch:
        return await _roll_back(tree, Path(scratch))


async def _roll_back(tree: WorkingTree, scratch: Path) -> str | None:
    root, head = tree.root, tree.head
    # A rollback may bring back attributes that the working tree had dropped, and their filters must not run.
    settings = await git_list(root, "config", "--list", "--name-only")
    inert = [name for name in settings if name.startswith("filter.")]
    config = {
        f"GIT_CONFIG_{part}_{n}": text for n, name in enumerate(inert) for part, text in (("KEY", name), ("VALUE", ""))
    }
    real = {**config, "GIT_CONFIG_COUNT": str(len(inert))}
    index, others = ({**real, "GIT_INDEX_FILE": str(scratch / name)} for name in ("all", "untracked"))

    async def with_files(names: Iterable[str], env: dict[str, str]) -> str:
        await git(root, "update-index", "--add", "--replace", "-z", "--stdin", feed=_listed(names), env=env)
        return await git(root, "write-tree", env=env)

    async def commit(snapshot: str, *parents: str) -> str:
        return await git(
            root, "commit-tree", "-m", _MESSAGE, *(word for p in parents for word in ("-p", p)), snapshot, env=_AUTHOR
        )

    staged = await git(root, "write-tree", env=real)
    committed = await _files(root, "ls-tree", "-r", head)
    tracked = committed | await _files(root, "ls-tree", "-r", staged)
    present = {name for name in tracked if _is_file(root, name)}
    # What is only marked to be added is in the index, but in no tree.
    listed = {*await tree.untracked(), *await _files(root, "ls-files", "--stage")}
    untracked = {name for name in listed - tracked if _is_file(root, name)}
    for name in {each for gone in committed - present for each in _in_the_way(root, gone)} - present - untracked:
        raise InputError(f"--rollback would overwrite {name!r}, which git ignores, so nothing was rolled back")

    await git(root, "read-tree", staged, env=index)
    await git(root, "update-index", "--force-remove", "-z", "--stdin", feed=_listed(tracked - present), env=index)
    worked = await with_files(present, index)
    if {staged, worked} == {await git(root, "rev-parse", f"{head}^{{tree}}")} and not untracked:
        return None
    parents = [head, await commit(staged, head)]
    if untracked:
        parents.append(await commit(await with_files(untracked, others)))
    stash = await commit(worked, *parents)
    await git(root, "update-ref", "--create-reflog", "-m", _MESSAGE, "refs/stash", stash, env=_AUTHOR)

    restore = f"git stash apply --index {stash}"
    try:
        await git(root, "read-tree", "-m", "-u", await with_files(untracked, index), head, env=index)
        await git(root, "read-tree", head, env=real)
        await git(root, "update-index", "-q", "--ignore-submodules", "--refresh", env=real)
    except GitError as error:
        raise InputError(f"--rollback did not finish ({error}); the changes are saved: {restore}") from None
    return restore


async def _files(root: Path, command: str, *arguments: str) -> set[str]:
    """Submodules are left as they are."""
    entries = (entry.partition("\t") for entry in await git_list(root, command, *arguments))
    return {name for about, _, name in entries if not about.startswith(_SUBMODULE)}


def _is_file(root: Path, name: str) -> bool:
    path = root / name
    return path.parent.resolve() == path.parent and (path.is_symlink() or path.is_file())


def _in_the_way(root: Path, name: str) -> Iterator[str]:
    """The files that would have to go for HEAD's to come back."""
    for parent in Path(name).parents[:-1]:
        if _is_file(root, str(parent)):
            yield str(parent)
            return
    for folder, folders, files in os.walk(root / name):
        paths = (str(Path(folder, each).relative_to(root)) for each in (*folders, *files))
        yield from (path for path in paths if _is_file(root, path))


def _listed(names: Iterable[str]) -> str:
    return "".join(f"{name}\0" for name in sorted(names))
