"""Reading requests for a go-ahead, and the answers to them."""

from collections.abc import Iterator

from core.acts.base import Act
from core.readers.context import Context
from core.readers.rules.approvals.answers import read_answer, read_ballot
from core.readers.rules.approvals.requests import read_request


def read(context: Context) -> Iterator[Act]:
    yield from read_request(context) or read_answer(context) or read_ballot(context)
