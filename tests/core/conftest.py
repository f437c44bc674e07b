import pytest

from tests.core.chat import Chat


@pytest.fixture
def chat():
    return Chat()


@pytest.fixture
def closed_chat():
    """A room where nothing happens elsewhere."""
    return Chat(closed_world=True)
