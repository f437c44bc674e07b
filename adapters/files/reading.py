"""Read files, folders and ZIPs of any known format into conversations."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from adapters.files.bundles import open_bundle
from adapters.files.conversation import Reading
from adapters.files.formats.json_file import read_json
from adapters.files.options import ReadOptions
from adapters.files.skips import Skips
from adapters.files.transcript import Transcript


def read_paths(
    paths: Iterable[Path], options: ReadOptions | None = None, progress: Callable[[int, int], None] | None = None
) -> Reading:
    """Read each path ("-" is standard input). `progress` hears the bytes read so far, and their total."""
    options = options or ReadOptions()
    conversations, skipped = [], []
    with ExitStack() as stack:
        for path in paths:
            for source in open_bundle(path, stack, lambda size: None).sources:
                skips = Skips(source.name, skip_bad=options.skip_bad)
                conversations += read_json(Transcript(source, options, skips))
                skipped += skips.skipped
    return Reading(conversations, tuple(skipped))
