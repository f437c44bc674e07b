"""The repository that someone is working in, with its changes."""

import asyncio
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from adapters.checks.git import UNCONFIGURED, GitError, clone, git, git_list
from adapters.checks.trial import Tree, installed_in
from core.errors import InputError


@dataclass(frozen=True, slots=True)
class WorkingTree:
    root: Path
    head: str
    secrets: Sequence[Path] = ()  # unless git tracks them, these are never copied, saved or removed

    @classmethod
    async def around(cls, folder: Path) -> Self:
        try:
            root = Path(await git(folder, "rev-parse", "--show-toplevel"))
        except GitError as error:
            raise InputError(f"--work needs a git repository ({error})") from None
        try:
            return cls(root, await git(root, "rev-parse", "--verify", "HEAD"))
        except GitError:
            raise InputError("--work needs a repository with at least one commit") from None

    async def untracked(self) -> list[str]:
        """Neither ignored nor secret. A repository within this one is listed as a folder, with a slash."""
        names = await git_list(self.root, "ls-files", "--others", "--exclude-standard")
        return self._without_secrets(names)

    async def as_tree(self) -> Tree:
        """Shown at its own path, so that a package which is installed for editing resolves to the copy."""
        names = list(dict.fromkeys([*await git_list(self.root, "ls-files"), *await self.untracked()]))

        async def copy_to(folder: Path) -> None:
            await clone(self.root, folder)
            await git(folder, "read-tree", self.head, env=UNCONFIGURED)
            await asyncio.to_thread(self._copy, names, folder)

        return Tree(copy_to=copy_to, seen_at=self.root, borrowed=installed_in(self.root))

    def _without_secrets(self, names: Sequence[str]) -> list[str]:
        secrets = {path for each in self.secrets for path in (each.resolve(), each.parent.resolve() / each.name)}
        return [name for name in names if not any(map((self.root / name).is_relative_to, secrets))]

    def _copy(self, names: Sequence[str], folder: Path) -> None:
        """Not through git, which would run the repository's filters."""
        for name in names:
            source, copy = self.root / name, folder / name
            # A folder that has become a link must not lead the copying out of the repository.
            if source.parent.resolve() != source.parent:
                continue
            if source.is_symlink() or source.is_file():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, copy, follow_symlinks=False)
            elif (source / ".git").exists():
                shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
