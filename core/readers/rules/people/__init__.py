"""Mentions, meetings and requests, and claims about them."""

from collections.abc import Iterator

from core.acts.base import Act
from core.acts.people import Mentioned, Replied
from core.readers.context import Context
from core.readers.rules.people.claims import claims_in
from core.readers.rules.people.meetings import meeting_acts
from core.readers.rules.people.mentions import addressees, mentions_in
from core.readers.rules.people.requests import answers_in, request_in


def read(context: Context) -> Iterator[Act]:
    claims = list(claims_in(context))
    mentions = mentions_in(context, claims)
    yield from mentions
    yield from meeting_acts(context)
    if context.text.strip():
        addressed = addressees(context, mentions)
        request = request_in(context, addressed)
        yield from [request] if request else ()
        # Talk about who was tagged or has replied is no reply.
        if not context.message.unread and not any(isinstance(claim, Mentioned | Replied) for claim in claims):
            yield from answers_in(context, addressed, request)
    yield from claims
