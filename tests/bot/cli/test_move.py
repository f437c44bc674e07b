import json

import pytest

from adapters.store.sqlite import sole_service
from bot.cli.move import move
from core.demo import DEMO_CONVERSATION
from core.errors import InputError
from tests.fakes.process import run_command


def test_the_report_is_the_same_after_a_move_and_the_source_is_kept(tmp_path, empty_postgres_url):
    (tmp_path / "chat.txt").write_text("".join(f"{sender}: {text}\n" for sender, text in DEMO_CONVERSATION))
    run_command(tmp_path, "import", "chat.txt")

    moved = run_command(tmp_path, "move", ONRECORD_DATABASE_URL=empty_postgres_url)

    assert (moved.returncode, moved.stderr) == (0, "")
    assert moved.stdout.startswith("Moved 1 channel, with 10 entries and 2 findings, to the PostgreSQL database ")
    kept = run_command(tmp_path, "report", "--format", "json")
    (tmp_path / "data" / "onrecord.db").unlink()
    after = run_command(tmp_path, "report", "--format", "json", ONRECORD_DATABASE_URL=empty_postgres_url)
    assert after.stdout == kept.stdout
    assert json.loads(after.stdout)["summary"]["contradicted"] == 2


def test_it_needs_a_target_a_source_and_a_stopped_bot(tmp_path, monkeypatch, postgres_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONRECORD_DATABASE_URL", raising=False)
    with pytest.raises(InputError, match="set ONRECORD_DATABASE_URL"):
        move(home=tmp_path)

    monkeypatch.setenv("ONRECORD_DATABASE_URL", postgres_url)
    with pytest.raises(InputError, match="no store to move"):
        move(home=tmp_path)

    with sole_service(tmp_path), pytest.raises(InputError, match="stop it before the move"):
        move(home=tmp_path)
