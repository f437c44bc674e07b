"""Logs on standard error, as text or JSON lines, without message text or secrets."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from core.chat.platform import SendRefusedError
from core.errors import InputError

if TYPE_CHECKING:
    from bot.config.settings import Settings

# Any other error's message may quote what someone wrote.
_SAFE_TO_QUOTE = (InputError, SendRefusedError, OSError)
_OURS = ("bot", "adapters")
_HIDDEN = "[secret]"
# Hiding every "db" would garble the log, and so give the secret away.
_SHORTEST_SECRET = 4
_LOOKS_SECRET = re.compile(r"\b(?:xox[a-z]|xapp|sk-ant)-[\w-]{8,}|(?<=://)[^/\s@]*:[^/\s]*(?=@)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def describe(error: BaseException) -> str:
    name = type(error).__name__
    return f"{name}: {error}" if isinstance(error, _SAFE_TO_QUOTE) and str(error) else name


def without_secrets(text: str, secrets: Sequence[str]) -> str:
    # The longest first, since one may hold another.
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    return _LOOKS_SECRET.sub(_HIDDEN, text)


def one_line(text: str) -> str:
    """So that a name from outside can neither forge a line nor steer the terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


class _Discreet(logging.Formatter):
    def __init__(self, secrets: Sequence[str], form: LogFormat) -> None:
        super().__init__()
        self._secrets = secrets
        self._form = form

    def format(self, record: logging.LogRecord) -> str:
        said = {name: without_secrets(text, self._secrets) for name, text in _said(record).items()}
        at, level = datetime.fromtimestamp(record.created, UTC), record.levelname.lower()
        if self._form is LogFormat.JSON:
            return json.dumps({"time": at.isoformat("T", "milliseconds"), "level": level, "logger": record.name} | said)
        line = f"{at.astimezone():%Y-%m-%dT%H:%M:%S%z} {level} {record.name}: {said['message']}"
        line = one_line(f"{line} ({said['error']})" if "error" in said else line)
        return f"{line}\n{said['traceback']}" if "traceback" in said else line


def _said(record: logging.LogRecord) -> dict[str, str]:
    # Libraries put whole payloads into their messages, so of theirs we say only where they came from.
    ours = record.name.partition(".")[0] in _OURS and record.name != "adapters.slack.sdk"
    said = {"message": record.getMessage() if ours else f"reported a problem at {record.filename}:{record.lineno}"}
    if record.exc_info and (error := record.exc_info[1]):
        said["error"] = describe(error)
        if error.__traceback__ and not isinstance(error, _SAFE_TO_QUOTE):
            said["traceback"] = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    return said


def start_logging(secrets: Sequence[str] = (), *, level: int = logging.INFO, form: LogFormat = LogFormat.TEXT) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Discreet(secrets, form))
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    for package in _OURS:
        logging.getLogger(package).setLevel(level)


def start_service_logging(settings: "Settings") -> None:
    """For a process that stays: Python's own reports of a crash or a warning would quote what they please."""
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    start_logging(settings.secrets, level=level, form=settings.log_format)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: logging.getLogger("bot").critical("crashed", exc_info=error)


def warn_before_logging(logger: str, message: str, form: LogFormat) -> None:
    """Every command reads the settings, and does so before there is a log."""
    record = logging.LogRecord(logger, logging.WARNING, "", 0, message, None, None)
    line = _Discreet((), form).format(record) if form is LogFormat.JSON else f"onrecord: {one_line(message)}"
    sys.stderr.write(line + "\n")
