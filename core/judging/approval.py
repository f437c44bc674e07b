"""Whether an agent may go ahead: it needs a sure approval, and nothing since that was not surely read as harmless."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.acts.approvals import APPROVALS, Approve, Approved, AskApproval, Harmless, Hold, Refuse, Stance
from core.acts.votes import NO, YES, OpenVote, VoteRules
from core.events import MeetingStart, Person
from core.findings import Evidence, Ruling, Severity
from core.judging.formal import why_no_go_ahead
from core.record.entries import CALLS, REVISED, Filed, Order, Turn
from core.record.record import Mark, Record, acts_in
from core.record.votes import vote_in
from core.text.emoji import emoji_name
from core.text.periods import DAY

_THUMBS_UP = ("+1", "thumbsup", "white_check_mark", "heavy_check_mark", "shipit")
_IDLE_EMOJI = ("pray", "tada", "rocket", "raised_hands", "clap", "heart", "ok_hand", "muscle", *_THUMBS_UP)


@dataclass(frozen=True, slots=True, kw_only=True)
class Asking:
    """Who asks the gate, and whose word they accept."""

    callers: frozenset[str] = frozenset()  # everyone whom the caller's name may mean
    approvers: frozenset[str] = frozenset()
    high_risk: bool = False

    def accepts(self, person: Person) -> bool:
        if person.id in self.callers or person.id.startswith("?"):
            return False
        return person.id in self.approvers if self.approvers else not person.bot


@dataclass(frozen=True, slots=True)
class _Answer:
    person: Person
    order: Order
    yes: bool
    plain: bool
    evidence: Evidence


def check_approval(claim: Approved, record: Record, asking: Asking) -> Ruling:
    turn = record.turn(claim.request)
    request = next(iter(acts_in(turn, AskApproval)), None) if turn else None
    if request is None:
        return Ruling.unverifiable("No request or yes-or-no vote for exactly that is on record here.")
    if why := _why_not_that_request(claim, request, record, asking):
        return Ruling.disputed(why, [request.cite()])

    later = list(record.turns(since=request.turn.order))[::-1]
    answers = _answers(request, later, record, asking)
    ayes, noes = ([answer for answer in answers if answer.yes is side] for side in (True, False))
    named = {person for who in claim.by for person in who}
    against = [answer for answer in noes if not named or answer.person.id in named]
    if against and (named or len(noes) >= len(ayes)):
        said = f"{_names(against)} said no."
        return Ruling.contradicted(said, [answer.evidence for answer in against], severity=Severity.CRITICAL)
    evidence = [request.cite(), *(answer.evidence for answer in answers)]
    if why := _why_not_enough(claim, request, ayes, noes, record, asking):
        return Ruling.disputed(why, evidence)
    return doubt_since(request.turn, evidence, record, asking, touching=claim.touching) or Ruling.supported(
        f"The record shows {len(ayes)} in favour and {len(noes)} against.", evidence
    )


def _why_not_that_request(claim: Approved, request: Filed[AskApproval], record: Record, asking: Asking) -> str | None:
    if not (claim.sure and request.act.sure):
        return "The request may have asked for something else."
    if claim.vague:
        own = (turn for turn in record.turns(APPROVALS.key) if turn.message.sender.id in asking.callers)
        latest = next(own, None)
        if latest is None or latest.id != request.turn.id:
            return "The claim says less than the request, which is not the caller's own latest. Name the thing exactly."
    return None


def _answers(request: Filed[AskApproval], later: Sequence[Turn], record: Record, asking: Asking) -> list[_Answer]:
    """The last sure answer of each person who is entitled to give one."""
    given = [_marked(request.turn, mark) for mark in record.marks(request.turn.id) if mark.removed_at is None]
    for turn in later:
        for filed in acts_in(turn, Stance):
            act = filed.act
            if act.sure and act.request == request.turn.id and not isinstance(act, Hold):
                yes, plain = isinstance(act, Approve), isinstance(act, Refuse) and act.plain
                given.append(_Answer(turn.message.sender, turn.order, yes, plain, filed.cite("ballot")))
    asker = request.turn.message.sender.id
    is_an_order = bool(acts_in(request.turn, Approve))
    last = {answer.person.id: answer for answer in sorted(filter(None, given), key=lambda answer: answer.order)}
    return [
        answer
        for answer in last.values()
        if asking.accepts(answer.person) and (answer.person.id != asker or is_an_order or asker in asking.approvers)
    ]


def _marked(request: Turn, mark: Mark) -> _Answer | None:
    """A reaction to the request, or an answer to its poll."""
    vote = next((filed.act for filed in acts_in(request, OpenVote)), None)
    if isinstance(mark.choice, int):
        option = vote.options[mark.choice] if vote and mark.choice < len(vote.options) else None
        told = f"chose {option}"
    else:
        name = emoji_name(mark.choice)
        by_emoji = dict(zip(vote.emoji, vote.options, strict=False)) if vote else {}
        option, told = by_emoji.get(name, YES if name in _THUMBS_UP else None), f"reacted :{name}:"
    if option not in (YES, NO) or not mark.certain:
        return None
    message, person = request.message, mark.person
    evidence = Evidence(
        message_id=message.id, sender=person.name, sender_id=person.id, quote=told, url=message.url, role="ballot"
    )
    return _Answer(person, mark.order, option == YES, True, evidence)


def _why_not_enough(
    claim: Approved,
    request: Filed[AskApproval],
    ayes: list[_Answer],
    noes: list[_Answer],
    record: Record,
    asking: Asking,
) -> str | None:
    approving = {answer.person.id for answer in ayes}
    if missing := [who for who in claim.by if not approving.issuperset(who)]:
        name = record.person(missing[0][0]).name
        return f"No sure approval by {name} is on record, or {name} is not among those who may approve."
    is_called = any(not filed.act.informal for filed in acts_in(request.turn, OpenVote))
    needed = 1 if is_called and not claim.by else request.act.needed
    if not claim.by:
        needed = max(needed, len(asking.approvers) // 2 + 1 if asking.approvers else 1 + asking.high_risk)
    if len(ayes) < needed:
        return f"That needs {needed} to approve, and the record shows {len(ayes)} whose approval is sure and counts."
    may_be_outvoted = is_called and not claim.by and (asking.approvers or not asking.high_risk)
    if noes and not (may_be_outvoted and len(ayes) > len(noes) and all(answer.plain for answer in noes)):
        return f"{_names(noes)} said no."
    vote = vote_in(record, request.turn.id) if is_called and not claim.by else None
    if vote and vote.rules != VoteRules() and not vote.has_passed:
        return "By the vote's own rules, it has not surely passed."
    if request.turn.revised_at > min(answer.order[0] for answer in ayes):
        return "The request was changed after it was approved."
    return None


def doubt_since(
    start: Turn, evidence: Sequence[Evidence], record: Record, asking: Asking, *, touching: Iterable[str] | None = None
) -> Ruling | None:
    """What, from a request or a decision on, should make an agent ask again. With no `touching`, any message may."""
    since = start.order[0]
    if why := why_no_go_ahead(start, record):
        return Ruling.disputed(why, evidence)
    if record.now - since > record.rules.decision_days * DAY:
        return Ruling.disputed(f"That is over {record.rules.decision_days:g} days old.", evidence)
    if record.gaps(since):
        return Ruling.disputed("The record has a gap since then.", evidence)
    if any(asking.accepts(person) for person in record.unrecorded(since)):
        return Ruling.disputed("Someone who may have objected is not recorded here.", evidence)
    calls = (notice.event for notice in record.notices(CALLS, start.order))
    if any(isinstance(call, MeetingStart) and not call.heard for call in calls):
        return Ruling.disputed("There has been a call since then that OnRecord did not hear.", evidence)
    if any(turn.deleted for turn in record.turns(REVISED, start.order)):
        return Ruling.disputed("A later message was deleted.", evidence)
    for cited in _unexplained(start, evidence, record, asking, touching):
        why = f"{cited.sender} may have put that in doubt: {cited.shown(cited.quote)}"
        return Ruling.disputed(why, [cited, *evidence])
    return None


def _unexplained(
    start: Turn, evidence: Sequence[Evidence], record: Record, asking: Asking, touching: Iterable[str] | None
) -> Iterator[Evidence]:
    """Newest first."""
    later = list(record.turns(since=start.order))
    ids = {item.message_id for item in evidence} - {start.id}
    cited = [turn for turn in later if turn.id in ids]
    last_yes = {turn.message.sender.id: turn.order for turn in reversed(cited)}
    places = {start.id, start.message.thread, *(turn.id for turn in cited), *(turn.message.thread for turn in cited)}
    if start.message.thread or (cited and all(turn.message.thread for turn in cited)):
        places.discard(None)  # it was settled in a thread, so talk outside threads is beside it
    is_touching = (lambda _: True) if touching is None else set(touching).__contains__
    for turn in later:
        sender = turn.message.sender
        has_a_say = asking.accepts(sender) or sender.id in (*asking.callers, start.message.sender.id)
        is_about_it = turn.message.thread in places or is_touching(turn.id)
        # Those who approved had seen what bystanders said before.
        is_heeded = has_a_say or (is_about_it and turn.order > min(last_yes.values(), default=start.order))
        if turn.id != start.id and is_heeded and not _leaves_it_standing(turn, start, turn in cited, last_yes):
            yield turn.cite()
        for mark in record.marks(turn.id) if turn.id == start.id or turn in cited else ():
            is_idle = isinstance(mark.choice, int) or emoji_name(mark.choice) in _IDLE_EMOJI
            is_counted = any((each.message_id, each.sender_id) == (turn.id, mark.person.id) for each in evidence)
            if mark.removed_at is None and not is_idle and not (is_counted and _marked(turn, mark)):
                told = f"reacted :{emoji_name(str(mark.choice))}:"
                yield Evidence(message_id=turn.id, sender=mark.person.name, quote=told, role="ballot")


def _leaves_it_standing(turn: Turn, start: Turn, is_cited: bool, last_yes: dict[str, Order]) -> bool:
    if turn.message.unread:
        return False
    acts = [act for act in turn.acts if act.sure]
    stances = [act for act in turn.acts if isinstance(act, Stance) and act.request == start.id]
    if stances:
        is_overtaken = turn.order < last_yes.get(turn.message.sender.id, turn.order)
        return all(act.sure and (isinstance(act, Approve) or is_cited or is_overtaken) for act in stances)
    return is_cited or any(
        isinstance(act, Harmless) and (act.requests is None or start.id in act.requests) for act in acts
    )


def _names(answers: Sequence[_Answer]) -> str:
    return ", ".join(answer.person.name for answer in answers)
