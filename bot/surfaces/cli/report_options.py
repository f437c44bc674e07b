"""The options of the commands that print a report: its format, its destination and its filters."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Annotated

import typer

from adapters.reports.rendering import Format, format_for, format_named, render, save
from adapters.reports.style import Style
from adapters.reports.wording import clean, headline
from core.errors import InputError
from core.events import Channel
from core.findings import Verdict
from core.report import Filters, Report, is_called

_CHANNELS_NAMED = 10

FormatOption = Annotated[
    str | None,
    typer.Option("--format", "-f", metavar="FORMAT", help=f"One of {', '.join(Format)}.", rich_help_panel="Report"),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to this file; its ending sets the format.", rich_help_panel="Report"),
]
AllOption = Annotated[
    bool, typer.Option("--all", help="Do not cut long sections short in the terminal.", rich_help_panel="Report")
]
TimezoneOption = Annotated[
    str | None,
    typer.Option(
        "--timezone",
        metavar="ZONE",
        help="Such as Europe/Paris: for the report, and for times that name no zone. UTC by default.",
        rich_help_panel="Report",
    ),
]
SinceOption = Annotated[
    str | None,
    typer.Option(
        "--since", metavar="TIME", help="2026-03-02, 2026-03-02T09:00 or 7d (ago).", rich_help_panel="Filters"
    ),
]
UntilOption = Annotated[
    str | None,
    typer.Option("--until", metavar="TIME", help="A date includes its whole day.", rich_help_panel="Filters"),
]
ChannelOption = Annotated[
    list[str] | None,
    typer.Option("--channel", metavar="NAME", help="A name or an id; may be repeated.", rich_help_panel="Filters"),
]
VerdictOption = Annotated[
    list[Verdict] | None,
    typer.Option(
        "--verdict",
        case_sensitive=False,
        metavar="VERDICT",
        help=f"List only these; may be repeated: {', '.join(Verdict)}.",
        rich_help_panel="Filters",
    ),
]


def check_channels(filters: Filters, known: Iterable[Channel]) -> None:
    """Refuse a --channel that fits nothing, which would otherwise give a clean-looking empty report."""
    channels = list(known)
    for name in filters.channels:
        if not any(is_called(channel, name) for channel in channels):
            labels = sorted({clean(channel.label) for channel in channels})
            listed = ", ".join(labels[:_CHANNELS_NAMED]) + (", …" if len(labels) > _CHANNELS_NAMED else "")
            raise InputError(f"--channel: there is no channel {name!r}; the channels are: {listed or 'none'}")


@dataclass(frozen=True, slots=True)
class ReportOutput:
    """Where a report goes. Made before the work starts, so that a bad option fails at once."""

    format: Format
    path: Path | None
    style: Style

    def write(self, report: Report) -> None:
        content = render(report, self.format, self.style)
        if self.path:
            save(content, self.path)
            typer.echo(f"{headline(report)} Wrote {self.path}", err=True)
            return
        try:
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            raise  # the reader has seen enough, and Typer ends quietly
        except OSError as error:
            with suppress(OSError):
                sys.stdout.close()  # or Python would try the rest again on its way out
            raise InputError(f"cannot write to standard output: {error.strerror}") from None


def destination(
    format_name: str | None, output: Path | None, *, show_all: bool = False, zone: tzinfo | None = None
) -> ReportOutput:
    path = None if str(output) == "-" else output
    chosen = format_named(format_name) if format_name else format_for(path) if path else Format.TEXT
    if path and not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    on_screen = path is None and sys.stdout.isatty()
    if on_screen and chosen.is_binary:
        raise InputError(f"a {chosen.suffix} file cannot be shown in a terminal; add --output report{chosen.suffix}")
    style = Style(
        zone=zone or UTC,
        colour=on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        width=max(40, min(120, shutil.get_terminal_size().columns)) if on_screen else 120,
        brief=path is None and not show_all,
    )
    return ReportOutput(chosen, path, style)
