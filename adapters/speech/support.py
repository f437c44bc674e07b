"""Whether speech is installed. pyproject.toml leaves it out where ONNX Runtime has no build."""

from importlib.util import find_spec

from core.errors import InputError


class NoSpeechError(InputError):
    """The text bot works, but nothing can be heard."""


def require_speech() -> None:
    if not find_spec("faster_whisper"):
        raise NoSpeechError("speech is not installed: it needs Python 3.11 to 3.14, and does not run on Intel Macs")
