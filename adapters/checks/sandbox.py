"""Where a check runs: under bubblewrap, or as another user. Either way it gets none of our environment."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from shlex import join, quote

from adapters.checks.running import Launch, run_command
from core.witnesses.failure import NotCheckedError

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Not all of /etc, where a service's secrets are often kept.
_IN_ETC = """alternatives ld.so.* passwd group nsswitch.conf hosts resolv.conf localtime os-release services protocols
    mime.types fonts ssl/certs ssl/openssl.cnf ssl/cert.pem pki/tls/certs pki/ca-trust ca-certificates java* python3*"""
_PASSED_ON = ("LANG", "TZ", "LD_LIBRARY_PATH")
_TIME_TO_LOOK, _TIME_TO_COPY = 30, 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """A throwaway folder, with the checkout in it."""

    folder: Path
    seen_at: Path  # where bubblewrap shows the checkout
    borrowed: Sequence[Path] = ()  # folders of installed packages, below `seen_at`
    installs_itself: bool = False

    def own(self, path: Path) -> Path:
        return self.checkout.resolve() / path.relative_to(self.seen_at)

    def lacks(self, path: Path) -> bool:
        """Whether a path below `seen_at` has a free place in the checkout, to which no link leads."""
        own = self.own(path)
        return own.parent.is_dir() and own.parent.resolve() == own.parent and not os.path.lexists(own)

    def python_path(self, top: Path) -> dict[str, str]:
        """The checkout's own packages come before any installed copy of them."""
        names = {path.name for path in self.checkout.iterdir()}
        if self.installs_itself or names.isdisjoint(("pyproject.toml", "setup.py", "setup.cfg")):
            return {}
        is_src_layout = "src" in names and not (self.checkout / "src" / "__init__.py").exists()
        return {"PYTHONPATH": str(top / "src" if is_src_layout else top)}

    @property
    def checkout(self) -> Path:
        return self.folder / "checkout"

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"


@dataclass(frozen=True, slots=True, kw_only=True)
class Sandbox:
    secrets: Sequence[Path]  # files and folders that a check must not read
    paths: Sequence[Path] = ()  # what it may read beside the system's programs
    user: str | None = None

    async def hand_over(self, place: Place) -> None:
        """Once the checkout is made. Raises NotCheckedError, with the fix, where no check can run safely."""
        place.scratch.mkdir()
        if self.user:
            await asyncio.to_thread(self._give_away, place)
            await self._refuse_if_exposed(place)
            lending = " && ".join(await asyncio.to_thread(list, _lending(place)))
            if lending and not (await run_command(lending, self.launch(place, network=False), _TIME_TO_COPY)).passed:
                raise NotCheckedError(f"{self.user} could not copy the packages that are installed in {place.seen_at}")
        elif not shutil.which("bwrap"):
            raise NotCheckedError("there is no sandbox (install bubblewrap, or set check_user)")

    def launch(self, place: Place, *, network: bool) -> Launch:
        borrowed = map(place.own, place.borrowed) if self.user else place.borrowed
        folders = (path / name for path in (*self.paths, *borrowed) for name in ("bin", ".bin"))
        tools = [str(folder) for folder in folders if folder.is_dir()]
        scratch = str(place.scratch) if self.user else "/tmp"
        env = {"LANG": "C.UTF-8"} | {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        env |= {"PATH": os.pathsep.join([*tools, *os.get_exec_path()]), "HOME": scratch, "TMPDIR": scratch}
        env |= {"CI": "true", "NO_COLOR": "1", "TERM": "dumb"}
        env |= place.python_path(place.checkout if self.user else place.seen_at)
        if self.user:
            return Launch(folder=place.checkout, env=env, who="{}:{}".format(*self._ids()))
        return Launch(folder=place.folder, env=env, wrapper=list(map(str, self._bubblewrap(place, network))))

    def _bubblewrap(self, place: Place, network: bool) -> Iterator[str | Path]:
        yield shutil.which("bwrap") or "bwrap"
        yield from ("--unshare-all", *["--share-net"] * network, "--cap-drop", "ALL", "--die-with-parent")
        yield from ("--new-session", "--proc", "/proc", "--dev", "/dev", "--bind", place.scratch, "/tmp")
        wanted = [*_system(), *_pythons_of([*self.paths, *place.borrowed]), *self.paths]
        shown = [path for path in dict.fromkeys(wanted) if path.exists()]
        within = [path for path in shown if path.is_relative_to(place.seen_at)]
        yield from self._read_only([path for path in shown if path not in within])
        yield from ("--bind", place.checkout, place.seen_at)
        yield from self._read_only([*place.borrowed, *(p for p in within if p != place.seen_at and place.lacks(p))])
        yield from ("--chdir", place.seen_at, "--")

    def _read_only(self, paths: Sequence[Path]) -> Iterator[str | Path]:
        """A secret within one of them is covered."""
        for path in paths:
            yield from ("--ro-bind", path, path)
        for path in paths:
            for secret in (each for each in self._real_secrets() if each.is_relative_to(path.resolve())):
                seen = path / secret.relative_to(path.resolve())
                yield from ("--tmpfs", seen) if secret.is_dir() else ("--ro-bind", os.devnull, seen)

    def _real_secrets(self) -> list[Path]:
        return [each.resolve() for each in self.secrets if each.exists()]

    def _ids(self) -> tuple[int, int]:
        import pwd  # which Windows lacks

        try:
            account = pwd.getpwnam(self.user or "")
        except KeyError:
            raise NotCheckedError(f"check_user is {self.user!r}, and there is no such user") from None
        if account.pw_uid in (0, os.geteuid()):
            raise NotCheckedError("check_user must be neither root nor the user that OnRecord runs as")
        if os.geteuid():
            raise NotCheckedError("only root can run checks as check_user (unset it, and install bubblewrap)")
        return account.pw_uid, account.pw_gid

    def _give_away(self, place: Place) -> None:
        ids = self._ids()
        # From the bottom up, so that the user can reach nothing until all is theirs.
        for folder, folders, files in os.walk(place.folder, topdown=False):
            for name in (*folders, *files):
                os.lchown(Path(folder, name), *ids)
        os.lchown(place.folder, *ids)

    async def _refuse_if_exposed(self, place: Place) -> None:
        """Another user is kept out by nothing but the files' permissions, so those are tried first."""
        for secret in self._real_secrets():
            test = f"test ! -{'x' if secret.is_dir() else 'r'} {quote(str(secret))}"
            look = await run_command(test, self.launch(place, network=False), _TIME_TO_LOOK)
            if not look.passed:
                raise NotCheckedError(look.trouble or f"{self.user} can read {secret} (run chmod go= on it)")


def _lending(place: Place) -> Iterator[str]:
    """Commands that link the borrowed folders into the checkout, or copy them if a link in one leads to the sources."""
    modules = [path for path in place.borrowed if path.name == "node_modules"]
    found = (Path(top, name) for each in modules for top, folders, files in os.walk(each) for name in folders + files)
    targets = {link: link.resolve() for link in found if link.is_symlink()}
    root = place.seen_at.resolve()
    inside = {link: target.relative_to(root) for link, target in targets.items() if target.is_relative_to(root)}
    is_workspace = any("node_modules" not in target.parts for target in inside.values())
    for path in place.borrowed:
        yield join(
            [*(("cp", "-RPp") if is_workspace and path in modules else ("ln", "-s")), str(path), str(place.own(path))]
        )
    for link, target in targets.items() if is_workspace else ():
        # In the copy, a relative link within the tree is right already.
        if link not in inside or link.readlink().is_absolute():
            target = place.checkout / inside[link] if link in inside else target
            yield join(["ln", "-sfn", str(target), str(place.own(link))])


def _pythons_of(folders: Sequence[Path]) -> Iterator[Path]:
    """The installations that virtual environments were made from."""
    for python in (folder / "bin" / "python" for folder in folders if (folder / "pyvenv.cfg").exists()):
        for target in (python.resolve(), *([python.parent / python.readlink()] if python.is_symlink() else [])):
            prefix = target.parent.parent
            if any(prefix.glob("lib/python3*/os.py")) and not Path.home().is_relative_to(prefix):
                yield prefix


def _system() -> Iterator[Path]:
    yield from map(Path, _SYSTEM)
    yield from (path for pattern in _IN_ETC.split() for path in Path("/etc").glob(pattern))
    # A virtual environment needs the Python that it was made from, and most are made from the one that runs us.
    python = Path(sys.base_prefix)
    if not Path.home().is_relative_to(python):
        yield python
