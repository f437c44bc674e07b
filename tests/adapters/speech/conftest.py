import pytest

from adapters.speech.engine import Engine
from adapters.speech.options import EngineOptions


@pytest.fixture(scope="session")
def engine(whisper):
    return Engine(EngineOptions(model=str(whisper)))
