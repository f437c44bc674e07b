import asyncio
import os
import shutil
import socket
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest

from adapters.checks import running
from adapters.checks.mirror import Mirror
from adapters.checks.running import Launch
from adapters.checks.sandbox import Sandbox
from adapters.checks.trial import Tree, in_place, in_sandbox
from core.work.checks import Check, Ending, Repository
from tests.fakes.repository import Repo, need_a_sandbox
from tests.fakes.waiting import until

SECRET = "made-up-secret"


@pytest.fixture
def bot(monkeypatch):
    """A bot's folder, where any user can reach it, so that only the secrets' own permissions protect them."""
    monkeypatch.setenv("SLACK_BOT_TOKEN", SECRET)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "data").mkdir(mode=0o700)
        (folder / "data" / "onrecord.db").write_text(SECRET)
        (folder / ".env").touch(mode=0o600)
        (folder / ".env").write_text(SECRET)
        (folder / "tool").write_text("a tool")
        yield folder


@pytest.fixture(params=[None, "nobody"], ids=["bubblewrap", "user"])
def sandbox(request, bot):
    if request.param is None:
        need_a_sandbox()
    elif sys.platform != "linux" or os.geteuid():
        pytest.skip("only root can run a check as another user")
    return Sandbox(secrets=[bot / ".env", bot / "data"], user=request.param)


async def run(command, sandbox, **limits):
    async def empty(folder):
        folder.mkdir()

    return await in_sandbox(Check(name="test", run=command, **limits), Tree(copy_to=empty), sandbox)


def processes_named(word):
    def command_of(entry):
        try:
            return (entry / "cmdline").read_bytes()
        except OSError:
            return b""

    return [entry for entry in Path("/proc").glob("[0-9]*") if command_of(entry) == f"sleep\0{word}\0".encode()]


@pytest.mark.parametrize("shown", [False, True])
async def test_a_check_can_read_neither_the_bots_files_nor_its_environment(sandbox, bot, shown):
    looks = f"cat {bot}/.env {bot}/data/onrecord.db /proc/$PPID/environ /proc/{os.getpid()}/environ; env"

    done = await run(f"({looks}) 2>&1 | grep -ac {SECRET}; cat {bot}/tool", replace(sandbox, paths=[bot] * shown))

    assert done.output.splitlines()[0] == "0"
    assert ("a tool" in done.output) == bool(shown or sandbox.user)


async def test_a_check_writes_only_to_its_own_folders_which_are_then_removed(sandbox, bot, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(bot))

    done = await run(
        f"touch a $HOME/b && mkdir -p c/d && chmod 0 c && ! touch {bot}/tool", replace(sandbox, paths=[bot])
    )

    assert done.ending is Ending.CLEAN
    assert sorted(path.name for path in bot.iterdir()) == [".env", "data", "tool"]


@pytest.mark.parametrize("ending", ["limit", "exit", "cancellation"])
async def test_all_that_a_check_started_ends_with_it(sandbox, ending):
    mark = f"100.{uuid4().int % 10**9}"
    command = f"(setsid env -i sleep {mark} &); sleep {mark} & sleep 0.1; {'true' if ending == 'exit' else 'wait'}"
    checking = asyncio.create_task(run(command, sandbox, seconds=1 if ending == "limit" else 60))

    if ending == "cancellation":
        await until(lambda: len(processes_named(mark)) == 2)
        checking.cancel()
        await asyncio.wait([checking])
    else:
        assert (await checking).ending is (Ending.CRASHED if ending == "limit" else Ending.CLEAN)

    assert processes_named(mark) == []


async def test_bubblewrap_gives_the_network_only_to_a_check_that_is_allowed_it():
    need_a_sandbox()
    with socket.create_server(("127.0.0.1", 0)) as server:
        python = Path(sys.executable).resolve()  # noqa: ASYNC240
        command = f'{python} -IS -c "import socket; socket.create_connection({server.getsockname()})"'
        endings = [(await run(command, Sandbox(secrets=[]), network=allowed)).ending for allowed in (False, True)]

    assert endings == [Ending.ERRORS, Ending.CLEAN]


async def test_nothing_runs_where_the_secrets_cannot_be_kept(sandbox, bot, monkeypatch):
    (bot / ".env").chmod(0o644)
    monkeypatch.setattr(shutil, "which", lambda _: None)

    done = await run("echo ran", sandbox)

    assert (done.ending, done.output) == (Ending.NOT_CHECKED, "")
    assert ("chmod go=" if sandbox.user else "install bubblewrap, or set check_user") in done.trouble


async def test_a_sandbox_that_does_not_start_is_not_a_failed_check(tmp_path, monkeypatch):
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1")
    refusing.chmod(0o755)
    monkeypatch.setattr(shutil, "which", lambda _: str(refusing))

    done = await run("true", Sandbox(secrets=[]))

    assert (done.ending, "No permissions" in done.trouble) == (Ending.NOT_CHECKED, True)


@pytest.mark.parametrize(
    ("command", "ending", "output"),
    [
        ("echo 12 passed, 0 warnings", Ending.CLEAN, "12 passed, 0 warnings"),
        ("echo 12 passed, 2 warnings", Ending.WARNINGS, "12 passed, 2 warnings"),
        (r"printf '\033[31mred\033[0m \033]0;title\007\n10%%\r100%%\a'; exit 2", Ending.ERRORS, "red\n100%"),
        ("seq 100000; exit 1", Ending.ERRORS, "\n".join(map(str, range(99981, 100001)))),
        ("kill -9 $$", Ending.CRASHED, ""),
        ("yes", Ending.CRASHED, "\n".join("y" * 20)),
        (
            f"{sys.executable} -IS -m no_such_tool",
            Ending.NOT_CHECKED,
            f"{sys.executable}: No module named no_such_tool",
        ),
        ("test -e seen || { touch seen; echo once; exit 1; }", Ending.WARNINGS, "once"),
    ],
    ids=["clean", "warnings", "escapes", "long", "killed", "endless", "missing", "flaky"],
)
async def test_how_a_run_ends(tmp_path, monkeypatch, command, ending, output):
    monkeypatch.setattr(running, "MOST_OUTPUT", 1_000_000)

    done = await in_place(Check(name="test", run=command), Launch(folder=tmp_path, env=os.environ))

    assert (done.ending, done.output, done.flaky) == (ending, output, output == "once")


async def test_no_hook_or_filter_runs_when_a_commit_is_fetched_and_checked_out(tmp_path, monkeypatch):
    need_a_sandbox()
    repo, hooks, ran = Repo(tmp_path / "shop"), tmp_path / "hooks", tmp_path / "ran"
    commit = repo.commit({".gitattributes": "* filter=spy"})
    hooks.mkdir()
    for name in ("post-checkout", "reference-transaction", "post-index-change"):
        (hooks / name).write_text(f"#!/bin/sh\ntouch {ran}")
        (hooks / name).chmod(0o755)
    config = f'[core]\nhooksPath = {hooks}\nfsmonitor = touch {ran}\n[filter "spy"]\nsmudge = touch {ran}\n'
    (tmp_path / "gitconfig").write_text(config)
    (repo.path / ".git/config").write_text(config)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    mirror = Mirror(Repository(source=str(repo.path), branches=("main",), checks=()), tmp_path / "data")

    await mirror.fetch()
    tree = Tree(copy_to=partial(mirror.check_out, commit))
    done = await in_sandbox(Check(name="test", run="sh test.sh && git rev-parse HEAD"), tree, Sandbox(secrets=[]))

    assert (done.output, ran.exists()) == (f"1 test passed\n{commit}", False)


@pytest.mark.parametrize("absolute", [False, True])
async def test_a_node_workspace_imports_the_commit_however_it_is_reached(sandbox, bot, absolute):
    if not (node := shutil.which("node", path="/usr/bin:/usr/local/bin")):
        pytest.skip("needs Node")
    repo, program = Repo(bot / "shop"), f"#!{node}\nconsole.log(require('@shop/cart'))"
    repo.write({"packages/cart/index.js": "module.exports = 'committed'", "packages/cart/cli.js": program})
    (repo.path / "packages/cart/cli.js").chmod(0o755)
    commit = repo.commit({})
    repo.write(
        {
            "packages/cart/index.js": "module.exports = 'uncommitted'",
            "node_modules/runner/cli.js": program,
            "../beside/index.js": "module.exports = 'beside'",
        }
    )
    (repo.path / "node_modules/runner/cli.js").chmod(0o755)
    links = {
        "@shop/cart": "../../packages/cart",
        ".bin/runner": "../runner/cli.js",
        ".bin/cart": "../@shop/cart/cli.js",
    }
    for name, target in (links | {"beside": "../../beside"}).items():
        (link := repo.path / "node_modules" / name).parent.mkdir(exist_ok=True)
        link.symlink_to(os.path.normpath(link.parent / target) if absolute else target)  # noqa: ASYNC240
    mirror = Mirror(Repository(source=str(repo.path), branches=("main",), checks=()), bot / "data")
    await mirror.fetch()
    check = Check(name="test", run=f"""runner; cart; {node} -p "require('@shop/cart') + ' ' + require('beside')" """)

    tree = await Tree.of_commit(mirror, commit, [repo.path])
    done = await in_sandbox(check, tree, replace(sandbox, paths=[bot / "beside"]))

    assert done.output.split() == ["committed"] * 3 + ["beside"]
