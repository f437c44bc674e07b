"""A backup's file: a ZIP of the store as SQLite, and a manifest by which damage shows."""

import errno
import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, Field, ValidationError

from adapters.store.database.sqlite import FILE_NAME
from bot.features.trail.keys import PUBLIC_KEY
from core.errors import InputError

MANIFEST = "manifest.json"
_LARGEST_MANIFEST = 100_000


class Manifest(BaseModel):
    version: Literal[1] = Field(default=1, alias="schema")
    taken_at: str = Field(pattern=r"^[0-9TZ:-]{20}$")
    sha256: str
    keys: list[Annotated[str, Field(pattern=f"^{PUBLIC_KEY}$")]]  # those that its checkpoints were checked against
    erasure_list_bytes: int  # the list only grows, so a shorter one is not this store's
    lists_revocations: bool = False  # release 0.1.0 did not put revoked tokens on the list


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def pack(database: Path, manifest: Manifest, path: Path) -> None:
    path.touch(mode=0o600)
    # Higher levels take several times as long, and save little on hashes.
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(by_alias=True, indent=1))
        archive.write(database, FILE_NAME)


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as archive, archive.open(MANIFEST) as file:
        fields = json.loads(file.read(_LARGEST_MANIFEST))
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("schema",):
            raise InputError(f"{path} was made by a newer OnRecord: upgrade OnRecord to restore it") from None
        raise damaged(path) from None


def unpack(path: Path, manifest: Manifest, database: Path) -> None:
    with _opened(path) as archive:
        size, free = archive.getinfo(FILE_NAME).file_size, shutil.disk_usage(database.parent).free
        if size > free:
            raise InputError(f"{path} unpacks to {size / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB free")
        database.touch(mode=0o600)
        with archive.open(FILE_NAME) as packed, database.open("wb") as file:
            shutil.copyfileobj(packed, file)
    if digest_of(database) != manifest.sha256:
        raise damaged(path)


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or is not from `onrecord backup`: nothing was restored")


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise damaged(path) from None
    except OSError as error:
        # A damaged index leads to places that the file does not have, or to another way of unpacking.
        if error.errno in (None, errno.EINVAL):
            raise damaged(path) from None
        raise InputError(f"cannot unpack {path}: {error.strerror}") from None


def put_in_place(draft: Path, path: Path) -> None:
    """A crash leaves either all of the file or none."""
    _flush(draft)
    draft.replace(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
