"""`onrecord audit`: judge files and print the report. Unless asked to call a model, it stores nothing."""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.reports.wording import clean
from adapters.speech.options import Preset
from bot.features.filters import filters_from, zone_named
from bot.surfaces.cli import reading_options as reading
from bot.surfaces.cli import report_options as reporting
from bot.surfaces.cli import speech_options as speech
from bot.surfaces.cli.options import progress_bar, settings_from
from core.errors import InputError
from core.events import END_OF_TIME, NO_TIME
from core.findings import Severity
from core.report import ChannelReport, Filters, Report, has_date, report_on
from core.rules import Rules

if TYPE_CHECKING:
    from adapters.files.conversation import Conversation

_EVENTS_AT_ONCE = 20_000

ClosedWorldOption = Annotated[
    bool, typer.Option("--closed-world", help="Nothing happens outside the channel, so silence is evidence.")
]
FailOnOption = Annotated[
    Severity | None,
    typer.Option("--fail-on", case_sensitive=False, help="Exit with 1 if a contradiction is at least this severe."),
]
_PANEL = "Models (these send text to a model, and may cost money)"

ReadOption = Annotated[
    bool,
    typer.Option(
        "--read-with-model", help="Have a model read the messages too, in any language.", rich_help_panel=_PANEL
    ),
]
WebOption = Annotated[
    bool, typer.Option("--web", help="Check claims about the world on the web.", rich_help_panel=_PANEL)
]


def audit(
    paths: reading.PathsArgument,
    closed_world: ClosedWorldOption = False,
    fail_on: FailOnOption = None,
    read_with_model: ReadOption = False,
    web: WebOption = False,
    format_name: reporting.FormatOption = None,
    output: reporting.OutputOption = None,
    show_all: reporting.AllOption = False,
    timezone: reporting.TimezoneOption = None,
    since: reporting.SinceOption = None,
    until: reporting.UntilOption = None,
    channel: reporting.ChannelOption = None,
    verdict: reporting.VerdictOption = None,
    date_order: reading.DateOrderOption = None,
    date: reading.DateOption = None,
    encoding: reading.EncodingOption = None,
    input_format: reading.InputFormatOption = None,
    skip_bad: reading.SkipBadOption = False,
    speaker: speech.SpeakerOption = None,
    names: speech.NamesOption = None,
    preset: speech.PresetOption = Preset.MEETING,
    speech_model: speech.ModelOption = None,
    language: speech.LanguageOption = None,
    device: speech.DeviceOption = None,
) -> None:
    """Check the claims in a transcript, an export or a recording, and print a report. Nothing is stored."""
    zone = zone_named(timezone)
    destination = reporting.destination(format_name, output, show_all=show_all, zone=zone)
    filters = filters_from(since, until, channel, verdict, zone)
    options = reading.read_options(
        date_order=date_order, zone=zone, date=date, encoding=encoding, input_format=input_format, skip_bad=skip_bad
    )
    _refuse_to_overwrite(destination.path, paths)

    found = reading.read_with_progress(
        paths, options, speech.SpeechFlags(speaker, names, preset, speech_model, language, device)
    )
    reporting.check_channels(filters, (conversation.channel for conversation in found.conversations))
    _refuse_period_without_dates(filters, found.conversations)
    rules = Rules(closed_world=closed_world)
    chosen = [each for each in found.conversations if filters.admits(each.channel)]
    undone = _ask_models(chosen, rules, read_with_model, web) if read_with_model or web else []
    channels = _judge_all(chosen, rules, filters)
    report = Report(channels=channels, filters=filters, skipped=found.skipped, notes=tuple(undone))
    destination.write(report)
    if fail_on and report.reaches(fail_on):
        raise typer.Exit(1)


def _refuse_to_overwrite(output: Path | None, paths: list[Path]) -> None:
    if output and output.is_file() and any(path.is_file() and path.samefile(output) for path in paths):
        raise InputError(f"--output: {output} is also the input; choose another name")


def _refuse_period_without_dates(filters: Filters, conversations: "list[Conversation]") -> None:
    if (filters.since, filters.until) == (NO_TIME, END_OF_TIME):
        return
    for conversation in conversations:
        if filters.admits(conversation.channel) and conversation.events and not has_date(conversation.events[-1].at):
            label = conversation.channel.label
            raise InputError(f"--since and --until cannot apply: {label!r} has no dates; if it has times, add --date")


def _warn(_error: Exception, note: str) -> None:
    typer.echo(f"onrecord: {note}", err=True)


def _judge_all(chosen: "list[Conversation]", rules: Rules, filters: Filters) -> tuple[ChannelReport, ...]:
    from core.judge import Judge

    # Each event counts twice: once judged, and once summed up.
    done, total = 0, 2 * sum(len(conversation.events) for conversation in chosen)
    parts = []
    with progress_bar("Checking", worth_from=4 * _EVENTS_AT_ONCE) as progress:
        for conversation in chosen:
            judge = Judge(conversation.channel, rules=rules, on_failure=_warn)
            events, conversation.events = conversation.events, []
            for start in range(0, len(events), _EVENTS_AT_ONCE):
                # What is held so far stays to the end, so the collector need not look through it again and again.
                gc.freeze()
                chunk = events[start : start + _EVENTS_AT_ONCE]
                judge.advance(chunk)
                done += len(chunk)
                progress(done, total)
            parts.append(report_on(judge.channel, judge.record, judge.findings, filters, on_failure=_warn))
            done += len(events)
            progress(done, total)
    gc.unfreeze()
    return tuple(parts)


def _ask_models(conversations: "Sequence[Conversation]", rules: Rules, read: bool, web: bool) -> list[str]:
    """Returns what the models left undone."""
    import asyncio

    from bot.features.check.files import add_model_events

    with progress_bar("Asking models", worth_from=100) as progress:
        asking = add_model_events(conversations, settings_from(), rules, read=read, web=web, progress=progress)
        undone, cost = asyncio.run(asking)
    for note in (*undone, cost):
        typer.echo(clean(note), err=True)
    return undone
