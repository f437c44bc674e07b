"""A real git repository, and whether checks can be sandboxed here."""

import os
import shutil
import subprocess
from functools import cache

import pytest

_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Atlas" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "atlas@example.org" for role in ("AUTHOR", "COMMITTER")},
}
CART_TEST = """. ./cart.sh
[ "$(total 2 3)" = 5 ] || { echo "FAIL: total 2 3 gave $(total 2 3), not 5"; exit 1; }
echo "1 test passed"
"""
RIGHT, WRONG = "total() { echo $(($1 + $2)); }\n", "total() { echo $(($1 - $2)); }\n"


def need_git():
    if not shutil.which("git"):
        pytest.skip("needs git")


def need_a_sandbox():
    need_git()
    if not _has_bubblewrap():
        pytest.skip("needs bubblewrap, and user namespaces")


@cache
def _has_bubblewrap():
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(command, capture_output=True).returncode == 0


class Repo:
    """It starts with a cart that adds up, and its test."""

    def __init__(self, path):
        need_git()
        self.path = path
        path.mkdir()
        self.git("init", "-q", "-b", "main")
        self.first = self.commit({"cart.sh": RIGHT, "test.sh": CART_TEST})

    def git(self, *arguments, **env):
        done = subprocess.run(["git", *arguments], cwd=self.path, env=os.environ | _ENV | env, capture_output=True)
        assert done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout).rstrip("\n")

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)

    def commit(self, files, *, at=None):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", **({"GIT_COMMITTER_DATE": f"{int(at)} +0000"} if at else {}))
        return self.git("rev-parse", "HEAD")

    def state(self):
        """Every file's content and mode, and what is staged."""
        paths = (p for p in self.path.rglob("*") if p.relative_to(self.path).parts[0] != ".git")
        files = {
            str(p.relative_to(self.path)): p.readlink() if p.is_symlink() else (p.read_bytes(), os.access(p, os.X_OK))
            for p in paths
            if p.is_symlink() or p.is_file()
        }
        return files, self.git("write-tree")
