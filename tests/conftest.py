from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def whisper():
    """The folder of the default speech model, which is downloaded and converted on the first run."""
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
