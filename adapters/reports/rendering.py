"""A report as bytes, in a format given by name. Each format's libraries are imported only when it is asked for."""

import os
from enum import StrEnum
from functools import partial
from importlib import import_module
from pathlib import Path

from adapters.reports.style import Style
from core.errors import InputError
from core.report import Report


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"
    HTML = "html"
    DOCX = "docx"
    XLSX = "xlsx"

    @property
    def suffix(self) -> str:
        return {Format.TEXT: ".txt", Format.MARKDOWN: ".md"}.get(self, f".{self}")

    @property
    def is_binary(self) -> bool:
        return self in (Format.DOCX, Format.XLSX)


_OTHER_NAMES = {"txt": Format.TEXT, "terminal": Format.TEXT, "md": Format.MARKDOWN, "htm": Format.HTML}
_NAMES = {**{known.value: known for known in Format}, **_OTHER_NAMES}


def format_named(name: str) -> Format:
    if known := _NAMES.get(name.lower().lstrip(".")):
        return known
    raise InputError(f"{name!r} is not a report format; choose from {', '.join(Format)}")


def format_for(path: Path) -> Format:
    """The format that a file's name asks for."""
    if known := _NAMES.get(path.suffix.lower().lstrip(".") or "txt"):
        return known
    raise InputError(f"{path}: no report format goes by that ending; use {', '.join(known.suffix for known in Format)}")


def render(report: Report, format_name: str, style: Style | None = None) -> bytes:
    renderer = import_module(f"adapters.reports.{format_named(format_name)}_report")
    rendered: str | bytes = renderer.render(report, style or Style())
    return rendered if isinstance(rendered, bytes) else rendered.encode("utf-8", "replace")


def save(content: bytes, path: Path) -> None:
    """For its owner only, also where it replaces a file. A device or a pipe keeps its permissions."""
    try:
        with open(path, "wb", opener=partial(os.open, mode=0o600)) as file:
            if path.is_file():
                path.chmod(0o600)
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
