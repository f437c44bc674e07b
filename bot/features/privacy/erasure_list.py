"""The list of what was erased, revoked or switched off, kept apart to bring a restored backup up to date.

One JSON object a line, with ids and times but no text. Lines are only ever added, and their order means nothing.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self, TypeAlias

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from adapters.store.erasing.revisions import Revision
from adapters.store.state.modes import Mode
from adapters.store.state.preferences import Member
from bot.config.settings import Settings
from core.errors import InputError
from core.events import Channel

FILE_NAME = "erasures.jsonl"


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """What a person chose about being recorded."""

    type: Literal["forgotten", "opted_out", "opted_in"]
    at: FiniteFloat
    platform: str
    workspace: str
    person_id: str

    @property
    def member(self) -> Member:
        return Member(self.platform, self.workspace, self.person_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Removal:
    """A message lost all its words, or the wordings that it had before `at`."""

    type: Literal["deleted", "edited"]
    at: FiniteFloat
    platform: str
    workspace: str
    channel_id: str
    message_id: str

    @classmethod
    def of(cls, channel: Channel, revision: Revision) -> Self:
        return cls(
            type="deleted" if revision.deleted else "edited",
            at=revision.at,
            platform=channel.platform,
            workspace=channel.workspace,
            channel_id=channel.id,
            message_id=revision.message_id,
        )

    @property
    def channel(self) -> Channel:
        return Channel(platform=self.platform, workspace=self.workspace, id=self.channel_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Revocation:
    type: Literal["revoked"] = "revoked"
    at: FiniteFloat
    token_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ModeChange:
    type: Literal["modes"] = "modes"
    at: FiniteFloat
    people: Mode | None
    bots: Mode | None
    channel_key: str


Entry: TypeAlias = Choice | Removal | Revocation | ModeChange


@dataclass(frozen=True, slots=True)
class ErasureList:
    path: Path

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.erasure_list or settings.home / FILE_NAME)

    def create(self) -> None:
        """Make an empty one, if there is none."""
        self.add([])

    def add(self, entries: Iterable[Entry]) -> None:
        """Return once they are on the disk."""
        lines = "".join(json.dumps(asdict(entry), separators=(",", ":")) + "\n" for entry in entries).encode()
        with self._explained("write"):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self.path, "ab+", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                # A crash or a full disk may have cut the last line short.
                if lines and file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n":
                    lines = b"\n" + lines
                file.write(lines)
                file.flush()
                os.fsync(file.fileno())

    def read(self) -> list[Entry]:
        """A line that a crash cut short is skipped: an erasure starts only once its whole line is written."""
        form: TypeAdapter[Entry] = TypeAdapter(Entry)
        entries = []
        with self._explained("read"), self.path.open("rb") as file:
            for number, line in enumerate(map(bytes.strip, file), 1):
                try:
                    entries.append(form.validate_python(json.loads(line)))
                except (ValueError, RecursionError) as error:
                    if isinstance(error, ValidationError) or not _is_cut_short(line):
                        raise InputError(f"the erasure list {self.path} is damaged at line {number}") from None
        return entries

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot {action} the erasure list {self.path}: {error.strerror}") from None


def _is_cut_short(line: bytes) -> bool:
    opening = b'{"type":"'
    return opening.startswith(line[: len(opening)]) and not line.endswith(b'"}')
