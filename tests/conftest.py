import gc
import os
from pathlib import Path

import pytest

from tests.fakes import postgres
from tests.fakes.process import NO_SPINNING

SHARED = Path(__file__).resolve().parents[2] / "shared"

os.environ.update(NO_SPINNING)
gc.set_threshold(50_000)


def pytest_collection_finish():
    """What is imported by now stays, so the collector need not go through it again."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def whisper():
    """The folder of the default speech model, which is downloaded and converted on the first run."""
    pytest.importorskip("faster_whisper", reason="speech is not installed on this Python or machine")
    from adapters.speech.models import model_folder
    from adapters.speech.options import DEFAULT_MODEL
    from core.errors import InputError

    try:
        return model_folder(DEFAULT_MODEL)
    except InputError as error:
        if "Hugging Face did not give it" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def speech():
    """A function from text, and the number of a voice, to samples."""
    from tests.fakes import voices

    if reason := voices.why_unavailable():
        pytest.skip(reason)
    return voices.speech


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.SERVER:
        pytest.skip(postgres.WHY_SKIPPED)
    return postgres.SERVER


@pytest.fixture(scope="session")
def postgres_template(postgres_server, tmp_path_factory):
    with postgres.new_database() as url:
        postgres.migrate(url, tmp_path_factory.mktemp("template"))
        yield url


@pytest.fixture
def postgres_url(postgres_template):
    """A PostgreSQL database of this test's own, with the schema and no rows."""
    with postgres.new_database(like=postgres_template) as url:
        yield url


@pytest.fixture
def empty_postgres_url(postgres_server):
    """One without any tables."""
    with postgres.new_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs a test on both databases: None for SQLite, then `postgres_url`."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None
