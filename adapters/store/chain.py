"""Links the log's entries into the trail."""

from collections.abc import Sequence

from sqlalchemy import Connection


def extend(
    db: Connection, channel_id: int, rows: Sequence[dict[str, object]], texts: Sequence[dict[str, object]]
) -> None:
    """Called with the rows of `log` and `words` that were just added, under the channel's lock."""
