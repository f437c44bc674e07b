import pytest

from adapters.speech.options import EngineOptions


@pytest.fixture(scope="session")
def engine(whisper):
    from adapters.speech.engine import Engine

    return Engine(EngineOptions(model=str(whisper)))
