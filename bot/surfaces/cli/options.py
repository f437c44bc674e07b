"""What many commands share: options, the settings, the store, and ways to print."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

import typer

if TYPE_CHECKING:
    from adapters.store.store import Store
    from bot.config.settings import Settings

T = TypeVar("T")


class Shown(StrEnum):
    TEXT = "text"
    JSON = "json"


class JsonOnly(StrEnum):
    JSON = "json"


JsonOnlyOption = Annotated[JsonOnly, typer.Option("--format", "-f", case_sensitive=False, help="It is always JSON.")]
ShownOption = Annotated[Shown, typer.Option("--format", "-f", case_sensitive=False, help="How to print it.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
HomeOption = Annotated[
    Path | None, typer.Option("--home", metavar="FOLDER", help="The data folder, instead of ONRECORD_HOME.")
]
ClosedWorldSetting = Annotated[
    bool | None,
    typer.Option("--closed-world/--open-world", help="Nothing happens outside the channel, so silence is evidence."),
]
PersonArgument = Annotated[
    str, typer.Argument(metavar="PERSON", help="A name, an id, or PLATFORM:WORKSPACE:ID.", show_default=False)
]


def settings_from(**flags: Any) -> "Settings":
    """Like all that is slow to load, pydantic is imported only once a command runs, so that `--help` is quick."""
    from bot.config.settings import load_settings

    return load_settings(**flags)


def with_store(settings: "Settings", work: "Callable[[Store], Awaitable[T]]", *, upgrade_record: bool = True) -> T:
    import asyncio

    from bot.config.storage import configured_store

    async def run() -> T:
        async with configured_store(settings, upgrade_record=upgrade_record) as store:
            return await work(store)

    return asyncio.run(run())


def print_as(shown: Shown, fields: dict[str, Any], lines: Iterable[str]) -> None:
    from adapters.reports.json_report import SCHEMA, dump

    typer.echo(dump({"schema": SCHEMA} | fields) if shown is Shown.JSON else "\n".join(lines))


def fail(cause: str) -> NoReturn:
    """With exit status 1, for a check that does not hold. Bad input raises InputError instead."""
    from adapters.reports.wording import clean

    typer.echo(f"onrecord: {clean(cause)}", err=True)
    raise typer.Exit(1)


@contextmanager
def progress_bar(label: str, *, worth_from: int) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the amount done and the total. A total under `worth_from` shows nothing."""
    with ExitStack() as stack:
        show: Callable[[int, int], None] | None = None

        def update(done: int, total: int) -> None:
            nonlocal show
            if total >= worth_from:
                show = show or _start(label, stack)
                show(done, total)

        yield update


def _start(label: str, stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = stack.enter_context(Progress(console=console, transient=console.is_terminal, refresh_per_second=4))
    task = bar.add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)
