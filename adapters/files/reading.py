"""Read files, folders and ZIPs of any known format into conversations."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from adapters.files.bundles import Bundle, open_bundles
from adapters.files.conversation import Conversation, FileContents, merge_into
from adapters.files.formats.plain import openings_in
from adapters.files.options import DateOrder, ReadOptions
from adapters.files.recognise import READERS, recognise, slack_exports
from adapters.files.skips import Skips
from adapters.files.source import NotTextError, Source
from adapters.files.times import OtherDateOrderError
from adapters.files.transcript import Transcript
from core.errors import InputError
from core.report import Skipped

_FORMATS = 'a chat export, JSON, CSV, captions, a meeting transcript, an IRC log or "Name: text" lines'


class NoTranscriptError(InputError):
    """A file that holds no conversation: an error if the user named it, and passed over in a folder."""


def read_paths(
    paths: Iterable[Path], options: ReadOptions | None = None, progress: Callable[[int, int], None] | None = None
) -> FileContents:
    """Read each path ("-" is standard input). `progress` hears the bytes read so far, and their total."""
    done = total = 0

    def on_read(size: int) -> None:
        nonlocal done
        done = min(total, done + size)
        if progress:
            progress(done, total)

    reader = _Reader(options or ReadOptions())
    with ExitStack() as stack, _without_collection(), _plain_refusals():
        given = [open_bundles(path, stack, on_read) for path in paths]
        total = sum(source.size for bundles in given for bundle in bundles for source in bundle.sources)
        for bundles in given:
            if not sum(map(reader.read_bundle, bundles)) and not bundles[0].named:
                raise InputError(f"{bundles[0].name}: no conversation was found in it; expected {_FORMATS}")
        on_read(total)
    return FileContents(list(reader.conversations.values()), tuple(reader.skipped))


def holds_conversation(path: Path) -> bool:
    """Whether any file in a folder or a ZIP is in a known format."""
    with ExitStack() as stack, _plain_refusals():
        for bundle in open_bundles(path, stack, lambda size: None):
            for source in bundle.sources:
                try:
                    if recognise(source, source.head(None), named=False):
                        return True
                except NotTextError:
                    continue
                except InputError:
                    return True  # reading it gives the cause
    return False


@contextmanager
def _plain_refusals() -> Iterator[None]:
    """A refusal names files, and a name in a ZIP can hold line ends and terminal escapes."""
    try:
        yield
    except InputError as error:
        raise InputError("".join(letter if letter.isprintable() else "\ufffd" for letter in str(error))) from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so the collector would only slow it down."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Reader:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self.conversations: dict[str, Conversation] = {}
        self.skipped: list[Skipped] = []

    def read_bundle(self, bundle: Bundle) -> int:
        """How many conversations it held."""
        count = 0
        skips = Skips(bundle.name, skip_bad=self._options.skip_bad)
        exports = {} if bundle.named else slack_exports(bundle.sources, self._options.encoding)
        for root, sources in exports.items():
            from adapters.files.formats.slack_export import read_slack_export

            count += self._keep(read_slack_export(root, sources, self._options, skips), skips)
        taken = {source.path for sources in exports.values() for source in sources}
        for source in bundle.sources:
            try:
                count += 0 if source.path in taken else self._read_file(source, self._options, named=bundle.named)
            except (NoTranscriptError, NotTextError):
                if bundle.named:
                    raise
                skips.add("a file that holds no conversation", source.path.name)
        self.skipped += skips.skipped
        return count

    def _read_file(self, source: Source, options: ReadOptions, *, named: bool) -> int:
        head = source.head(options.encoding)
        if not head.strip():
            raise NoTranscriptError(f"{source.name}: the file is empty")
        found = options.format or recognise(source, head, named=named)
        if found is None and openings_in(head.split("\n")[:500]):
            raise NoTranscriptError(
                f"{source.name}: it reads as a list or as settings, not as a conversation; "
                "if it is one, pass --input-format plain"
            )
        if found is None:
            raise NoTranscriptError(f"{source.name}: the format is not recognised; expected {_FORMATS}")
        skips = Skips(source.name, skip_bad=options.skip_bad)
        try:
            conversations = READERS[found](Transcript(source, options, skips))
        except OtherDateOrderError:
            return self._read_file(source, replace(options, date_order=DateOrder.MDY), named=named)
        if not conversations and skips.skipped:
            first = skips.skipped[0]
            raise NoTranscriptError(
                f"{source.name}: no messages were found; {', '.join(first.places[:1])}: {first.reason}"
            )
        count = self._keep(conversations, skips)
        self.skipped += skips.skipped
        return count

    def _keep(self, conversations: Iterable[Conversation], skips: Skips) -> int:
        count = 0
        for conversation in conversations:
            merge_into(self.conversations, conversation, skips)
            count += 1
        return count
