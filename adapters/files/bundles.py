"""Find the files that a path stands for: itself, or those in a folder or a ZIP."""

import re
import stat
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from adapters.files import limits
from adapters.files.source import Source
from core.errors import InputError

STANDARD_INPUT = "-"
_CLUTTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini"})
_OFFICE_MARKERS = frozenset({"[Content_Types].xml", "mimetype"})
# Teams once wrote a cue as three lines: its times, the speaker and the words.
_OLD_CUE = re.compile(r"^(\d[\d:.]{1,15} --> \d[\d:.]{1,15})\n(.{1,100})\n(?=.)(?!\d[\d:.]{1,15} -->)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Bundle:
    name: str
    sources: list[Source]
    named: bool  # the user named this very file, so it must be readable; a folder may hold other things too


def open_bundles(path: Path, stack: ExitStack, on_read: Callable[[int], None]) -> list[Bundle]:
    """The path's own bundle, then one for each ZIP in it if it is a folder. What has to stay open goes on the stack."""
    name = "standard input" if str(path) == STANDARD_INPUT else str(path)
    try:
        if str(path) == STANDARD_INPUT:
            path = _spool(sys.stdin.buffer, "stdin", name, stack)
        elif path.is_dir():
            sources = list(_folder(path, on_read))
            zips = [source for source in sources if source.path.suffix.lower() == ".zip"]
            loose = Bundle(name, [source for source in sources if source not in zips], named=False)
            return [loose, *(Bundle(source.name, _archive(source, stack), named=False) for source in zips)]
        elif not stat.S_ISREG(path.stat().st_mode):
            path = _spool(stack.enter_context(path.open("rb")), "stdin", name, stack)
        source = _file(path, name, PurePosixPath(path.name), on_read)
        if _is_zip(source):
            if _is_word(source):
                return [Bundle(name, [_document(source)], named=True)]
            return [Bundle(name, _archive(source, stack), named=False)]
    except OSError as error:
        raise InputError(f"{error.filename or name}: {error.strerror or error}") from None
    return [Bundle(name, [source], named=True)]


def _is_zip(source: Source) -> bool:
    with source.binary() as stream:
        return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _readable(source: Source) -> Source:
    return _document(source) if source.path.suffix.lower() == ".docx" and _is_word(source) else source


def _is_clutter(path: PurePosixPath) -> bool:
    return any(part in _CLUTTER or (part.startswith(".") and part != "..") for part in path.parts)


def _check_size(size: int, name: str) -> None:
    if size > limits.LARGEST_INPUT:
        raise InputError(f"{name}: over the limit of {limits.LARGEST_INPUT // limits.GIGABYTE} GB; export less at once")


def _check_count(count: int, name: str) -> None:
    if count > limits.MOST_FILES:
        raise InputError(f"{name}: over the limit of {limits.MOST_FILES:,} files; export less at once")


def _file(path: Path, name: str, inner: PurePosixPath, on_read: Callable[[int], None]) -> Source:
    size = path.stat().st_size
    _check_size(size, name)
    return Source(name=name, path=inner, size=size, opener=lambda: path.open("rb"), on_read=on_read)


def _folder(folder: Path, on_read: Callable[[int], None]) -> Iterator[Source]:
    files = []
    for count, path in enumerate(folder.rglob("*"), 1):
        _check_count(count, str(folder))
        inner = PurePosixPath(path.relative_to(folder).as_posix())
        if not _is_clutter(inner) and path.is_file():
            files.append((inner, path))
    for inner, path in sorted(files):
        yield _readable(_file(path, str(path), folder.resolve().name / inner, on_read))


def _spool(stream: IO[bytes], stem: str, name: str, stack: ExitStack) -> Path:
    """A pipe can be read only once, and recognising a format or opening a ZIP takes more."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="onrecord-"))) / stem
    with path.open("wb") as copy:
        while chunk := stream.read(limits.MEGABYTE):
            copy.write(chunk)
            _check_size(copy.tell(), name)
    return path


def _archive(source: Source, stack: ExitStack) -> list[Source]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(source.opener())))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise InputError(f"{source.name}: this ZIP is damaged or cut short; download it again") from None
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    _check_archive(source, members)
    if any(member.filename in _OFFICE_MARKERS for member in members):
        raise InputError(f"{source.name}: this is an office document; save it as CSV or plain text")
    paths = ((PurePosixPath(_member_name(member).replace("\\", "/").lstrip("/")), member) for member in members)
    return [
        _readable(
            Source(
                name=f"{source.name}/{path}",
                path=source.path.stem / path,
                size=member.file_size,
                opener=partial(archive.open, member),
                on_read=source.on_read,
            )
        )
        for path, member in sorted(paths, key=lambda entry: entry[0])
        if not _is_clutter(path)
    ]


def _check_archive(source: Source, members: list[zipfile.ZipInfo]) -> None:
    # zipfile never gives more than a member's stated size, so the stated sizes can be trusted here.
    unpacked = sum(member.file_size for member in members)
    _check_count(len(members), source.name)
    _check_size(unpacked, source.name)
    if unpacked > max(limits.EXPANSION_COUNTS_FROM, source.size * limits.HIGHEST_EXPANSION):
        raise InputError(
            f"{source.name}: it expands {unpacked // source.size:,} times, over the limit of "
            f"{limits.HIGHEST_EXPANSION}; if you trust it, unzip it and give the folder"
        )
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{source.name}: this ZIP has a password; unzip it and give the folder")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError(f"{source.name}: this ZIP is packed in an unusual way; unzip it and give the folder")


def _member_name(member: zipfile.ZipInfo) -> str:
    """Slack and macOS write UTF-8 names without saying so, and zipfile then reads them as code page 437."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _is_word(source: Source) -> bool:
    try:
        with source.opener() as stream, zipfile.ZipFile(stream) as archive:
            return "word/document.xml" in archive.namelist()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        return False


def _document(source: Source) -> Source:
    """Teams and Otter give transcripts as Word documents."""
    with source.binary() as stream, zipfile.ZipFile(stream) as archive:
        _check_archive(source, archive.infolist())

    @cache
    def content() -> bytes:
        from docx import Document

        with source.binary() as stream:
            try:
                paragraphs = Document(stream).element.body.xpath(".//w:p")
            except (KeyError, ValueError, SyntaxError, AttributeError):
                raise InputError(f"{source.name}: this Word document is damaged; download it again") from None
        return _OLD_CUE.sub(r"\n\1\n<v \2>", "\n".join(paragraph.text for paragraph in paragraphs)).encode()

    return replace(source, opener=lambda: BytesIO(content()), encoding="utf-8")
