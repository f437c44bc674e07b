import pytest

from tests.fakes.room import Room


@pytest.fixture
async def room(tmp_path):
    room = Room(tmp_path)
    await room.start()
    yield room
    await room.stop()
