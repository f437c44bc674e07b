import asyncio
import json
import re
import secrets
from urllib.parse import urlsplit

import pytest

from adapters.store.database.sqlite import sole_service
from adapters.store.store import open_store
from bot.surfaces.cli.backup import move
from core.demo import DEMO_CONVERSATION
from core.errors import InputError
from tests.fakes.postgres import run_sql
from tests.fakes.process import run_command
from tests.manual import manual

PAGE = manual("running.md", "PostgreSQL")


@pytest.fixture
def documented_url(postgres_server):
    """A database made as the page says, whose user is no superuser."""
    name, server = f"onrecord_test_{secrets.token_hex(6)}", urlsplit(postgres_server)
    for statement in re.findall(r"^CREATE .*", PAGE, re.MULTILINE):
        run_sql(postgres_server, statement.replace("onrecord", name))
    yield f"postgresql://{name}:secret@{server.hostname}:{server.port}/{name}"
    run_sql(postgres_server, f"DROP DATABASE {name} WITH (FORCE)")
    run_sql(postgres_server, f"DROP USER {name}")


async def scrub(home, url):
    async with open_store(home, url=url) as store:
        await store.database.scrub()


def test_the_report_is_the_same_after_a_move_and_the_source_is_kept(tmp_path, documented_url):
    (tmp_path / "chat.txt").write_text("".join(f"{sender}: {text}\n" for sender, text in DEMO_CONVERSATION))
    run_command(tmp_path, "import", "chat.txt")

    moved = run_command(tmp_path, "move", ONRECORD_DATABASE_URL=documented_url)

    assert (moved.returncode, moved.stderr) == (0, "")
    said = re.sub(r"onrecord_test_\S+ at \S+:\d+", "onrecord at localhost:5432", moved.stdout)
    assert "$ onrecord move\n" + said.replace(f"{tmp_path}/", "") in PAGE
    asyncio.run(scrub(tmp_path, documented_url))
    kept = run_command(tmp_path, "report", "--format", "json")
    (tmp_path / "data" / "onrecord.db").unlink()
    after = run_command(tmp_path, "report", "--format", "json", ONRECORD_DATABASE_URL=documented_url)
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
