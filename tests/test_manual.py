"""The manual as a whole. Examples that need a server, a model or a repository run beside their feature's tests."""

import json
import re
import shlex
import subprocess
import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

from bot.config.settings import load_settings
from bot.surfaces.chat.catalogue import LISTED
from bot.surfaces.cli.main import COMMANDS, app_for
from core.demo import DEMO_CONVERSATION
from tests.fakes.process import COMMAND, isolated_environment

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text()
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def blocks(page, language):
    return [
        body for marked, body in re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.M | re.S) if marked == language
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page_and_the_manual_every_command():
    readme = PAGES[ROOT / "README.md"]
    manual = "".join(PAGES[page] for page in PAGES if page.name != "CHANGELOG.md")

    assert [page.name for page in PAGES if page.parent.name == "docs" and f"docs/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if f"onrecord {name}" not in manual] == []
    assert [entry.name for entry in LISTED if f"| `/audit {entry.name}" not in manual] == []


def test_the_pages_that_the_code_points_to_exist():
    folders = [ROOT / name for name in ("adapters", "bot", "core", "onrecord")]
    files = [ROOT / ".env.example", *(ROOT / "deploy").iterdir(), *(f for each in folders for f in each.rglob("*.py"))]
    named = {page for file in files for page in re.findall(r"docs/\w+\.md", file.read_text())}

    assert named
    assert {ROOT / page for page in named} <= set(PAGES)


@each_page
def test_commands_and_flags_exist(page):
    for name, rest in re.findall(r"(?:^|[`| ])onrecord ([a-z]+)([^`\n|&#>]*)", PAGES[page], re.M):
        if name not in COMMANDS:
            assert "--" not in rest, name  # prose, or the name of a user or a database
            continue
        command = get_command(app_for(name)).commands[name]
        parts = [command, *getattr(command, "commands", {}).values()]
        flags = {flag for part in parts for option in part.params for flag in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest)) <= {*flags, "--help"}, f"onrecord {name}{rest}"


@each_page
def test_settings_files_load(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "toml"):
        (tmp_path / "onrecord.toml").write_text(block)

        assert load_settings().model_fields_set, block
        assert capsys.readouterr().err == ""


def test_the_examples_on_files_run(tmp_path):
    said = [
        {"channel": "eng", "sender": sender, "content": text, "timestamp": f"2026-03-02T09:0{number}:00Z"}
        for number, (sender, text) in enumerate(DEMO_CONVERSATION)
    ]
    (tmp_path / "logs").mkdir()
    for file in ("chat.json", "logs/chat.json"):
        (tmp_path / file).write_text(json.dumps(said))
    (tmp_path / "agents.jsonl").write_text("\n".join(map(json.dumps, said[:-1])))
    (tmp_path / "standup.vtt").write_text((ROOT / "tests/adapters/files/samples/teams.vtt").read_text())
    for file in ("export.zip", "slack-export.zip"):
        with zipfile.ZipFile(tmp_path / file, "w") as archive:
            archive.writestr("chat.json", json.dumps(said))
    lines = "".join(blocks(ROOT / "docs/files.md", "sh")).splitlines()
    lines = [line for line in lines if re.search("onrecord (audit|import|report)", line)]

    script = "\n".join(["set -e", f'onrecord() {{ {shlex.quote(COMMAND)} "$@"; }}', *lines])
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=isolated_environment(tmp_path), capture_output=True)

    assert done.returncode == 0, done.stderr
    outputs = re.findall(r"--output (\S+)", script)
    assert outputs
    assert all((tmp_path / output).stat().st_size for output in outputs)


def test_the_design_page_names_files_that_exist():
    paths = re.findall(r"`([\w.]+/[\w./]*)`", PAGES[ROOT / "docs/design.md"])

    assert len(paths) > 30
    assert [path for path in paths if not (ROOT / path).exists()] == []
