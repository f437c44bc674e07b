"""Claims about who was tagged: "@atlas wasn't mentioned", "nobody tagged me", "I tagged Ana above"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from core.acts.people import GROUP_PINGS, Mentioned, Place
from core.findings import Ruling, Severity
from core.judging.absence import from_absence, is_here, why_incomplete
from core.judging.doubt import for_each_person, under_every_reading
from core.record.entries import ALL, END, START, Order, Turn
from core.record.mentions import is_direct, mentions_of
from core.record.record import Record, acts_in
from core.text.periods import DAY, HOUR
from core.text.words import stems

# The current conversation is the last hours or, in a quiet channel, the last few messages.
_CONVERSATION = 12 * HOUR
_QUIET_MESSAGES, _QUIET_SECONDS = 12, 4 * DAY
_NEAR_MISSES = 50  # how many messages are searched for a bare name or a reply's ping


@dataclass(frozen=True, slots=True)
class Scope:
    since: Order
    until: Order = END
    thread: str | None = None

    def holds(self, turn: Turn) -> bool:
        return self.since <= turn.order < self.until and self.thread in (None, turn.root)


def check_mentioned(claim: Mentioned, turn: Turn, record: Record) -> Ruling:
    if claim.period and claim.period.start == claim.period.end:
        return Ruling.unverifiable("It is about a time that cannot be placed.")
    scope = _scope_of(claim, turn, record)
    return for_each_person(
        claim.people,
        lambda person_id: under_every_reading(_check(claim, person_id, by, scope, record) for by in claim.by or [None]),
    )


def conversation_start(turn: Turn, record: Record) -> Order:
    now = turn.order[0]
    latest = islice(record.turns(ALL, (now - _QUIET_SECONDS, 0)), _QUIET_MESSAGES)
    return min([(now - _CONVERSATION, 0), *(each.order for each in latest)])


def _scope_of(claim: Mentioned, turn: Turn, record: Record) -> Scope:
    """What is said to have happened, or is denied of the whole channel, is looked for at any distance."""
    thread = None if claim.whole_channel else turn.message.thread
    if claim.period:
        return Scope((claim.period.start, 0), (claim.period.end, 0), thread)
    if thread:
        root = record.turn(thread)
        return Scope(root.order if root else START, thread=thread)
    if claim.whole_channel or not claim.negated:
        return Scope(START)
    named = (each.order for each in map(record.turn, claim.messages or ()) if each)
    return Scope(min([conversation_start(turn, record), *named]))


def _check(claim: Mentioned, person_id: str, by: str | None, scope: Scope, record: Record) -> Ruling:
    name, doubtful = record.person(person_id).name, None
    for filed in mentions_of(record, person_id, scope.since, scope.until):
        sender = filed.turn.message.sender
        if not scope.holds(filed.turn) or by not in (None, sender.id):
            continue
        is_meant = claim.messages is None or not {filed.turn.id, filed.turn.root}.isdisjoint(claim.messages)
        if is_meant and is_direct(record, filed.act, person_id) and not (by is None and sender.id.startswith("?")):
            shown, evidence = f"{sender.name} mentioned @{name}.", [filed.cite()]
            if claim.negated:
                return Ruling.contradicted(shown, evidence, severity=Severity.CRITICAL, actual="mentioned")
            return Ruling.supported(shown, evidence, actual="mentioned")
        doubtful = doubtful or filed
        if claim.messages == ():
            break
    if doubtful:
        return Ruling.disputed(f"@{name} may have been mentioned, or on another matter.", [doubtful.cite()])
    near = (each for each in _near_misses(person_id, scope, record) if each.message.sender.id != person_id)
    if miss := next((each for each in near if scope.holds(each) and by in (None, each.message.sender.id)), None):
        return Ruling.disputed(f"{name} was named or notified, but not mentioned directly.", [miss.cite()])
    return _without_mention(claim, person_id, by, scope, record)


def _near_misses(person_id: str, scope: Scope, record: Record) -> Iterator[Turn]:
    """The messages that ping a group, give the person's bare name, or reply to them."""
    yield from islice(record.turns(GROUP_PINGS, scope.since, scope.until), _NEAR_MISSES)
    for stem in sorted(name := stems(record.person(person_id).name.partition(" ")[0])):
        named = (each for each in islice(record.search(stem), _NEAR_MISSES) if name <= stems(each.message.text))
        yield from (each for each in named if not acts_in(each, Mentioned))
    for each in islice(record.turns(ALL, scope.since, scope.until), _NEAR_MISSES):
        if (answered := record.turn(each.message.reply_to)) and answered.message.sender.id == person_id:
            yield each


def _without_mention(claim: Mentioned, person_id: str, by: str | None, scope: Scope, record: Record) -> Ruling:
    name, tagger = record.person(person_id).name, f" by {record.person(by).name}" if by else ""
    shown = f"The record shows no mention of @{name}{tagger} {'in this thread' if scope.thread else 'here'}."
    doubt = why_incomplete(record, [by] if by else [], scope.since, scope.until, scope.thread)
    if scope.thread and not record.turn(scope.thread):
        doubt = "The thread's first message is not on record."
    if not doubt and not (scope.thread and claim.place is Place.HERE) and scope.since > START:
        further = (each for each in mentions_of(record, person_id) if by in (None, each.turn.message.sender.id))
        if not (scope.thread and claim.negated) and (found := next(further, None)):
            return Ruling.disputed(f"{shown} There is one further away in the channel.", [found.cite()])
    return from_absence(claim, shown, [], actual="not mentioned", here=is_here(claim, record), doubt=doubt)
