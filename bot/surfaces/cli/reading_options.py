"""The arguments of the commands that read files, and the reading itself."""

import codecs
from collections.abc import Sequence
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.files.options import DateOrder, InputFormat, ReadOptions
from bot.surfaces.cli.options import progress_bar
from bot.surfaces.cli.speech_options import SpeechFlags, transcripts_of
from core.errors import InputError

if TYPE_CHECKING:
    from adapters.files.conversation import FileContents

_PANEL = "Reading"

PathsArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH",
        help="Transcripts, exports, recordings, ZIPs or folders; - for standard input.",
        readable=False,
    ),
]
DateOrderOption = Annotated[
    DateOrder | None,
    typer.Option("--date-order", help="Whether 03/04/2026 starts with the day or the month.", rich_help_panel=_PANEL),
]
DateOption = Annotated[
    datetime | None,
    typer.Option(
        "--date",
        formats=["%Y-%m-%d"],
        metavar="YYYY-MM-DD",
        help="The day of a log with no dates.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The files' encoding, such as cp1251.", rich_help_panel=_PANEL),
]
InputFormatOption = Annotated[
    InputFormat | None,
    typer.Option("--input-format", help="Read as this format, whatever it looks like.", rich_help_panel=_PANEL),
]
SkipBadOption = Annotated[
    bool,
    typer.Option("--skip-bad", help="Count damaged records as gaps, instead of stopping.", rich_help_panel=_PANEL),
]


def read_options(
    *,
    date_order: DateOrder | None = None,
    zone: tzinfo | None = None,
    date: datetime | None = None,
    encoding: str | None = None,
    input_format: InputFormat | None = None,
    skip_bad: bool = False,
) -> ReadOptions:
    if encoding:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(f"--encoding: {encoding!r} is not a text encoding; try cp1251 or shift_jis") from None
        encoding = codecs.lookup(encoding).name
    day = date.date() if date else None
    return ReadOptions(
        date_order=date_order, zone=zone, day=day, encoding=encoding, format=input_format, skip_bad=skip_bad
    )


def read_with_progress(
    paths: Sequence[Path], options: ReadOptions, speech: SpeechFlags | None = None
) -> "FileContents":
    from adapters.files.conversation import Conversation, file_channel
    from adapters.files.reading import holds_conversation, read_paths
    from adapters.speech.finding import is_recording

    recordings = (
        [] if options.format else [path for path in dict.fromkeys(paths) if is_recording(path, holds_conversation)]
    )
    with progress_bar("Reading", worth_from=5_000_000) as progress:
        found = read_paths([path for path in paths if path not in recordings], options, progress)
    for transcript in transcripts_of(recordings, speech or SpeechFlags()) if recordings else ():
        events = transcript.events()
        found.conversations.append(Conversation(file_channel(transcript.title, events[0].key), events))
    return found
