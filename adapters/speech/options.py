"""What a user can choose about speech, and whether it is installed."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec

from core.errors import InputError

DEFAULT_MODEL = "openai/whisper-base"
DEFAULT_LANGUAGE = "en"
DETECT_LANGUAGE = "auto"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


@dataclass(frozen=True, slots=True, kw_only=True)
class EngineOptions:
    model: str = DEFAULT_MODEL
    language: str = DEFAULT_LANGUAGE
    device: Device = Device.AUTO
    words: tuple[str, ...] = ()  # the team's own terms, which the model is told to expect


@dataclass(frozen=True, slots=True, kw_only=True)
class Pacing:
    """In seconds."""

    pause: float  # a silence this long ends an utterance
    longest: float  # past this, one is cut at its quietest moment
    threshold: float = 0.5  # how sure the detector must be that a voice has begun


class Preset(StrEnum):
    MEETING = "meeting"
    DEBATE = "debate"
    NEWS = "news"
    PODCAST = "podcast"
    SINGLE_SPEAKER = "single-speaker"

    @property
    def pacing(self) -> Pacing:
        return _PACINGS[self]


_PACINGS = {
    Preset.MEETING: Pacing(pause=0.8, longest=20),
    Preset.DEBATE: Pacing(pause=0.3, longest=10),
    # News and podcasts put music under and between the voices.
    Preset.NEWS: Pacing(pause=0.5, longest=20, threshold=0.6),
    Preset.PODCAST: Pacing(pause=1.0, longest=25, threshold=0.6),
    Preset.SINGLE_SPEAKER: Pacing(pause=1.4, longest=28),
}


class NoSpeechError(InputError):
    """The text bot works, but nothing can be heard."""


def require_speech() -> None:
    if not find_spec("faster_whisper"):
        raise NoSpeechError("speech is not installed: it needs Python 3.11 to 3.14, and does not run on Intel Macs")
