import json
import zipfile

import pytest

from adapters.files.options import ReadOptions
from adapters.files.reading import read_paths
from core.events import Message


class Read:
    """What a file was read as."""

    def __init__(self, reading):
        self.conversations = reading.conversations
        self.channels = [conversation.channel for conversation in reading.conversations]
        self.events = [event for conversation in reading.conversations for event in conversation.events]
        self.messages = self.of(Message)
        self.said = [(message.sender.name, message.text) for message in self.messages]
        self.skipped = {item.reason: item.count for item in reading.skipped}

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


class Files:
    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def _bytes(content):
        if isinstance(content, bytes):
            return content
        return (content if isinstance(content, str) else json.dumps(content)).encode()

    def write(self, content, name="chat"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self._bytes(content))
        return path

    def zip(self, members, name="export.zip"):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, self._bytes(content))
        return self.folder / name

    def read(self, content, name="chat", **options):
        return self.open(self.write(content, name), **options)

    def open(self, *paths, **options):
        return Read(read_paths(paths, ReadOptions(**options)))


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(scope="module")
def module_files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("files"))
