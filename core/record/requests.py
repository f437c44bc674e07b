"""The answers to requests, and who is still to answer."""

from core.acts.people import MENTIONS, Answer, Mention, Request, answer_key
from core.record.entries import LAST_ARRIVAL, Filed, Turn
from core.record.mentions import holders
from core.record.record import Record, acts_in
from core.summary import MentionSummary


def answers_to(record: Record, request: Turn, person_id: str | None = None) -> list[Filed[Answer]]:
    """One person's, or everyone's. The surest and fullest come first, and of those the earliest."""
    answers = record.acts(answer_key(request.id), Answer, request.order)
    theirs = (filed for filed in answers if person_id in (None, filed.turn.message.sender.id))
    return sorted(theirs, key=lambda filed: (not filed.act.sure, filed.act.holding, filed.turn.order))


def list_mentions(record: Record, since: float, until: float) -> tuple[MentionSummary, ...]:
    listed: dict[tuple[str, str], MentionSummary] = {}
    for filed in reversed(list(record.acts(MENTIONS, Mention, (since, 0), (until, LAST_ARRIVAL)))):
        turn, who = filed.turn, holders(record, filed.act.who)
        if not filed.act.sure or len(who) > 1 or record.person(who[0]).name.casefold() == "onrecord":
            continue
        asks = any(filed.act.who in request.act.asked for request in acts_in(turn, Request))
        answers = [each for each in answers_to(record, turn, who[0]) if each.act.sure] if asks else []
        listed[turn.id, who[0]] = MentionSummary(
            source=filed.cite(),
            person=record.person(who[0]).name,
            person_id=who[0],
            asks=asks,
            answer=answers[0].cite() if answers else None,
        )
    return tuple(listed.values())
