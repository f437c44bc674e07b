"""`onrecord listen`: transcribe the microphone or the system's sound, and feed a channel's record."""

from typing import TYPE_CHECKING, Annotated

import typer

from adapters.speech.options import Preset
from bot.surfaces.cli import speech_options as speech
from bot.surfaces.cli.import_files import Format
from bot.surfaces.cli.store_options import HomeOption

if TYPE_CHECKING:
    from core.speech import Spoken


def listen(
    source: Annotated[
        str, typer.Option("--source", metavar="NAME", help="microphone, system (what is being played), or a device.")
    ] = "microphone",
    list_sources: Annotated[bool, typer.Option("--list-sources", help="List the devices, and exit.")] = False,
    channel: Annotated[
        str | None, typer.Option("--channel", metavar="NAME", help="Put the words on this channel's record.")
    ] = None,
    output_format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="json gives one object a line.")
    ] = Format.TEXT,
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
        typer.echo(json.dumps(json_line(line)) if output_format is Format.JSON else text_line(line, when))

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
