"""From a model's logged statements to the acts that build the record."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any, TypeVar

from core.acts.approvals import Approve, AskApproval, Harmless, Hold, Refuse
from core.acts.base import Act, Who
from core.acts.decisions import DECISIONS, TASKS, Basis, Decide, Item, Ref, Task, TaskDone
from core.acts.people import REQUESTS, Answer, Attend, CloseMeeting, OpenMeeting, Request
from core.acts.votes import (
    NO,
    VOTES,
    YES,
    Ballot,
    CloseVote,
    Doubt,
    OpenVote,
    SetVoteRules,
    Threshold,
    VoteRules,
)
from core.readers.context import Context
from core.readers.model import bearing
from core.readers.model.grounding import fingerprint
from core.record.decisions import text_of
from core.record.entries import Filed, Turn
from core.record.mentions import holders
from core.record.record import acts_in
from core.statement import Statement, Verb
from core.text.emoji import emoji_name
from core.text.languages import occurs
from core.text.subjects import terms_of

ItemT = TypeVar("ItemT", bound=Item)

_LOOKED_AT = 300  # characters
_MOST_TERMS = 40
_THRESHOLDS = {"two_thirds": Threshold.TWO_THIRDS, "unanimous": Threshold.UNANIMOUS, "unknown_rule": Threshold.UNKNOWN}


class NotBorneOutError(Exception):
    """The message or the record lacks something that a statement needs."""


class Reader:
    """One statement in its context. `acts` holds what the model read in the same message before it."""

    def __init__(self, said: Statement, context: Context, acts: list[Act]) -> None:
        self.said = said
        self.context = context
        self.acts = acts
        self.words = context.text[slice(*said.span)]
        self.common: dict[str, Any] = {"span": said.span, "sure": said.sure}

    def has(self, flag: str) -> bool:
        return flag in self.said.flags

    @property
    def target(self) -> str:
        if not self.said.about:
            raise NotBorneOutError
        return self.said.about[0]

    def person(self, name: str) -> Who:
        if (who := bearing.person_called(name, self.context)) is None:
            raise NotBorneOutError
        return who

    @property
    def people(self) -> tuple[Who, ...]:
        return tuple(map(self.person, self.said.people))

    def vote(self, message_id: str) -> tuple[str, OpenVote] | None:
        """The vote that a message opened, or that is being held on it."""
        context = self.context
        own = [(context.message.id, act) for act in self.acts if isinstance(act, OpenVote)]
        turn = context.record.turn(message_id)
        later = context.record.acts(VOTES.key, OpenVote, turn.order) if turn and not acts_in(turn, OpenVote) else ()
        others = ((filed.turn.id, filed.act) for filed in (*(acts_in(turn, OpenVote) if turn else ()), *later))
        return next(((key, act) for key, act in (*own, *others) if message_id in (key, act.proposal)), None)

    def item(self, message_id: str | None, kind: type[ItemT], hint: str) -> Filed[ItemT] | None:
        """The decision or task that a message made, or that took over its words. Of several, the nearest to `hint`."""
        record = self.context.record
        if not (turn := record.turn(message_id)):
            return None
        later = record.acts((TASKS if kind is Task else DECISIONS).key, kind, turn.order)
        found = acts_in(turn, kind) or [filed for filed in later if filed.act.adopts == turn.id][:1]
        return max(found, key=lambda filed: len(terms_of(hint) & terms_of(text_of(record, filed))), default=None)


def _call(reader: Reader) -> Iterator[Act]:
    said, context = reader.said, reader.context
    if any(isinstance(act, OpenVote) for act in reader.acts):
        return
    proposal = next(filter(None, map(context.record.turn, said.about)), None)
    options: tuple[str, ...] = ()
    if set(map(_mark, said.options)) == {fingerprint(YES), fingerprint(NO)}:
        options = (YES, NO)
    elif not reader.has("any_person") and all(occurs(label, context.text) for label in said.options):
        options = said.options
    yield OpenVote(
        **reader.common,
        options=options,
        emoji=tuple(each and emoji_name(each) for each in said.emoji) if len(said.emoji) == len(options) else (),
        any_person=reader.has("any_person"),
        multiple=reader.has("multiple"),
        informal=reader.has("informal"),
        hidden=reader.has("hidden"),
        proposal=proposal.id if proposal and not acts_in(proposal, OpenVote) else None,
        rules=_rules(reader),
        terms=_terms(context.text, proposal),
    )


def _terms(text: str, source: Turn | None, *others: str) -> tuple[str, ...]:
    """What the rules will look it up by."""
    texts = (text[:_LOOKED_AT], source.message.text[:_LOOKED_AT] if source else "")
    return tuple(sorted({*others, *(term for each in texts for term in terms_of(each))}))[:_MOST_TERMS]


def _mark(label: str) -> str:
    return label if label.startswith("#") and len(label) == len(fingerprint("")) else fingerprint(label)


def _rules(reader: Reader) -> VoteRules:
    said, context, deadline = reader.said, reader.context, None
    voters = [bearing.person_called(name, context) for name in said.people]
    figures = [*said.numbers[:1], *filter(None, [said.quorum])]
    if not all(bearing.has_figure(figure, context.text) for figure in figures):
        return VoteRules(threshold=Threshold.UNKNOWN)
    with suppress(ValueError):
        moment = datetime.fromisoformat(said.date if "T" in said.date else f"{said.date}T23:59")
        # Where the sender's time zone is not known, it may be the last on earth.
        offset = context.message.sender.utc_offset
        deadline = moment.replace(tzinfo=UTC).timestamp() - (-12 * 3600 if offset is None else offset)
    return VoteRules(
        voters=tuple(filter(None, voters)) if all(voters) else (),
        unknown_voters=not all(voters),
        quorum=said.quorum,
        needed=next(iter(said.numbers), None),
        threshold=next((each for flag, each in _THRESHOLDS.items() if reader.has(flag)), None),
        veto=reader.has("veto"),
        deadline=deadline if deadline and deadline > context.message.at > 0 else None,
    )


def _vote_rule(reader: Reader) -> Iterator[Act]:
    vote = reader.vote(reader.target) if reader.said.about else None
    yield SetVoteRules(**reader.common, vote=vote and vote[0], rules=_rules(reader))


def _ballot(reader: Reader) -> Iterator[Act]:
    said, context = reader.said, reader.context
    votes = list(filter(None, map(reader.vote, said.about)))
    is_placed = len(said.about) == 1
    if not votes and is_placed and (turn := context.record.turn(reader.target)):
        is_motion = bool({fingerprint(YES), fingerprint(NO)} & set(map(_mark, said.options)))
        opened = OpenVote(
            span=said.span, options=(YES, NO) * is_motion, informal=True, proposal=turn.id, terms=_terms("", turn)
        )
        votes = [(context.message.id, opened)]
        yield opened
    latest = [*context.in_thread(VOTES, OpenVote), *context.lately(VOTES, OpenVote)][:1]
    voters = [bearing.person_called(name, context) for name in said.people]
    relayed = [who for who in voters if who and who != (context.message.sender.id,)]
    for vote, call in votes or [(filed.turn.id, filed.act) for filed in latest]:
        named = [bearing.option_called(label, call, context) for label in said.options]
        options = tuple(filter(None, named)) if all(named) else ()
        is_plain = bool(votes) and is_placed and all(voters) and (len(options) == 1 or call.multiple)
        ballot = Ballot(
            span=said.span,
            sure=said.sure and (reader.has("withdraw") or is_plain) and bearing.chooses(options, context),
            vote=vote,
            options=options,
            withdraws=reader.has("withdraw"),
            binding=not reader.has("nonbinding"),
        )
        if reader.has("conditional"):
            ballot = replace(ballot, sure=False, doubt=Doubt.CONDITIONAL)
        yield from (replace(ballot, sure=False, voter=who, doubt=Doubt.RELAYED) for who in relayed)
        if len(relayed) < max(1, len(voters)):
            yield ballot


def _close_vote(reader: Reader) -> Iterator[Act]:
    if vote := reader.vote(reader.target):
        yield CloseVote(**reader.common, vote=vote[0])


def _open_meeting(reader: Reader) -> Iterator[Act]:
    yield OpenMeeting(**reader.common, title=reader.said.subject or "meeting", elsewhere=reader.has("elsewhere"))


def _attend(reader: Reader) -> Iterator[Act]:
    own = (reader.context.message.sender.id,)
    for who in reader.people or [own]:
        yield Attend(
            **reader.common, meeting=reader.target, who=() if who == own else who, absent=reader.has("negated")
        )


def _request(reader: Reader) -> Iterator[Act]:
    if not any(isinstance(act, Request) for act in reader.acts):
        asked = (bearing.person_called(name, reader.context) for name in reader.said.people)
        yield Request(**reader.common, asked=tuple(filter(None, asked)))


def _answer(reader: Reader) -> Iterator[Act]:
    latest = [filed.turn.id for filed in reader.context.lately(REQUESTS, Request)[:1] if not reader.said.sure]
    for request in reader.said.about or latest:
        yield Answer(**reader.common, request=request, holding=reader.has("holding"))


def _item(reader: Reader, kind: type[Item]) -> dict[str, Any]:
    said, record = reader.said, reader.context.record
    source = next(filter(None, map(record.turn, said.about)), None)
    own = terms_of(reader.words)
    stands_alone = bool(said.value) if kind is Decide else len(own - terms_of(said.value)) > 2
    replaced = reader.item(said.replaces, kind, reader.words)
    if kind is Task and source and acts_in(source, Task):
        replaced = replaced or reader.item(source.id, kind, reader.words)
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(said.date[:10]).isoformat()
    return reader.common | {
        "adopts": source.id if source and not stands_alone else None,
        "replaces": replaced and Ref(replaced.turn.id, replaced.act.part),
        "date": day if said.value else None,
        "terms": _terms(f"{said.subject}. {reader.words}", source, *(replaced.act.terms if replaced else ())),
    }


def _decide(reader: Reader) -> Iterator[Act]:
    said, fields = reader.said, _item(reader, Decide)
    yield Decide(
        **fields,
        subject=said.subject,
        value=said.value,
        question=None if fields["adopts"] else next(iter(said.about), None),
        basis=Basis.ANNOUNCED if said.act is Verb.ANNOUNCE else Basis.SETTLED,
    )


def _task(reader: Reader) -> Iterator[Act]:
    fields = _item(reader, Task)
    for owner in reader.people or [()]:
        yield Task(**fields, owner=owner, due=reader.said.value)
        fields["replaces"] = None


def _task_done(reader: Reader) -> Iterator[Act]:
    if task := reader.item(reader.target, Task, reader.words):
        is_owner = not task.act.owner or reader.context.message.sender.id in holders(
            reader.context.record, task.act.owner
        )
        yield TaskDone(span=reader.said.span, sure=reader.said.sure and is_owner, task=Ref(task.turn.id, task.act.part))


def _ask_approval(reader: Reader) -> Iterator[Act]:
    yield AskApproval(**reader.common, needed=max(1, *reader.said.numbers[:1], 1))


def _approve(reader: Reader) -> Iterator[Act]:
    context, span = reader.context, (0, len(reader.context.text))
    request = context.record.turn(reader.target)
    is_an_order = reader.target == context.message.id
    echoes = request is not None and bearing.shares_a_term(context.text, request.message.text)
    is_plain = (is_an_order or echoes or bearing.assents(context.text)) and not bearing.has_condition(context.text)
    for each in reader.said.about:
        yield Approve(span=span, sure=reader.said.sure and is_plain, request=each)


def _harmless(reader: Reader) -> Iterator[Act]:
    # "Hold off on the other one" may be harmless here, if it was read as an answer to the other one.
    is_explained = any(isinstance(act, Hold | Refuse) and act.sure for act in reader.acts)
    if reader.said.about and (is_explained or not bearing.sounds_alarmed(reader.context.text)):
        yield Harmless(**reader.common, requests=reader.said.about)


READERS: dict[Verb, Callable[[Reader], Iterator[Act]]] = {
    Verb.CALL: _call,
    Verb.VOTE_RULE: _vote_rule,
    Verb.BALLOT: _ballot,
    Verb.CLOSE_VOTE: _close_vote,
    Verb.OPEN_MEETING: _open_meeting,
    Verb.CLOSE_MEETING: lambda it: (CloseMeeting(**it.common, meeting=each) for each in it.said.about),
    Verb.ATTEND: _attend,
    Verb.REQUEST: _request,
    Verb.ANSWER: _answer,
    Verb.DECIDE: _decide,
    Verb.ANNOUNCE: _decide,
    Verb.TASK: _task,
    Verb.TASK_DONE: _task_done,
    Verb.ASK_APPROVAL: _ask_approval,
    Verb.APPROVE: _approve,
    Verb.REFUSE: lambda it: (Refuse(**it.common, request=each, plain=it.has("bare")) for each in it.said.about),
    Verb.HOLD: lambda it: (Hold(**it.common, request=each) for each in it.said.about),
    Verb.HARMLESS: _harmless,
}
