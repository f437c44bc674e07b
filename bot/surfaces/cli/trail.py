"""`onrecord trail`: the log's hashes, its signed checkpoints, and proofs of findings."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.features.trail.errors import UNREADABLE, BrokenTrailError
from bot.surfaces.cli.options import (
    HomeOption,
    JsonOnly,
    JsonOnlyOption,
    Shown,
    ShownOption,
    fail,
    print_as,
    settings_from,
    with_store,
)
from core.errors import InputError

if TYPE_CHECKING:
    from adapters.store.store import Store
    from adapters.store.trail.reading import Listed

T = TypeVar("T")

SUMMARY = "Show that the record was not tampered with."


_OutputOption = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to a file.")]


def log(
    channel: Annotated[
        list[str] | None, typer.Option("--channel", metavar="NAME", help="A name or an id; may be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="COUNT", help="How many entries.")] = 20,
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """List the newest entries with their hashes, and without anyone's words."""
    from bot.features.trail import printing as wording
    from core.report import is_called

    async def read(store: "Store", _: Path) -> "list[Listed]":
        known, keys = await store.channels.with_events() if channel else [], set()
        for name in channel or ():
            if not (called := {each.key for each in known if is_called(each, name)}):
                raise InputError(f"--channel: {name!r} is not on record")
            keys |= called
        return await store.trail.newest(limit, keys or None)

    listed = _with_trail(home, read)
    print_as(shown, {"entries": list(map(wording.entry_json, listed))}, wording.log_lines(listed))


def verify(
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option("--checkpoint", metavar="FILE", help="A checkpoint that you kept elsewhere; may be repeated."),
    ] = None,
    key: Annotated[
        list[str] | None,
        typer.Option("--key", metavar="KEY", help="Trust this public key, or file of keys, not the data folder's."),
    ] = None,
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Work out every hash afresh. Exits with 1, naming the first bad record, if anything was tampered with."""
    from bot.features.trail import keys, verifying
    from bot.features.trail import printing as wording

    given, kept = keys.given_keys(key or ()), checkpoint or []
    result = _with_trail(home, lambda store, folder: verifying.verify(store, given or keys.trusted_keys(folder), kept))
    print_as(shown, wording.verification_json(result), wording.verification_lines(result, len(kept)))
    if result.faults:
        raise typer.Exit(1)


def checkpoint(
    output: _OutputOption = None,
    short: Annotated[bool, typer.Option("--short", help="Leave out the list of channels.")] = False,
    shown: JsonOnlyOption = JsonOnly.JSON,
    home: HomeOption = None,
) -> None:
    """Sign all that is on record, and print the checkpoint. Keep it where this machine cannot change it."""
    from bot.features.trail.documents import checkpoint_json
    from bot.features.trail.printing import checkpoint_summary
    from bot.features.trail.signing import sign

    _refuse_to_replace(output, "checkpoint")
    signed = _with_trail(home, sign)
    if signed.faults:
        fail(f"{signed.faults[0]}: run `onrecord trail verify`")
    _write(checkpoint_json(signed.checkpoint, [] if short else signed.heads), output)
    if output:
        typer.echo(f"{checkpoint_summary(signed.checkpoint)} Wrote {output}", err=True)


def prove(
    finding_id: Annotated[str, typer.Argument(metavar="ID", help="A finding's id.", show_default=False)],
    output: _OutputOption = None,
    shown: JsonOnlyOption = JsonOnly.JSON,
    home: HomeOption = None,
) -> None:
    """Print a proof that one finding is in the trail, which `onrecord trail check` checks anywhere."""
    from bot.features.trail import proving

    _refuse_to_replace(output, "proof")
    _write(_with_trail(home, lambda store, folder: proving.prove(store, folder, finding_id)), output)
    if output:
        typer.echo(f"Wrote {output}. Whoever checks it needs the key from `onrecord trail key`.", err=True)


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A proof or a checkpoint.", show_default=False)],
    key: Annotated[
        list[str],
        typer.Option("--key", metavar="KEY", help="The public key, or a file of keys, that you got from the operator."),
    ],
    shown: ShownOption = Shown.TEXT,
) -> None:
    """Check a proof or a checkpoint, with no store. Exits with 1 if it does not hold."""
    from adapters.reports.wording import clean
    from bot.features.trail import documents, keys, verifying
    from bot.features.trail import printing as wording

    trusted, valid = keys.given_keys(key), {"valid": True}
    try:
        fields = documents.read_document(file, "proof", "checkpoint")
        if fields["type"] == "proof":
            proved = verifying.check_proof(fields, trusted)
            print_as(shown, valid | wording.proved_json(proved), wording.proved_lines(proved))
        else:
            signed, _ = verifying.check_checkpoint(fields, trusted)
            print_as(shown, valid | {"checkpoint": signed.number}, [f"VALID: {wording.checkpoint_summary(signed)}"])
    except BrokenTrailError as error:
        print_as(shown, {"valid": False, "problem": str(error)}, [f"INVALID: {clean(error)}."])
        raise typer.Exit(1) from None


def key(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """Print the public key that proofs and checkpoints are checked against."""
    from bot.features.trail.keys import PRIVATE_FILE, existing_key, own_key

    folder = settings_from(home=home).home
    if not (signing := existing_key(folder)):
        signing = own_key(folder)
        typer.echo(f"Made a new signing key, {folder / PRIVATE_FILE}.", err=True)
    print_as(shown, {"key": signing.public}, [signing.public])


def _with_trail(home: Path | None, work: "Callable[[Store, Path], Awaitable[T]]") -> T:

    from adapters.store.trail.sealed import UnreadableError
    from bot.config.storage import require_store

    settings = settings_from(home=home)
    require_store(settings)

    try:
        return with_store(settings, lambda store: work(store, settings.home), upgrade_record=False)
    except BrokenTrailError as error:
        fail(str(error))
    except UnreadableError:
        fail(UNREADABLE)


def _refuse_to_replace(output: Path | None, kind: str) -> None:
    """A slip must not cost the store or the key."""
    from bot.features.trail.documents import read_document

    if output and output.is_file() and output.stat().st_size:
        try:
            read_document(output, kind)
        except InputError:
            raise InputError(f"--output: {output} is there already, and is not a {kind}; choose another name") from None


def _write(document: dict[str, Any], output: Path | None) -> None:
    import json

    from adapters.reports.rendering import save

    text = json.dumps(document, indent=1)
    if output and str(output) != "-":
        save(f"{text}\n".encode(), output)
    else:
        typer.echo(text)


trail = {"log": log, "verify": verify, "checkpoint": checkpoint, "prove": prove, "check": check, "key": key}
