import pytest

from tests.adapters.slack.recorder import Recorder
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def slack():
    async with FakeSlack() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
async def idle_bot(slack):
    """A bot that has yet to be started."""
    recorder = Recorder(slack)
    yield recorder
    await recorder.stop()


@pytest.fixture
async def bot(idle_bot):
    await idle_bot.start()
    return idle_bot
