"""The votes on record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import islice
from operator import attrgetter

from core.acts.base import UNREAD, Unread
from core.acts.votes import (
    ABSTAIN,
    NO,
    PERSON_MARK,
    VOTE_RULES,
    VOTES,
    YES,
    Ballot,
    CloseVote,
    OpenVote,
    SetVoteRules,
    VoteRules,
    vote_key,
)
from core.record.ballots import ANY, OUT, Cast, marked, worded
from core.record.entries import END, LAST_ARRIVAL, Filed, Order, Turn
from core.record.formal import FormalVote, formal_vote
from core.record.record import Record, acts_in
from core.record.tally import Tally, Vote
from core.summary import BallotSummary, OptionSummary, VoteSummary
from core.text.periods import DAY

_MOST_STANDING_RULES = 20


def vote_in(record: Record, vote_id: str) -> Vote | None:
    """The vote that a message opened, as it stood at the record's moment."""
    turn = record.turn(vote_id)
    if turn is None or not (opened := acts_in(turn, OpenVote)):
        return None
    if terms := turn.message.terms:
        return formal_vote(opened[0], terms, record)
    call, key = opened[0].act, vote_key(vote_id)
    turns = list(record.turns(key, turn.order))[::-1]
    closing = next((each for each in turns if any(one.act.sure for one in acts_in(each, CloseVote, key))), None)
    stated = [filed.act for each in turns for filed in acts_in(each, SetVoteRules, key)]
    rules = _rules([] if call.informal else _standing_rules(record, turn.order), call.rules, stated)
    end = min(closing.order if closing else END, END if rules.deadline is None else (rules.deadline, LAST_ARRIVAL))
    proposal = record.turn(call.proposal)

    ballots = [filed for each in turns for filed in acts_in(each, Ballot, key)[::-1]]
    casts = [cast for filed in ballots for cast in worded(filed, record)]
    casts += (cast for each in (turn, proposal) if each for cast in marked(each, call, record))
    casts += _unread(turn, end, record)
    casts.sort(key=attrgetter("order"))
    spellings = {option.casefold(): option for cast in reversed(casts) for option in sorted(cast.options)}
    spellings.update((option.casefold(), option) for option in call.options)
    casts = [_under_rules(cast, rules, end, spellings) for cast in casts]

    # Where nobody called the vote, its beginning may be what a gap hides.
    since = (proposal or turn).order[0] - DAY * call.informal
    gaps = (gap for gap in record.gaps(since) if gap.thread in (None, turn.root) and gap.at <= end[0])
    return Vote(
        turn=turn,
        call=call,
        question=proposal.cite() if proposal else opened[0].cite(),
        rules=rules,
        labels=_labels(call, casts, [filed.act for filed in ballots], record),
        casts=tuple(casts),
        closing=closing,
        unrecorded=tuple(record.unrecorded(turn.order[0])),
        whole=next(gaps, None) is None,
    )


def label_of(option: str, record: Record) -> str:
    return record.person(option[1:]).name if option.startswith(PERSON_MARK) else option


def _labels(call: OpenVote, casts: list[Cast], ballots: list[Ballot], record: Record) -> dict[str, str]:
    """Where the call names no options, the certain ballots show whether it is a motion."""
    chosen = {option for cast in casts if not cast.doubt for option in cast.options} - {OUT, ABSTAIN}
    offered = call.options or ((YES, NO) if chosen and chosen <= {YES, NO} else ())
    named = (option for cast in casts for option in sorted(cast.options) if option not in (ANY, OUT, ABSTAIN))
    labels = {option: label_of(option, record) for option in (*offered, *named)}
    for option in labels.keys() & {ballot.options[0] for ballot in ballots if ballot.heard_as}:
        [(word, _)] = Counter(ballot.heard_as for ballot in ballots if option in ballot.options).most_common(1)
        labels[option] = word or option
    return labels


def _standing_rules(record: Record, before: Order) -> list[SetVoteRules]:
    newest = islice(record.acts(VOTE_RULES, SetVoteRules, until=before), _MOST_STANDING_RULES)
    return [filed.act for filed in newest][::-1]


def _rules(standing: Sequence[SetVoteRules], called: VoteRules, stated: Sequence[SetVoteRules]) -> VoteRules:
    """Each later statement overrides only what it names."""
    rules = VoteRules()
    for each in (*(act.rules for act in standing), called, *(act.rules for act in stated)):
        rules = replace(rules, **{field.name: value for field in fields(each) if (value := getattr(each, field.name))})
    return rules


def _unread(call: Turn, end: Order, record: Record) -> Iterator[Cast]:
    """What was not read may be any ballot of its sender."""
    for filed in record.acts(UNREAD, Unread, call.order, end):
        turn, why = filed.turn, "some of the message could not be read"
        if turn.message.thread in (None, call.root):
            options, source = frozenset((ANY,)), turn.cite("ballot")
            yield Cast(voter=turn.message.sender, options=options, order=turn.order, source=source, doubt=why)


def _under_rules(cast: Cast, rules: VoteRules, end: Order, spellings: dict[str, str]) -> Cast:
    options = frozenset(spellings[option.casefold()] for option in cast.options)
    if rules.voters and not any(cast.voter.id in who for who in rules.voters):
        return replace(cast, options=options, binding=False, doubt="they are not among the voters")
    if cast.order > end:
        return replace(cast, options=options, late=True, doubt="it came after the vote had closed")
    if not cast.binding:
        return replace(cast, options=options, doubt="it is not binding")
    return cast if options == cast.options else replace(cast, options=options)


def votes_between(record: Record, since: float, until: float) -> Iterator[Vote]:
    """The votes that were called, or had a ballot, in a period. Newest first."""
    for filed in record.acts(VOTES.key, OpenVote, (since - VOTES.seconds, 0), (until, LAST_ARRIVAL)):
        if _was_active(filed, since, record) and (vote := vote_in(record, filed.turn.id)):
            yield vote


def _was_active(filed: Filed[OpenVote], since: float, record: Record) -> bool:
    return filed.turn.order[0] >= since or next(record.turns(vote_key(filed.turn.id), (since, 0)), None) is not None


def list_votes(record: Record, since: float, until: float) -> tuple[VoteSummary, ...]:
    """A vote that nobody called is listed once two people have taken part."""
    votes = votes_between(record, since, until)
    held = [vote for vote in votes if not vote.call.informal or vote.turnout(abstaining=True).certain > 1]
    return tuple(map(summary_of, reversed(held)))


def summary_of(vote: Vote) -> VoteSummary:
    def shown(option: str, tally: Tally) -> OptionSummary:
        possible = tally.most if tally.most <= len(vote.standings) else tally.certain + len(tally.doubtful)
        return OptionSummary(option=vote.labels.get(option, option), certain=tally.certain, possible=possible)

    standing = (cast for each in vote.standings.values() for cast in (*each.ballots, *each.doubtful))
    ballots = (
        BallotSummary(
            option="unclear" if option == ANY else vote.labels.get(option, option), source=cast.source, doubt=cast.doubt
        )
        for cast in sorted(standing, key=attrgetter("order"))
        for option in sorted(cast.options - {OUT})
    )
    abstaining = vote.tally(ABSTAIN)
    options = [*vote.ranking(), *[(ABSTAIN, abstaining)] * bool(abstaining.certain)]
    return VoteSummary(
        call=vote.question,
        thread=vote.turn.message.thread,
        options=tuple(shown(*pair) for pair in options),
        ballots=tuple(ballots),
        whole=vote.whole,
        outcome=_outcome(vote),
    )


def _outcome(vote: Vote) -> str:
    if vote.is_motion and vote.turnout().certain:
        words = ("passed", "failed") if vote.closing else ("passes on these ballots", "fails on these ballots")
        return {(True, False): words[0], (False, True): words[1]}.get(vote.could_pass(), "")
    if not vote.closing or not (ranking := vote.binding().ranking()):
        return ""
    (first, tally), *rest = ranking
    if isinstance(vote, FormalVote):
        return f"{vote.labels[first]} won" if vote.could_win(first)[0] else "no option won"
    return f"most votes for {vote.labels[first]}" if all(tally.least > other.most for _, other in rest) else ""
