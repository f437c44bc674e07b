import json
import subprocess

import pytest
from typer.testing import CliRunner

from bot.surfaces.cli.main import app_for
from core.errors import InputError
from tests.fakes.repository import WRONG, Repo, need_a_sandbox

CHECKS = """
[checks]
test = "sh test.sh"
lint = "echo 'cart.sh:1: warning: unquoted'"

[roles.reviewer]
checks = ["lint"]
agents = ["Clio"]
"""


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop")
    repo.write({"onrecord.toml": CHECKS})
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("ONRECORD_HOME", str(tmp_path / "data"))
    return repo


def onrecord(line):
    return CliRunner().invoke(app_for(line.split()[0]), line.split(), catch_exceptions=False)


def graded(options=""):
    result = onrecord(f"check --work --format json {options}")
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize(
    ("option", "status"),
    [("", 1), ("--mode strict", 1), ("--mode moderate", 0), ("--threshold 0.9", 0), ("--threshold 0.91", 1)],
)
def test_the_mode_or_a_threshold_decides_the_exit_status(repo, option, status):
    exit_status, printed = graded(f"--in-place {option}")

    assert (exit_status, printed["score"], printed["commit"]) == (status, 0.9, repo.first)


def test_each_ending_has_its_score(repo):
    repo.write({"onrecord.toml": '[checks]\na = "true"\nb = "echo 1 warning"\nc = "false"\nd = "kill -9 $$"'})

    status, printed = graded("--in-place --mode development")

    assert [check["score"] for check in printed["checks"]] == [1.0, 0.8, 0.5, 0.3]
    assert (status, printed["score"], printed["threshold"]) == (1, 0.65, 0.75)


def test_it_checks_a_copy_of_the_working_tree_without_its_secrets(repo, monkeypatch):
    need_a_sandbox()
    look = "touch litter; ls -A; cat .venv/tool; sh test.sh"
    repo.commit({".gitignore": ".venv\n*.log", "lib/a": ""})
    repo.git("rm", "-q", "--cached", "onrecord.toml")
    repo.write({"cart.sh": WRONG, "new": "", "old.log": "", ".env": "A=1", ".venv/tool": "installed\n"})
    repo.write({"onrecord.toml": f'checks.test = "{look}"'})
    monkeypatch.chdir("lib")
    before = repo.state()

    status, printed = graded()

    assert printed["checks"][0]["output"].splitlines()[:-1] == [
        *(".git", ".gitignore", ".venv", "cart.sh", "lib", "litter", "new", "test.sh"),
        "installed",
    ]
    assert (status, printed["restore"], repo.state()) == (1, None, before)


def test_an_agents_role_picks_its_checks_and_the_result_counts_to_its_score(repo):
    repo.write({"cart.sh": WRONG})

    ran = {name: [c["name"] for c in graded(f"--in-place --agent {name}")[1]["checks"]] for name in ("clio", "Atlas")}

    assert ran == {"clio": ["lint"], "Atlas": ["test", "lint"]}
    agents = json.loads(onrecord("scores --format json").stdout)["agents"]
    assert [(each["name"], each["score"]) for each in agents] == [("clio", 1.0), ("Atlas", 0.5)]


def test_rollback_puts_back_a_failing_tree_only_and_prints_how_to_undo_that(repo):
    repo.write({"notes": "mine", ".env": "A=1"})
    assert onrecord("check --work --in-place --rollback --mode moderate").exit_code == 0
    repo.write({"cart.sh": WRONG})
    before = repo.state()

    result = onrecord("check --work --in-place --rollback")

    assert (result.exit_code, repo.git("status", "--porcelain")) == (1, "?? .env\n?? onrecord.toml")
    subprocess.run(result.stdout.splitlines()[-1], shell=True, check=True, capture_output=True)
    assert repo.state() == before


def test_a_check_that_cannot_start_neither_passes_nor_rolls_back(repo):
    repo.write({"onrecord.toml": '[checks]\ntest = "no-such-tool"\nlint = "true"', "cart.sh": WRONG})

    status, printed = graded("--in-place --rollback")

    assert (status, printed["result"], printed["checks"][0]["score"]) == (2, "not_checked", None)
    assert (repo.path / "cart.sh").read_text() == WRONG


@pytest.mark.parametrize(
    ("line", "settings", "cause"),
    [
        ("check", CHECKS, "give a claim"),
        ("check hello --work", CHECKS, "takes no claim"),
        ("check hello --rollback", CHECKS, "go with --work"),
        ("check --work --mode strict --threshold 0.5", CHECKS, "not both"),
        ("check --work --threshold 95", CHECKS, "from 0 to 1"),
        ("check --work", "", "no checks are configured"),
        ("check --work", CHECKS.replace('["lint"]', '["lnt"]'), "'lnt', which is not under"),
        ("check --work", "checks.test = { run = 'true', second = 5 }", "second"),
        ("check --work", "[[repositories]]\nsource = '.'\nchannels = 'a'\nbranches = 'main'", "no checks"),
    ],
)
def test_bad_input_is_named(repo, line, settings, cause):
    repo.write({"onrecord.toml": settings})

    with pytest.raises(InputError, match=cause):
        onrecord(line)


def test_it_needs_a_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    with pytest.raises(InputError, match="needs a git repository"):
        onrecord("check --work")


def test_a_failing_check_fails_strict_mode_however_many_pass(repo):
    repo.write({"onrecord.toml": '[checks]\nbad = "false"\n' + "".join(f'ok{n} = "true"\n' for n in range(11))})

    result = onrecord("check --work --in-place")

    assert (result.exit_code, graded("--in-place --mode moderate")[0]) == (1, 0)
    assert "FAILED: score 0.958 with a failing check" in result.stdout


def test_a_tied_channel_can_be_asked_about_on_a_fresh_install(repo):
    need_a_sandbox()
    repo.write({"onrecord.toml": CHECKS + '[[repositories]]\nsource = "."\nchannels = ["shop"]\nbranches = ["main"]'})

    result = CliRunner().invoke(app_for("check"), ["check", "tests pass on main", "--channel", "shop"])

    assert (result.exit_code, "The test check passes on main" in result.stdout) == (0, True)
