"""Tools' runs and edits, and claims of finished work."""

from collections.abc import Iterator

from core.acts.base import Act
from core.acts.work import COMMIT, PUSH, WORK_DONE
from core.readers.context import Context
from core.readers.rules.work.claims import claims_in
from core.readers.rules.work.runs import acts_of


def read(context: Context) -> Iterator[Act]:
    message = context.message
    if message.tool:
        yield from acts_of(message.tool)
    claims = claims_in(context)
    if claims and not (message.sender.bot or message.tool or next(context.record.turns(WORK_DONE), None)):
        # Among people alone, "committed" and "the blood tests passed" are talk.
        claims = [each for each in claims if not each.off_branch and (each.commit or each.check not in (COMMIT, PUSH))]
    yield from claims
