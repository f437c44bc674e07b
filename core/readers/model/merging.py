"""One reading from a model's and the rules'. The model's leads, and where the two differ an act is only possible."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from core.acts.approvals import Approve, Approved, AskApproval, Harmless, Stance
from core.acts.base import Act, Claim
from core.acts.decisions import Accept, Fit, Item, Propose
from core.acts.people import Answer, Attend, Mention, Request
from core.acts.votes import VOTES, Ballot, Count, OpenVote
from core.acts.work import Worked
from core.events import Reading
from core.readers.context import Context
from core.readers.model import acts, claims
from core.statement import Statement, Verb

_READERS = acts.READERS | claims.READERS
_ORDER = {verb: position for position, verb in enumerate(Verb)}  # a call comes before the ballot cast with it
_MODULES = {each.__module__ for each in (Ballot, Answer, Item, Stance)}
_NOT_A_MODELS = (Mention, Propose, Accept, Harmless)  # its silence on these is no disagreement
_ASK_OR_ANSWER = (OpenVote, AskApproval, Ballot, Stance, Item)
_LEAVE_DOUBT = (Ballot, Answer, Attend, Stance)
_MUST_AGREE = ("vote", "votes", "request", "requests", "meeting", "meetings", "people", "option", "options")


def reading_in(context: Context) -> Reading | None:
    """Of the message's present wording."""
    for _, event in context.events:
        if isinstance(event, Reading) and event.edited_at == context.message.edited_at:
            return event
    return None


def acts_of(reading: Reading, context: Context) -> list[Act]:
    read: list[Act] = []
    for said in sorted(reading.statements, key=lambda each: _ORDER[each.act]):
        with suppress(acts.NotBorneOutError):
            said = said if reading.model else _on_the_latest_vote(said, context)
            read += list(_READERS[said.act](acts.Reader(said, context, read))) if said.act in _READERS else ()
    return list(dict.fromkeys(read))


def merged(by_rules: Sequence[Act], reading: Reading, context: Context) -> list[Act]:
    # The rules read a claim of work in more detail, such as its tool and commit.
    left_out = (Approved, Worked) if any(isinstance(act, Worked) for act in by_rules) else (Approved,)
    by_model = [act for act in acts_of(reading, context) if not isinstance(act, left_out)]
    if not (reading.complete and reading.model) or any(isinstance(act, OpenVote) and act.counts for act in by_rules):
        added = [act for act in by_model if not any(rule.sure and _are_rivals(act, rule) for rule in by_rules)]
        return [*(rule for rule in by_rules if not any(_are_rivals(act, rule) for act in added)), *added]
    has_no_ballot = any(said.act is Verb.NO_BALLOT and said.sure for said in reading.statements)
    # A model that reports a call or a ballot need not add that it is a question or an answer.
    is_implied = any(isinstance(act, _ASK_OR_ANSWER) for act in by_model)
    standing = (*_NOT_A_MODELS, Request, Answer) if is_implied else _NOT_A_MODELS
    result = [_checked(act, [rule for rule in by_rules if rule.sure and _are_rivals(act, rule)]) for act in by_model]
    for rule in by_rules:
        rivals = [act for act in by_model if _are_rivals(act, rule)]
        is_claimed = any(isinstance(act, Claim) and _overlap(act, rule) for act in by_model)
        if rivals:
            if rule.sure and isinstance(rule, Ballot | Stance) and all(_clash(act, rule) for act in rivals):
                result.append(replace(rule, sure=False))
        elif isinstance(rule, standing) or type(rule).__module__ not in _MODULES:
            result.append(rule)
        elif rule.sure:
            result += [] if is_claimed and isinstance(rule, Item | Claim) else [replace(rule, sure=False)]
        elif isinstance(rule, _LEAVE_DOUBT) and not (isinstance(rule, Ballot) and (has_no_ballot or is_claimed)):
            result.append(rule)
    return sorted(result, key=lambda act: act.span[0])


def agreed(by_rules: Approved | None, reading: Reading, context: Context) -> Approved | None:
    """For the claim that the gate was handed."""
    by_model = [act for act in acts_of(reading, context) if isinstance(act, Approved)]
    if len(by_model) != 1:
        return by_rules and replace(by_rules, sure=False)
    differ = by_rules and by_rules.request and (by_rules.request, by_rules.by) != (by_model[0].request, by_model[0].by)
    return replace(by_model[0], sure=False) if differ else by_model[0]


def _checked(act: Act, sure_rivals: Sequence[Act]) -> Act:
    agreeing = [rule for rule in sure_rivals if not _clash(act, rule)]
    if sure_rivals and not agreeing:
        return replace(act, sure=False)
    for rule in agreeing:
        if isinstance(act, OpenVote) and isinstance(rule, OpenVote):
            rules = rule.rules if rule.rules != OpenVote(span=act.span).rules else act.rules
            options = act.options or rule.options
            return replace(act, options=options, emoji=rule.emoji or act.emoji, rules=rules, informal=rule.informal)
        if isinstance(act, AskApproval) and isinstance(rule, AskApproval):
            return replace(act, needed=max(act.needed, rule.needed))
    return act


def _are_rivals(act: Act, rule: Act) -> bool:
    """Whether two acts are readings of the same thing."""
    if isinstance(act, Stance | Harmless) and isinstance(rule, Stance | Harmless):
        ours, theirs = _values(act, "request") | _values(act, "requests"), _values(rule, "request")
        return not theirs or not ours.isdisjoint(theirs)
    is_anothers = any(getattr(act, name, ()) != getattr(rule, name, ()) for name in ("voter", "who"))
    return type(act) is type(rule) and not is_anothers and (_overlap(act, rule) or not isinstance(act, Claim))


def _clash(act: Act, rule: Act) -> bool:
    if type(act) is not type(rule):
        return isinstance(act, Approve | Harmless) and not isinstance(rule, Approve | Harmless)
    if isinstance(act, OpenVote) and isinstance(rule, OpenVote):
        return bool(act.options and rule.options) and len(act.options) != len(rule.options)
    if isinstance(act, Count) and isinstance(rule, Count) and (act.others or rule.others):
        return {act.number, *act.others}.isdisjoint({rule.number, *rule.others})
    is_same_source = all(getattr(act, name, None) == getattr(rule, name, None) for name in ("item", "message"))
    fits = {getattr(act, "fit", None), getattr(rule, "fit", None)} if is_same_source else set()
    pairs = ((_values(act, name), _values(rule, name)) for name in _MUST_AGREE)
    return (
        any(getattr(act, name, None) != getattr(rule, name, None) for name in ("negated", "number", "withdraws"))
        or fits == {Fit.SAME, Fit.DIFFERENT}
        or any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)
    )


def _values(act: Act, name: str) -> set[object]:
    value = getattr(act, name, None) or ()
    return {each.casefold() if isinstance(each, str) else each for each in (value if type(value) is tuple else [value])}


def _overlap(one: Act, other: Act) -> bool:
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]


def _on_the_latest_vote(said: Statement, context: Context) -> Statement:
    """Readings in stores of schema 0009 name no model and point at nothing: the model saw only the latest vote."""
    is_on_a_vote = said.act in (Verb.BALLOT, Verb.VOTE_COUNT, Verb.VOTE_TARGET, Verb.VOTE_OUTCOME)
    latest = [*context.in_thread(VOTES, OpenVote), *context.lately(VOTES, OpenVote)][:is_on_a_vote]
    return replace(said, about=tuple(filed.turn.id for filed in latest))
