"""The entry point: which commands there are, and how they fail."""

import gc
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from core.errors import InputError

# Each command, and its module and function in this package. A dict of functions makes subcommands.
COMMANDS = {
    "run": "run.run",
    "demo": "demo.demo",
    "audit": "audit.audit",
    "import": "import_files.import_files",
    "report": "report.report",
    "ask": "report.ask",
    "check": "check.check",
    "hook": "hook.hook",
    "costs": "report.costs",
    "transcribe": "speech.transcribe",
    "listen": "speech.listen",
    "scores": "report.scores",
    "trail": "trail.trail",
    "forget": "privacy.forget",
    "expire": "privacy.expire",
    "export": "privacy.export",
    "backup": "backup.backup",
    "restore": "backup.restore",
    "token": "token.token",
    "mcp": "run.mcp",
    "init": "setup.init",
    "doctor": "setup.doctor",
    "worker": "run.worker",
    "move": "backup.move",
}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help puts "<bool>" after a flag, as if it took a value."""
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    return parameters


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"onrecord {version('onrecord')}")
        raise typer.Exit


def _onrecord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Keep a channel's record, and answer contradictions with evidence."""


def app_for(wanted: str = "") -> typer.Typer:
    """With only the command that is wanted, where it is one: Typer is slow to prepare each option."""
    app = typer.Typer(cls=_Group, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_onrecord)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module_name, _, attribute = COMMANDS[name].partition(".")
        module = import_module(f"bot.surfaces.cli.{module_name}")
        command = getattr(module, attribute)
        if isinstance(command, dict):
            group = typer.Typer(cls=_Group, help=module.SUMMARY)
            for subname, function in command.items():
                group.command(subname, cls=_Command)(function)
            app.add_typer(group, name=name)
        else:
            app.command(name, cls=_Command)(command)
    return app


def _refuse(cause: str) -> NoReturn:
    sys.stderr.write(f"onrecord: {cause}\n")
    sys.exit(2)


def main() -> None:
    # Starting up makes many objects and no garbage, so at its usual pace the collector only delays it.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(app_for(arguments[0])(arguments, "onrecord", standalone_mode=False))
    except InputError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        cause = " ".join(error.format_message().replace("Value error, ", "").split())
        command = f" {arguments[0]}" if arguments[0] in COMMANDS else ""
        _refuse(f"{cause} (see `onrecord{command} --help`)")
    except typer.Abort:
        sys.exit(1)
    except MemoryError as error:
        error.__traceback__ = error.__context__ = None  # their frames hold what filled the memory
        _refuse("ran out of memory; give it less at once, or run it where there is more")
    finally:
        gc.freeze()  # or Python would search it all once more on its way out
