import subprocess

import pytest

from adapters.checks.rollback import roll_back
from adapters.checks.working_tree import WorkingTree
from core.errors import InputError
from tests.fakes.repository import Repo

CHANGES = {
    "of every usual sort": """
        echo staged > cart.sh; git add cart.sh; echo unstaged >> cart.sh; chmod +x test.sh; git mv lib/a lib/b
        echo new > added; git add added; mkdir -p 'new folder'; printf '\\0\\377' > 'new folder/é *.bin'
        ln -s /nowhere link; echo dash > ./--all; echo forced > forced.log; git add -f forced.log""",
    "untracked only": "echo new > notes",
    "staged and then undone in the file": "echo x >> cart.sh; git add cart.sh; git show HEAD:cart.sh > cart.sh",
    "deleted": "rm cart.sh; git rm -q test.sh",
    "to be added": "echo new > later; git add -N later",
    "marked as unchanged": "git update-index --assume-unchanged cart.sh; echo hidden >> cart.sh",
    "no longer tracked, and ignored": "git rm -q --cached cart.sh; echo cart.sh >> .gitignore; echo mine > cart.sh",
    "a file that became a folder": "rm cart.sh; mkdir cart.sh; echo inside > cart.sh/a",
    "a folder that became a link": "rm -r lib; ln -s .git lib",
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({".gitignore": "*.log\n", "lib/a": "a"})
    repo.write({"build.log": "ignored", "lib/run.log": "ignored too"})
    return repo


def shell(repo, script):
    subprocess.run(["sh", "-ec", script], cwd=repo.path, check=True, capture_output=True)


async def rolled_back(repo):
    return await roll_back(await WorkingTree.around(repo.path))


@pytest.mark.parametrize("change", CHANGES)
async def test_the_printed_command_restores_all_that_was_rolled_back(repo, change):
    clean = repo.state()
    shell(repo, CHANGES[change])
    changed = repo.state()

    restore = await rolled_back(repo)

    assert repo.git("status", "--porcelain") == ""
    assert repo.state() == (
        {name: file for name, file in clean[0].items() if ".log" not in name or name in changed[0]},
        clean[1],
    )
    shell(repo, restore)
    assert repo.state() == changed


async def test_a_clean_tree_is_left_alone(repo):
    assert (await rolled_back(repo), repo.git("stash", "list")) == (None, "")


async def test_earlier_stashes_and_repositories_within_are_kept(repo):
    repo.write({"cart.sh": "first"})
    repo.git("stash")
    inner = Repo(repo.path / "inner")
    repo.write({"cart.sh": "second"})

    await rolled_back(repo)

    assert (len(repo.git("stash", "list").splitlines()), inner.git("status", "--porcelain")) == (2, "")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("rm cart.sh; mkdir cart.sh; echo precious > cart.sh/a.log", r"would overwrite 'cart\.sh/a\.log'"),
        ("git rev-parse HEAD > .git/MERGE_HEAD; echo x > cart.sh", "a merge"),
        ("git update-index --skip-worktree cart.sh; echo x > cart.sh", "skip-worktree"),
        ("echo '*.sh filter=lfs' > .gitattributes", "git filter"),
    ],
)
async def test_it_refuses_where_something_would_be_lost(repo, change, cause):
    shell(repo, change)
    changed = repo.state()

    with pytest.raises(InputError, match=cause):
        await rolled_back(repo)

    assert repo.state() == changed


async def test_no_hook_or_filter_of_the_repository_runs(repo, tmp_path):
    repo.commit({".gitattributes": "*.sh filter=spy"})
    spy = f"touch {tmp_path}/ran"
    shell(
        repo,
        f"""echo > .gitattributes; git add .gitattributes; echo x > cart.sh; mkdir -p .git/hooks
        for hook in post-index-change reference-transaction; do echo '{spy}' > .git/hooks/$hook; done
        chmod +x .git/hooks/*; git config filter.spy.required true
        for name in core.fsmonitor filter.spy.clean filter.spy.smudge; do git config $name '{spy}'; done""",
    )

    assert await rolled_back(repo)
    assert not (tmp_path / "ran").exists()
