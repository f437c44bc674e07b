"""Tell recordings from transcripts, and find a recording's tracks: a file, or a folder or ZIP with one a speaker."""

import re
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import InputError

MOST_TRACKS = 200
LARGEST_ZIP = 16 * 1024**3  # bytes, unpacked

_SOUND = re.compile(
    r"\.(aac|ac3|aiff?|amr|au|avi|caf|flac|flv|m4[abv]|mk[av]|mov|mp[234]|mpe?g|og[agv]|opus|wav|webm|wm[av]|3gp)", re.I
)
_TRANSCRIPT = re.compile(r"\.(json|jsonl|ndjson|csv|tsv|vtt|srt|txt|log|docx)", re.I)
_NOTES = re.compile(r"(?<![a-z])(?:info|readme|notes?|agenda|minutes)(?![a-z])", re.I)
# Craig numbers its tracks and ends a user name with "_0"; Zoom wraps a name in "audio" and digits.
_NAMED = re.compile(r"\d+-(.+?)(?:_0|_\d{4})?|audio(\D+)\d{6,}")


@dataclass(frozen=True, slots=True)
class Track:
    name: str  # for errors
    speaker: str | None  # None where it may be a mix of voices
    open: Callable[[], IO[bytes]]


def is_recording(path: Path, holds_conversation: Callable[[Path], bool]) -> bool:
    """A folder or ZIP may have notes beside its tracks, but not a conversation: chats come with voice messages."""
    try:
        if path.is_dir():
            names = [PurePosixPath(file.relative_to(path).as_posix()) for file in path.rglob("*")]
            return _is_meeting(names, partial(holds_conversation, path))
        if not path.is_file() or _TRANSCRIPT.fullmatch(path.suffix):
            return False
        if _is_zip(path):
            with zipfile.ZipFile(path) as archive:
                names = list(map(PurePosixPath, archive.namelist()))
            return _is_meeting(names, partial(holds_conversation, path))
        return bool(_SOUND.fullmatch(path.suffix)) or _sounds_like_one(path)
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return False  # the reader of transcripts says what is wrong


def tracks_in(path: Path, stack: ExitStack) -> list[Track]:
    """What has to stay open goes on the stack."""
    files: list[tuple[PurePosixPath, Callable[[], IO[bytes]]]]
    if path.is_dir():
        inside = filter(Path.is_file, path.rglob("*"))
        files = [(PurePosixPath(file.relative_to(path).as_posix()), partial(_open, file)) for file in inside]
    elif path.exists() and not path.is_file():
        raise InputError(f"{path}: a recording must be a file, not a pipe or a device")
    elif _is_zip(path):
        archive = stack.enter_context(_archive(path))
        files = [(PurePosixPath(member.filename), partial(archive.open, member)) for member in archive.infolist()]
    else:
        return [Track(str(path), None, partial(_open, path))]
    files = sorted((file for file in files if _is_track(file[0])), key=lambda file: file[0])
    if not files:
        raise InputError(f"{path}: it holds no audio or video files")
    if len(files) > MOST_TRACKS:
        raise InputError(f"{path}: over the limit of {MOST_TRACKS} tracks; a folder stands for one meeting")
    return [Track(f"{path}/{name}", _speaker(name, alone=len(files) == 1), opener) for name, opener in files]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _speaker(name: PurePosixPath, *, alone: bool) -> str | None:
    if named := _NAMED.fullmatch(name.stem):
        return named[1] or named[2]
    is_zooms_mix = re.fullmatch(r"(audio|video)\d{6,}", name.stem)
    return None if alone or is_zooms_mix else name.stem


def _is_track(name: PurePosixPath) -> bool:
    return bool(_SOUND.fullmatch(name.suffix)) and not any(part.startswith((".", "__MACOSX")) for part in name.parts)


def _is_meeting(names: list[PurePosixPath], holds_conversation: Callable[[], bool]) -> bool:
    texts = (name for name in names if _TRANSCRIPT.fullmatch(name.suffix) and not _NOTES.search(name.stem))
    return any(map(_is_track, names)) and not (any(texts) and holds_conversation())


def _is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _sounds_like_one(path: Path) -> bool:
    with path.open("rb") as stream:
        head = stream.read(4096)
        # Text has no zero bytes, or in UTF-16 starts with a mark.
        if b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
            return False
        from adapters.speech.recordings import open_recording

        stream.seek(0)
        with open_recording(stream, str(path), longest=float("inf")):
            return True


def _archive(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{path}: this ZIP is damaged or cut short; download it again") from None
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        problem = "this ZIP has a password"
    elif any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        problem = "this ZIP is packed in an unusual way"
    elif sum(member.file_size for member in members) > LARGEST_ZIP:
        problem = f"this ZIP holds more than the limit of {LARGEST_ZIP // 1024**3} GB"
    else:
        return archive
    archive.close()
    raise InputError(f"{path}: {problem}; unzip it and give the folder")
