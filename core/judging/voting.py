"""What the checks of claims about votes share: finding the votes meant, and citing their ballots."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.acts.votes import ABSTAIN, VoteClaim
from core.events import MeetingStart
from core.findings import Evidence, Ruling, Verdict
from core.judging.doubt import at_most_disputed, in_doubt, under_every_reading
from core.record.ballots import FOR_OTHERS, Cast
from core.record.entries import CALLS, END
from core.record.record import Record
from core.record.tally import Vote
from core.record.votes import vote_in

_MOST_NAMES = 12
_MOST_OPTIONS = 6


def in_each_vote(
    claim: VoteClaim, record: Record, check: Callable[[Vote], Ruling], *, settles: Verdict | None = None
) -> Ruling:
    """With `settles`, that verdict in any one of the votes is the verdict."""
    votes = [vote for vote_id in claim.votes if (vote := vote_in(record, vote_id))]
    if not votes:
        return Ruling.unverifiable("No such vote is on record here.")
    rulings = [_out_of_sight(vote) or _warily(check(vote), vote, record) for vote in votes]
    return next((ruling for ruling in rulings if ruling.verdict is settles), None) or under_every_reading(rulings)


def _warily(ruling: Ruling, vote: Vote, record: Record) -> Ruling:
    if not vote.call.sure:
        return in_doubt(ruling, "The call to vote may mean something else.")
    fewest = 2 if vote.call.informal and vote.is_motion else 1  # one "+1" on a ticket is hardly a vote
    voters = {cast.voter.id for cast in vote.casts if not (cast.doubt and cast.source.is_verbatim)}
    calls = (each.event for each in record.notices(CALLS, vote.turn.order, vote.closing.order if vote.closing else END))
    is_unseen = any(isinstance(call, MeetingStart) and not call.heard for call in calls)
    is_unseen |= any(cast.doubt == FOR_OTHERS for cast in vote.casts)
    if not (vote.call.counts or vote.turn.message.terms) and (len(voters) < fewest or is_unseen):
        return at_most_disputed(ruling, "It may be about ballots that were cast elsewhere.")
    return ruling


def _out_of_sight(vote: Vote) -> Ruling | None:
    if vote.is_hidden:
        return Ruling.unverifiable("The ballots of that vote are cast out of the record's sight.")
    is_known = vote.call.counts or vote.turn.message.terms
    if not (is_known or any(each.ballots or each.doubtful for each in vote.standings.values())):
        return Ruling.unverifiable("No ballots of that vote are on record here.")
    return None


def why_doubtful(vote: Vote) -> str:
    if not vote.whole:
        return "A gap in the record may hide ballots."
    return "Doubtful or unspoken ballots could change that."


def who_voted(vote: Vote) -> str:
    """As in "Redis: Raj, Lena. Postgres: Kenji.\""""
    parts = []
    for option, tally in (*vote.ranking()[:_MOST_OPTIONS], (ABSTAIN, vote.tally(ABSTAIN))):
        names = [ballot.voter.name for ballot in tally.ballots[:_MOST_NAMES]]
        more = f" and {tally.certain - len(names)} more" if tally.certain > len(names) else ""
        label = vote.labels.get(option, option)
        if tally.certain:
            parts.append(f"{label[:1].upper()}{label[1:]}: {', '.join(names) + more if names else tally.certain}.")
    return " ".join(parts)


def cited(ballots: Iterable[Cast], vote: Vote) -> list[Evidence]:
    """Each with what it is for. The call stands in where there is no ballot to show."""

    def choice(ballot: Cast) -> str | None:
        return (
            None if ballot.doubt else ", ".join(vote.labels.get(each, each) for each in sorted(ballot.options)) or None
        )

    return list(dict.fromkeys(replace(ballot.source, choice=choice(ballot)) for ballot in ballots)) or [vote.question]


def all_ballots(vote: Vote) -> list[Cast]:
    """Those for the leading option first."""
    tallies = (*(tally for _, tally in vote.ranking()), vote.tally(ABSTAIN))
    return [ballot for tally in tallies for ballot in tally.ballots]
