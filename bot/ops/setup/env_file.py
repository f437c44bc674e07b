"""`.env`, changed without loss: other lines stay as they are, and a crash leaves the old file or the new."""

import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from core.errors import InputError

_PLAIN = re.compile(r"[\w.,:/@+=-]*", re.ASCII)
_LEAD = re.compile(r"\s*(export[ \t]+)?")


def can_hold(value: str) -> bool:
    """No quoting keeps `${NAME}` from being expanded when the file is read."""
    return value.isprintable() and "${" not in value


def require_writable(path: Path) -> None:
    """Found out before any token is typed, since Discord shows one only once."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a file: run `onrecord init` in another folder")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise InputError(f"cannot write in {target.parent}: run `onrecord init` in a folder of your own")


def save(path: Path, values: Mapping[str, str]) -> None:
    target = path.resolve()  # a link stays one
    try:
        text = _with(target.read_bytes().decode("utf-8-sig") if target.exists() else "", values)
        read_back = {name.upper(): value for name, value in dotenv_values(stream=StringIO(text)).items()}
        if any(read_back.get(name) != value for name, value in values.items()):
            raise InputError(f"{path} would not read back as it was written: look for a quote that is not closed")
        _replace(target, text.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _with(text: str, values: Mapping[str, str]) -> str:
    ending = "\r\n" if "\r\n" in text else "\n"
    unwritten, lines = dict(values), []
    for entry in parse_stream(StringIO(text, newline="")):
        name, line = (entry.key or "").upper(), entry.original.string
        if name in values:
            lead = _LEAD.match(line)
            line = f"{lead[0] if lead else ''}{name}={_quoted(values[name])}{ending}"
            unwritten.pop(name, None)
        lines.append(line)
    if unwritten and lines and not lines[-1].endswith(("\n", "\r")):
        lines.append(ending)
    return "".join([*lines, *(f"{name}={_quoted(value)}{ending}" for name, value in unwritten.items())])


def _quoted(value: str) -> str:
    """Bare where it can be, since `docker run --env-file` takes quotes for part of the value."""
    return value if _PLAIN.fullmatch(value) else "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"


def _replace(target: Path, content: bytes) -> None:
    descriptor, name = tempfile.mkstemp(prefix=f"{target.name}.", dir=target.parent)  # for its owner only
    try:
        with os.fdopen(descriptor, "wb") as draft:
            # Under sudo, the file must stay the service's own.
            with suppress(OSError, AttributeError):
                os.fchown(descriptor, target.stat().st_uid, target.stat().st_gid)
            draft.write(content)
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)
