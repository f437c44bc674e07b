import asyncio
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from bot.config.settings import Settings
from bot.config.work import WorkSettings
from bot.features.check.claim import check_claim
from bot.features.check.steps import CheckRequest
from bot.features.privacy.retention import sweep_revisions
from bot.features.reporting import truth_scores
from bot.features.work import inspector, repositories
from bot.ops.doctor.work import check_repositories
from core.chat.plain import plain_text
from core.events import Message, ToolRun
from core.findings import Status, Verdict
from core.judge import Judge
from core.witnesses.gate import Action, Risk
from tests.fakes.chatter import GENERAL, OTHER, person
from tests.fakes.repository import RIGHT, WRONG, Repo, need_a_sandbox
from tests.fakes.room import Room


@pytest.fixture
def repo(tmp_path):
    need_a_sandbox()
    return Repo(tmp_path / "shop")


@pytest.fixture
def trials(monkeypatch):
    """Counts the real runs, and holds each until `may_run` is set."""
    seen = SimpleNamespace(count=0, begun=asyncio.Event(), may_run=asyncio.Event())
    seen.may_run.set()
    in_sandbox = repositories.in_sandbox

    async def watched(*arguments):
        seen.begun.set()
        await seen.may_run.wait()
        seen.count += 1
        return await in_sandbox(*arguments)

    monkeypatch.setattr(repositories, "in_sandbox", watched)
    return seen


def tied(repo, *, test="sh test.sh", **table):
    table = {"source": str(repo.path), "channels": ["general"], "branches": ["main"], "push_seconds": 0} | table
    return dict(WorkSettings(checks={"test": test, "lint": "true"}, repositories=[table]))


@pytest.fixture
async def room(tmp_path, repo):
    room = Room(tmp_path / "data")
    await room.start(**tied(repo))
    yield room
    await room.stop()


async def claim(room, text, **how):
    [finding] = await room.store.findings_on(GENERAL, await room.say("Atlas", text, bot=True, **how))
    return finding


async def score(room):
    [atlas] = (await truth_scores(room.store, [GENERAL])).agents
    return atlas.held, atlas.settled


async def held_up(room, trials, text="tests pass on main"):
    trials.may_run.clear()
    message_id = await room.say("Atlas", text, bot=True, settle=False)
    await trials.begun.wait()
    await room.store.advance(GENERAL)
    return message_id


async def let_go(room, trials):
    trials.may_run.set()
    await room.service.settled()


async def test_an_agent_that_claims_passing_tests_where_they_fail_is_answered_and_its_score_falls(room, repo):
    await room.say("Atlas", "Cart is done, all tests pass.", bot=True)
    assert room.replies == []
    assert "Atlas: 100% (1 of 1 held" in plain_text(await room.command("Ana", "scores"))

    broken = repo.commit({"cart.sh": WRONG})
    red = await claim(room, "Refactored the cart. All tests pass.")

    [reply] = room.replies
    assert reply.to.message_id == red.message_id
    assert reply.text.splitlines()[:2] == [
        f"The test check fails on main ({broken[:7]}): run twice, exit status 1.",
        "FAIL: total 2 3 gave -1, not 5",
    ]
    assert [item.sender for item in red.evidence] == [f"test on {broken}, exit status 1"]
    scores = plain_text(await room.command("Ana", "scores"))
    assert "Atlas: 50% (1 of 2 held" in scores
    assert "Fails most: work (test) ×1" in scores


async def test_nothing_is_run_where_no_repository_is_tied(room, repo, trials):
    await room.service.discovered(OTHER, switch_on=True)
    await room.say("Atlas", "tests pass on main", bot=True, channel=OTHER)
    await room.start()
    await room.say("Atlas", "tests pass on main", bot=True)

    findings = [*await room.store.findings(GENERAL), *await room.store.findings(OTHER)]
    assert ([each.verdict for each in findings], trials.count) == ([Verdict.UNVERIFIABLE] * 2, 0)


async def test_a_check_runs_once_for_a_commit_and_a_replay_runs_nothing(room, repo, trials):
    repo.commit({"cart.sh": WRONG})
    await claim(room, "tests pass")
    await room.start(**tied(repo))
    await claim(room, "the test suite is green on main")

    replayed = Judge(GENERAL).advance(await room.store.events(GENERAL))

    assert [finding.verdict for finding in replayed] == [Verdict.CONTRADICTED] * 2
    assert (replayed, trials.count, len(room.replies)) == (await room.store.findings(GENERAL), 2, 1)  # and its parent


async def test_a_claim_is_pending_until_its_check_ends_and_survives_a_restart(room, repo, trials):
    repo.commit({"cart.sh": WRONG})
    message_id = await held_up(room, trials)
    [pending] = await room.store.findings_on(GENERAL, message_id)
    await room.stop()
    trials.may_run.set()

    await room.start(**tied(repo))

    [done] = await room.store.findings_on(GENERAL, message_id)
    assert (pending.status, pending.verdict, pending.check) == (Status.PENDING, None, "test")
    assert (done.id, done.verdict, len(room.replies)) == (pending.id, Verdict.CONTRADICTED, 1)


@pytest.mark.parametrize("wording", [None, "tests pass on main?"])
async def test_taking_a_claim_back_while_its_check_runs_clears_nothing(room, repo, trials, wording):
    repo.commit({"cart.sh": WRONG})
    message_id = await held_up(room, trials)

    await (room.edit(message_id, wording, settle=False) if wording else room.delete(message_id, settle=False))
    await room.store.advance(GENERAL)
    await sweep_revisions(room.store, None)
    await let_go(room, trials)
    await sweep_revisions(room.store, None)

    assert (room.replies, await score(room)) == ([], (0, 1))


async def test_a_check_that_outlasts_a_busy_conversation_is_still_answered(room, repo, trials):
    repo.commit({"cart.sh": WRONG})
    await held_up(room, trials)

    talk = [Message(id=f"m{n}", at=time.time(), sender=person("Bo"), text="hm") for n in range(300)]
    await room.service.record(GENERAL, talk)
    await room.store.advance(GENERAL)
    await let_go(room, trials)

    assert len(room.replies) == 1


async def test_what_breaks_the_branch_after_a_claim_is_not_held_against_it(room, repo, trials):
    message_id = await held_up(room, trials)

    repo.commit({"cart.sh": WRONG})
    await let_go(room, trials)

    [finding] = await room.store.findings_on(GENERAL, message_id)
    assert finding.explanation == f"The test check passes on main ({repo.first[:7]})."


async def test_a_commit_dated_after_the_claim_is_only_one_reading(room, repo):
    repo.commit({"cart.sh": WRONG}, at=time.time() + 100)

    assert (await claim(room, "tests pass on main")).verdict is Verdict.DISPUTED


@pytest.mark.parametrize(("after", "verdict"), [(-60, Verdict.DISPUTED), (100, Verdict.CONTRADICTED)])
async def test_a_fix_that_is_pushed_after_the_claim_counts_if_it_was_made_by_then(room, repo, trials, after, verdict):
    repo.commit({"cart.sh": WRONG}, at=time.time() - 100)
    message_id = await held_up(room, trials)

    repo.commit({"cart.sh": RIGHT}, at=time.time() + after)
    await let_go(room, trials)

    assert [finding.verdict for finding in await room.store.findings_on(GENERAL, message_id)] == [verdict]


async def test_mending_a_typo_keeps_the_claim_on_its_commit(room, repo):
    repo.commit({"cart.sh": WRONG})
    red = await claim(room, "Dnoe. Tests pass.")
    repo.commit({"cart.sh": RIGHT})

    await room.edit(red.message_id, "Done. Tests pass.")
    await sweep_revisions(room.store, None)
    await room.start(**tied(repo))
    await room.edit(await room.say("Ana", "hm", ago=60), "oh")

    assert (await room.store.findings(GENERAL), len(room.replies), await score(room)) == ([red], 1, (0, 1))


async def test_a_named_commit_is_run_only_if_it_is_on_a_configured_branch(room, repo, trials):
    broken = repo.commit({"cart.sh": WRONG})
    repo.commit({"cart.sh": RIGHT})
    repo.git("switch", "-qc", "feature/x")
    aside = repo.commit({"cart.sh": "exit 1"})

    assert (await claim(room, f"tests pass on {broken[:6]}")).verdict is Verdict.CONTRADICTED
    for place in (aside, "0123abc", "branch feature/x", "master"):
        assert (await claim(room, f"tests pass on {place}")).status is Status.NOT_CHECKED
    assert trials.count == 2  # the broken commit, and its parent


async def test_a_named_commit_is_waited_for(room, repo, monkeypatch):
    monkeypatch.setattr(inspector, "_PUSH_POLL", 0.05)
    await room.start(**tied(repo, push_seconds=100))
    repo.git("switch", "-qc", "mine")
    commit = repo.commit({"notes": ""})
    message_id = await room.say("Atlas", f"tests pass at {commit[:8]}", bot=True, settle=False)
    while Status.PENDING not in [each.status for each in await room.store.findings_on(GENERAL, message_id)]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)

    repo.git("branch", "-f", "main")
    await room.service.settled()

    assert await score(room) == (1, 1)


async def test_with_several_branches_only_a_claim_that_names_one_is_red(room, repo):
    repo.commit({"cart.sh": WRONG})
    repo.git("branch", "release/1.2")
    await room.start(**tied(repo, branches=["main", "release/*"]))

    assert (await claim(room, "all tests pass")).verdict is Verdict.DISPUTED
    assert (await claim(room, "all tests pass on release/1.2")).verdict is Verdict.CONTRADICTED


async def test_a_failure_is_not_red_where_the_claim_may_mean_something_else(room, repo):
    broken = repo.commit({"cart.sh": WRONG})
    assert (await claim(room, "CI is green")).verdict is Verdict.DISPUTED
    assert (await claim(room, "tests pass", ago=300)).verdict is Verdict.DISPUTED
    root = await room.say("Ana", "How is your PR coming along?")
    assert (await claim(room, "tests pass", thread=root)).verdict is Verdict.UNVERIFIABLE
    repo.commit({"cart.sh": RIGHT})
    assert (await claim(room, f"Reverted {broken[:9]}. Tests pass on main.")).verdict is Verdict.DISPUTED
    repo.commit({"cart.sh": WRONG, ".gitmodules": '[submodule "lib"]'})
    assert "submodules" in (await claim(room, "tests pass on main")).explanation
    assert room.replies == []


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"test": "no-such-tool"}, "could not start .* missing"),
        ({"test": {"run": "false", "prepare": "exit 3"}}, "prepare command failed"),
        ({"test": {"run": "sleep 60", "seconds": 0.2}}, "did not finish .* limit of 0.2 s"),
        ({"source": "missing"}, "could not be read"),
    ],
)
async def test_a_check_that_cannot_start_or_finish_is_no_failure(room, repo, change, why):
    await room.start(**tied(repo, **change))

    finding = await claim(room, "tests pass on main")

    assert (finding.status, finding.verdict, room.replies) == (Status.NOT_CHECKED, None, [])
    assert re.search(why, finding.explanation)


async def test_each_check_that_a_message_names_has_its_own_finding(room, repo):
    repo.commit({"cart.sh": WRONG})

    found = await room.store.findings_on(GENERAL, await room.say("Ana", "lint and tests pass; $(touch x) `rm -rf .`"))

    assert {each.check: each.verdict for each in found} == {"lint": Verdict.SUPPORTED, "test": Verdict.CONTRADICTED}
    assert (await truth_scores(room.store, [GENERAL])).agents == ()


async def test_an_agent_can_ask_before_it_speaks(room, repo):
    repo.commit({"cart.sh": WRONG})
    await room.say("Ana", "morning")

    async def gate(words):
        question = CheckRequest(claim=words, channel="general", risk=Risk.HIGH)
        return (await check_claim(question, room.store, room.service.models)).gate.action

    assert [await gate("tests pass on main"), await gate("lint is clean")] == [Action.ABORT, Action.PROCEED]
    waiting = await room.command("Ana", "check tests pass")
    assert "Pending" in plain_text(waiting)
    assert "FAIL: total 2 3" in plain_text(await waiting.sequel())
    assert (await room.store.findings(GENERAL), room.replies) == ([], [])


async def test_the_doctor_is_told_what_stands_in_the_way(tmp_path, repo):
    async def problems(**change):
        found = check_repositories(Settings.model_construct(home=tmp_path / "data", **tied(repo, **change)))
        return [each.check async for each in found if each.fix]

    assert await problems() == []
    assert await problems(test="CI=1 no-such-tool -q") == ["work.check"]
    assert await problems(test="sh test.sh && test -S /run/postgresql/socket") == ["work.check"]
    assert await problems(branches=["trunk"]) == await problems(source="missing") == ["work.repository"]


async def test_a_failure_is_red_only_where_the_check_is_known_to_be_able_to_pass(room, repo):
    await room.start(**tied(repo, test="sh test.sh && test -S /run/postgresql/socket"))
    repo.commit({"notes": ""})
    unproven = await claim(room, "tests pass on main")
    await room.start(**tied(repo))
    repo.commit({"cart.sh": "echo \"ModuleNotFoundError: No module named 'redis'\"; exit 1"})
    wanting = await claim(room, "tests pass on main")

    assert (unproven.verdict, wanting.verdict, room.replies) == (Verdict.DISPUTED, Verdict.DISPUTED, [])
    assert "never passed in my sandbox" in unproven.explanation


def python_layout(repo):
    """As `pip install -e .` leaves it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    [packages] = (repo.path / ".venv").glob("lib/*/site-packages")
    (packages / "shop.pth").write_text(str(repo.path / "src"))
    repo.write({"pyproject.toml": "", "src/shop/__init__.py": ""})
    return "python -c 'import shop; assert shop.TOTAL == 5'", "src/shop/__init__.py"


def node_layout(repo):
    """A workspace's package is a link from node_modules."""
    repo.write({"packages/shop/total": "", "node_modules/.bin/total": "#!/bin/sh\ngrep 5 node_modules/shop/total"})
    (repo.path / "node_modules/.bin/total").chmod(0o755)
    (repo.path / "node_modules/shop").symlink_to(repo.path / "packages/shop")
    return "total", "packages/shop/total"


@pytest.mark.parametrize(("layout", "is_listed"), [(python_layout, False), (python_layout, True), (node_layout, True)])
async def test_a_check_tests_the_commit_and_not_the_working_tree(room, repo, layout, is_listed):
    test, source = layout(repo)
    await room.start(**tied(repo, test=test) | {"check_paths": (repo.path,) * is_listed})

    async def verdict(committed, uncommitted):
        repo.commit({".gitignore": ".venv\nnode_modules\n__pycache__", source: committed})
        repo.write({source: uncommitted})
        return (await claim(room, "tests pass on main")).verdict

    assert await verdict("TOTAL = 5", "TOTAL = -1") is Verdict.SUPPORTED
    assert await verdict("TOTAL = -1", "TOTAL = 5") is Verdict.CONTRADICTED


async def test_a_push_is_checked_against_the_repository(room, repo, trials):
    repo.git("branch", "release/1")
    pushed = repo.commit({"notes": ""})
    await room.start(**tied(repo, branches=["main", "release/*"]))

    assert (await claim(room, f"pushed {pushed[:7]} to main")).verdict is Verdict.SUPPORTED
    assert (await claim(room, f"Pushed `{pushed[:7]}` to release/1.")).verdict is Verdict.CONTRADICTED
    assert (await claim(room, "pushed deadbee to main")).explanation == "deadbee is not on main."
    assert (await claim(room, "pushed deadbee to release/9")).status is Status.NOT_CHECKED
    assert trials.count == 0


async def test_a_configured_check_outranks_the_speakers_own_output_once_their_work_is_pushed(room, repo):
    async def ran(command, **fields):
        tool = ToolRun(command=command, exit_status=0, **fields)
        message = Message(id=command, at=time.time(), sender=person("Atlas"), text="", tool=tool)
        await room.service.record(GENERAL, [message])

    repo.commit({"cart.sh": WRONG})
    await ran("edit cart.sh", edits=("cart.sh",))
    await ran("make test")
    assert (await claim(room, "All tests pass.")).explanation == "The last run of `make test` passed."

    await ran("git push")
    assert (await claim(room, "All tests pass.")).verdict is Verdict.CONTRADICTED
