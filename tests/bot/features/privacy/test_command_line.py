import json
import re
import shlex
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from core.errors import InputError
from tests.fakes.disk import files_with
from tests.manual import manual

PAGE = manual("privacy.md", "Forgetting a person")
LINES = [
    ("Fay Ito", "@Bo can you feed the quokka?"),
    ("Bo", "@Fay Ito an echidna stays"),
    ("Cy", "@Bo wasn't mentioned"),
    ("Fay Ito", "@Bo never replied \x1b[2J"),
]


def write(name, lines, days_ago=None):
    records = [{"sender": sender, "content": text} for sender, text in lines]
    for record, days in zip(records, days_ago or (), strict=False):
        record["timestamp"] = (datetime.now(UTC) - timedelta(days=days)).isoformat()
    Path(name).write_text(json.dumps(records))
    return name


@pytest.fixture
def imported(onrecord):
    onrecord("import", write("chat.json", LINES))


def test_it_asks_first_and_a_second_import_brings_nothing_back(onrecord, imported, tmp_path):
    with pytest.raises(InputError, match="nothing was erased: answer yes, or add --yes"):
        onrecord("forget", "Fay Ito")
    assert files_with("quokka", tmp_path / "data")

    done = onrecord("forget", "fay ito", "--format", "json", answer="y\n")
    again = onrecord("import", "chat.json", "--format", "json")

    outcome = {"schema": 1, "name": "Fay Ito", "ids": ["file:local:fay ito"], "messages": 2, "channels": 1}
    assert json.loads(done.stdout.splitlines()[-1]) == outcome
    assert (json.loads(again.stdout)["new_messages"], files_with("quokka", tmp_path / "data")) == (0, [])
    assert json.loads(onrecord("report", "--format", "json").stdout)["summary"]["contradicted"] == 0


def test_someone_who_opts_back_in_is_recorded_from_then_on(onrecord, imported, tmp_path):
    onrecord("forget", "Fay Ito", "--yes")
    onrecord("import", write("early.json", [("Fay Ito", "numbat")], [-1]))

    onrecord("forget", "Fay Ito", "--opt-in")
    onrecord("import", write("later.json", [("Fay Ito", "quokka"), ("Fay Ito", "wombat")], [1, -1]))

    assert [bool(files_with(word, tmp_path / "data")) for word in ("numbat", "quokka", "wombat")] == [
        False,
        False,
        True,
    ]


def test_a_name_that_fits_two_people_or_nobody_erases_nothing(onrecord, imported, tmp_path):
    author = {"id": "42", "name": "bo", "nickname": "Bo"}
    said = {"id": "7", "type": "Default", "timestamp": "2026-03-02T09:14:00Z", "content": "wombat", "author": author}
    Path("discord.json").write_text(json.dumps({"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": [said]}))
    onrecord("import", "discord.json")

    with pytest.raises(InputError, match=r"'Bo' could be Bo \(discord:1:42\) or Bo \(file:local:bo\)"):
        onrecord("forget", "Bo", "--yes")
    with pytest.raises(InputError, match=r"nobody on record .* did you mean 'fay ito'"):
        onrecord("forget", "Fai Ito", "--yes")
    assert files_with("wombat", tmp_path / "data")

    onrecord("forget", "discord:1:42", "--yes")
    assert (files_with("wombat", tmp_path / "data"), bool(files_with("echidna", tmp_path / "data"))) == ([], True)


def test_an_export_has_all_that_is_theirs_and_nobody_elses_words(onrecord, database_url):
    place = {"ONRECORD_DATABASE_URL": database_url}
    onrecord("import", write("chat.json", LINES), **place)

    printed = onrecord("export", "Fay Ito", **place).stdout

    [account] = json.loads(printed)["accounts"]
    [channel] = account["channels"]
    assert [event["text"][:17] for event in channel["events"]] == ["@Bo can you feed ", "@Bo never replied"]
    assert [finding["claim"][:17] for finding in channel["findings"]] == ["@Bo never replied"]
    assert [quote["quote"] for quote in channel["quoted_in"]] == [LINES[0][1]]
    assert ("echidna" in printed, "\x1b" in printed) == (False, False)


def test_an_export_file_is_private_and_overwrites_nothing(onrecord, imported):
    onrecord("export", "cy", "-o", "cy.json")

    assert (Path("cy.json").stat().st_mode & 0o777, json.loads(Path("cy.json").read_text())["name"]) == (0o600, "Cy")
    with pytest.raises(InputError, match="File exists"):
        onrecord("export", "cy", "-o", "data/onrecord.db")


def test_an_import_leaves_out_what_is_past_the_retention_period(onrecord, tmp_path):
    printed = onrecord("import", write("chat.json", LINES, [40, 3, 2, 1]), ONRECORD_RETENTION_DAYS="30").stdout
    again = onrecord("import", "chat.json").stdout

    assert ("Imported 3 new messages" in printed, "Left out 1 message" in printed) == (True, True)
    assert "Imported 0 new messages (3 already on record) in 1 channel" in again
    assert files_with("quokka", tmp_path / "data") == []


def test_a_report_erases_nothing_and_expire_asks_first(onrecord, tmp_path):
    onrecord("import", write("chat.json", LINES, [40, 40, 40, 1]))
    retention = {"ONRECORD_RETENTION_DAYS": "30"}

    assert "`onrecord expire` erases it" in onrecord("report", **retention).stderr
    assert onrecord("expire", answer="n\n", **retention).exit_code == 1
    assert "quokka" in onrecord("report").stdout

    assert "in 1 channel" in onrecord("expire", answer="y\n", **retention).stdout
    assert files_with("quokka", tmp_path / "data") == []


def test_an_import_with_the_clock_a_year_ahead_erases_nothing_until_that_is_confirmed(onrecord, monkeypatch):
    onrecord("import", write("chat.json", LINES, [4, 3, 2, 1]))
    next_year, retention = time.time() + 365 * 86_400, {"ONRECORD_RETENTION_DAYS": "30"}
    monkeypatch.setattr(time, "time", lambda: next_year)

    assert "4 already on record" in onrecord("import", "chat.json", **retention).stdout
    assert files_with("quokka", Path("data"))

    onrecord("expire", "--yes", **retention)
    assert files_with("quokka", Path("data")) == []


@pytest.mark.parametrize("is_there", [False, True])
def test_a_report_is_for_its_owner_only(onrecord, imported, is_there):
    if is_there:
        Path("report.html").touch()
        Path("report.html").chmod(0o644)

    onrecord("report", "-o", "report.html")

    assert Path("report.html").stat().st_mode & 0o777 == 0o600


def test_the_pages_examples_run(onrecord, imported):
    examples = re.findall(r"^onrecord (.*?)(?: +#.*)?$", PAGE, re.MULTILINE)

    assert [onrecord(*shlex.split(example), answer="y\n").exit_code for example in examples] == [0] * 5
