"""Our own copy of a repository. What was said in chat is matched against git's lists here, and never given to git."""

from hashlib import blake2s
from pathlib import Path

from filelock import AsyncFileLock

from adapters.checks.git import UNCONFIGURED, GitError, clone, git
from core.work.checks import Repository

_MOST_COMMITS = 100_000
_STEPS_BACK = (1, 5, 25)


class Mirror:
    def __init__(self, repository: Repository, home: Path) -> None:
        self._repository = repository
        self._folder = home.absolute() / "mirrors" / blake2s(repository.source.encode(), digest_size=8).hexdigest()

    @property
    def exists(self) -> bool:
        return (self._folder / "refs").exists()

    async def fetch(self) -> None:
        for folder in (self._folder.parents[1], self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with self._lock():
            if not self.exists:
                await git(self._folder, "init", "-q", "--bare", "--template=")
            # Only we write here, so a lock file is what a killed fetch left.
            for stale in [*self._folder.glob("*.lock"), *self._folder.glob("refs/**/*.lock")]:
                stale.unlink()
            await self._git("fetch", "-q", "--prune", "--", self._repository.source, "+refs/heads/*:refs/heads/*")

    async def tips(self) -> dict[str, str]:
        """The commit of each configured branch, the latest first."""
        layout = "--format=%(refname:strip=2) %(objectname)"
        listing = await self._git("for-each-ref", "--sort=-committerdate", layout, "refs/heads")
        pairs = (line.split(" ") for line in listing.split("\n") if line)
        return {branch: commit for branch, commit in pairs if self._repository.allows(branch)}

    async def commit_starting(self, start: str, branch: str = "") -> str | None:
        """Only if it is on a configured branch, or on that one, and no other there starts so."""
        tips = [tip for name, tip in (await self.tips()).items() if branch in ("", name)]
        if start in tips:
            return tips[tips.index(start)]
        commits = await self._git("rev-list", f"--max-count={_MOST_COMMITS}", "--stdin", feed="\n".join(tips))
        found = [commit for commit in commits.split() if commit.startswith(start)]
        return found[0] if len(found) == 1 else None

    async def as_of(self, tip: str, at: float) -> str:
        """The last commit on the way to `tip` that was made by then, going by its date."""
        return await self._git("rev-list", "-1", "--first-parent", f"--min-age={int(at)}", tip) or tip

    async def ancestors(self, commit: str) -> list[str]:
        """A few, ever further back."""
        line = (await self._git("rev-list", "--first-parent", f"--max-count={_STEPS_BACK[-1] + 1}", commit)).split()
        return list(dict.fromkeys(line[min(steps, len(line) - 1)] for steps in _STEPS_BACK if line[1:]))

    async def is_cloned_at(self, folder: Path) -> bool:
        """Whether that folder is the top of a working tree of this repository."""
        try:
            first = await git(folder, "rev-list", "--max-parents=0", "HEAD") if (folder / ".git").exists() else "-"
            await self._git("cat-file", "-e", "--", first.partition("\n")[0])
        except GitError:
            return False
        return True

    def proof(self, key: str) -> Path:
        """A file that exists once the check of that key has passed here, on any commit."""
        return self._folder.with_suffix(f".passed-{key}")

    async def is_partial(self, commit: str) -> bool:
        """Whether a checkout lacks submodules or files in Git LFS."""
        patterns = "-e", "filter=lfs", "-e", "^\\[submodule"
        try:
            await self._git("grep", "-q", *patterns, commit, "--", "*.gitattributes", ".gitmodules")
        except GitError:  # it found neither
            return False
        return True

    async def check_out(self, commit: str, folder: Path) -> None:
        async with self._lock():
            await clone(self._folder, folder)
        await git(folder, "checkout", "-q", "--detach", commit, env=UNCONFIGURED)

    async def _git(self, *arguments: str, feed: str = "") -> str:
        # Named outright, or git would look for a repository around a damaged mirror.
        return await git(self._folder, *arguments, feed=feed, env={"GIT_DIR": str(self._folder)})

    def _lock(self) -> AsyncFileLock:
        return AsyncFileLock(self._folder.with_suffix(".lock"))
