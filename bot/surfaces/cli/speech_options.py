"""The options of the commands that hear speech, and the transcribing of recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.speech.options import Device, Preset, require_speech
from bot.surfaces.cli.options import progress_bar, settings_from

if TYPE_CHECKING:
    from adapters.speech.engine import Engine
    from adapters.speech.transcripts import Transcript
    from bot.config.settings import Settings

_PANEL = "Speech"

SpeakerOption = Annotated[
    str | None,
    typer.Option("--speaker", metavar="NAME", help="Who speaks, where there is only one.", rich_help_panel=_PANEL),
]
NamesOption = Annotated[
    str | None,
    typer.Option(
        "--names",
        metavar="A,B",
        help="Names and terms to expect, so that they are spelt right.",
        rich_help_panel=_PANEL,
    ),
]
PresetOption = Annotated[
    Preset,
    typer.Option("--preset", case_sensitive=False, help="Where to cut speech into utterances.", rich_help_panel=_PANEL),
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--speech-model", metavar="NAME", help="A Whisper on Hugging Face, or a folder.", rich_help_panel=_PANEL
    ),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="CODE", help="The spoken language: en, de, ... or auto.", rich_help_panel=_PANEL
    ),
]
DeviceOption = Annotated[
    Device | None, typer.Option("--device", case_sensitive=False, help="Where the model runs.", rich_help_panel=_PANEL)
]


@dataclass(frozen=True, slots=True)
class SpeechFlags:
    speaker: str | None = None
    names: str | None = None
    preset: Preset = Preset.MEETING
    model: str | None = None
    language: str | None = None
    device: Device | None = None

    @property
    def expected(self) -> list[str]:
        return [name.strip() for name in (self.names or "").split(",") if name.strip()]

    def settings(self, home: Path | None = None) -> "Settings":

        flags = {"speech_model": self.model, "speech_language": self.language, "speech_device": self.device}
        return settings_from(home=home, **flags)


def transcripts_of(paths: Sequence[Path], flags: SpeechFlags) -> Iterator["Transcript"]:
    import os

    require_speech()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads spin, on the cores that the model needs
    from adapters.speech.engine import Engine
    from adapters.speech.tracks import Hints, transcribe_path

    options = flags.settings().speech

    @cache
    def engine() -> "Engine":
        return Engine(options)

    hints = Hints(preset=flags.preset, speaker=flags.speaker, names=flags.expected)
    for path in paths:
        with progress_bar("Transcribing", worth_from=5) as progress:
            transcript = transcribe_path(path, engine, hints, progress)
        yield transcript
