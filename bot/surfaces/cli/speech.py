"""`onrecord transcribe`, for a recording, and `onrecord listen`, for live sound."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.reports.rendering import save
from adapters.speech.options import Preset
from bot.surfaces.cli import speech_options as speech
from bot.surfaces.cli.options import HomeOption, Shown
from core.errors import InputError

if TYPE_CHECKING:
    from core.speech import Spoken


class TranscriptFormat(StrEnum):
    TEXT = "text"
    VTT = "vtt"
    JSON = "json"


def transcribe(
    path: Annotated[
        Path,
        typer.Argument(
            help="An audio or video file, or a folder or ZIP with a track for each speaker.", readable=False
        ),
    ],
    output_format: Annotated[
        TranscriptFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="By default, as --output ends, or text."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
    speaker: speech.SpeakerOption = None,
    names: speech.NamesOption = None,
    preset: speech.PresetOption = Preset.MEETING,
    model: speech.ModelOption = None,
    language: speech.LanguageOption = None,
    device: speech.DeviceOption = None,
) -> None:
    """Write down what is said in a recording. It is heard on this computer, and nothing is stored."""
    from adapters.speech import transcripts

    if output:
        _check_writable(output, path)
    ending = output.suffix.lower().lstrip(".") if output else ""
    chosen = output_format or (TranscriptFormat(ending) if ending in tuple(TranscriptFormat) else TranscriptFormat.TEXT)
    [transcript] = speech.transcripts_of([path], speech.SpeechFlags(speaker, names, preset, model, language, device))
    writers = {
        TranscriptFormat.TEXT: transcripts.as_text,
        TranscriptFormat.VTT: transcripts.as_vtt,
        TranscriptFormat.JSON: transcripts.as_json,
    }
    content = writers[chosen](transcript).encode("utf-8", "replace")
    if not transcript.lines:
        typer.echo("No speech was found in it.", err=True)
    if transcript.gaps:
        first = transcript.gaps[0]
        typer.echo(f"Some was left out, first at {transcripts.clock(first.at)}: {first.reason}.", err=True)
    if output is None:
        sys.stdout.buffer.write(content)
        return
    try:
        save(content, output)
    except InputError as error:
        sys.stdout.buffer.write(content)  # it may have taken an hour
        raise InputError(f"--output: {error}, so it was printed") from None


def _check_writable(output: Path, recording: Path) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"--output: {output} must name a file in a folder that exists")
    if output.exists() and recording.exists() and output.samefile(recording):
        raise InputError(f"--output: {output} is also the input; choose another name")


def listen(
    source: Annotated[
        str, typer.Option("--source", metavar="NAME", help="microphone, system (what is being played), or a device.")
    ] = "microphone",
    list_sources: Annotated[bool, typer.Option("--list-sources", help="List the devices, and exit.")] = False,
    channel: Annotated[
        str | None, typer.Option("--channel", metavar="NAME", help="Put the words on this channel's record.")
    ] = None,
    output_format: Annotated[
        Shown, typer.Option("--format", "-f", case_sensitive=False, help="json gives one object a line.")
    ] = Shown.TEXT,
    home: HomeOption = None,
    speaker: speech.SpeakerOption = None,
    names: speech.NamesOption = None,
    preset: speech.PresetOption = Preset.MEETING,
    model: speech.ModelOption = None,
    language: speech.LanguageOption = None,
    device: speech.DeviceOption = None,
) -> None:
    """Transcribe live sound, such as a Slack huddle, until Ctrl-C. No audio is stored."""
    import asyncio
    import json
    import time

    from adapters.speech.capture import Capture, sources
    from adapters.speech.transcripts import json_line, text_line
    from bot.pipeline.meetings.listening import listen_until_stopped

    if list_sources:
        typer.echo("\n".join(sources()))
        return

    def show(line: "Spoken") -> None:
        when = time.strftime("%H:%M:%S", time.localtime(line.at))
        typer.echo(json.dumps(json_line(line)) if output_format is Shown.JSON else text_line(line, when))

    flags = speech.SpeechFlags(speaker, names, preset, model, language, device)
    listening = listen_until_stopped(
        Capture(source),
        flags.settings(home),
        channel=channel,
        speaker=speaker,
        names=flags.expected,
        preset=preset,
        show=show,
        tell=lambda news: typer.echo(news, err=True),
    )
    asyncio.run(listening)
