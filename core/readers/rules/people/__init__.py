"""Reading people."""

from collections.abc import Iterator

from core.acts.base import Act
from core.readers.context import Context


def read(context: Context) -> Iterator[Act]:
    yield from ()
