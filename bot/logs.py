"""Logs on standard error, without message text or secrets."""

import logging
import sys
import traceback
from collections.abc import Sequence

from core.chat.platform import SendRefusedError
from core.errors import InputError

# Any other error's message may quote what someone wrote.
_SAFE_TO_QUOTE = (InputError, SendRefusedError, OSError)


def describe(error: BaseException) -> str:
    name = type(error).__name__
    return f"{name}: {error}" if isinstance(error, _SAFE_TO_QUOTE) and str(error) else name


class _Discreet(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        # Libraries put whole payloads into their messages, so of theirs we say only where they came from.
        ours = record.name.partition(".")[0] in ("bot", "adapters")
        message = record.getMessage() if ours else f"reported a problem at {record.filename}:{record.lineno}"
        line = f"{self.formatTime(record, '%Y-%m-%dT%H:%M:%S%z')} {record.levelname.lower()} {record.name}: {message}"
        if record.exc_info and (error := record.exc_info[1]):
            line += f" ({describe(error)})"
            if not isinstance(error, _SAFE_TO_QUOTE):
                line += "\n" + "".join(traceback.format_tb(error.__traceback__)).rstrip()
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line


def start_logging(secrets: Sequence[str] = (), *, level: int = logging.INFO) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Discreet(secrets))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("bot", "adapters"):
        logging.getLogger(package).setLevel(level)
