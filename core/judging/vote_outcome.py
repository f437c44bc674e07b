"""Claims about how a vote came out: "Redis won", "it was unanimous", "it's a tie", "nobody objected"."""

from core.acts.votes import ABSTAIN, NO, YES, Outcome, Result, Threshold
from core.findings import Ruling, Severity
from core.judging.formal import result_text
from core.judging.voting import cited, in_each_vote, why_doubtful
from core.record.entries import Turn
from core.record.formal import FormalVote
from core.record.record import Record
from core.record.tally import Tally, Vote

# Whether the ballots allow a claim to be true, and whether they allow it to be false.
_Allowed = tuple[bool, bool]


def check_outcome(claim: Outcome, turn: Turn, record: Record) -> Ruling:
    def check(vote: Vote) -> Ruling:
        lenient = vote.in_favour_of(turn.message.sender, turn.order[0])
        strictly, leniently = _allowed(claim, vote.binding()), _allowed(claim, lenient.binding())
        if strictly is None or leniently is None:
            return Ruling.unverifiable("It does not say which option it is about.")
        ranking = vote.ranking()
        actual = ", ".join(f"{vote.labels[option]} {tally.certain}" for option, tally in ranking[:5])
        # What speaks against the claim comes first.
        favoured = claim.options[:1] or [option for option, _ in ranking[:1]]
        ballots = (
            ballot for _, tally in sorted(ranking, key=lambda pair: pair[0] in favoured) for ballot in tally.ballots
        )
        shown, evidence = _told(vote), cited(ballots, vote)
        if not strictly[not claim.negated]:
            return Ruling.supported(shown, evidence, actual=actual)
        if leniently[claim.negated] or not vote.turnout().certain:
            return Ruling.disputed(f"{shown} {why_doubtful(vote)}", evidence, actual=actual)
        return Ruling.contradicted(shown, evidence, severity=Severity.CRITICAL, actual=actual)

    return in_each_vote(claim, record, check)


def _allowed(claim: Outcome, vote: Vote) -> _Allowed | None:
    named = [vote.option(option) for option in claim.options]
    tallies = {option: vote.tally(option) for option in (*vote.labels, *named)}
    if claim.result is Result.TIE:
        return _tie([tallies[option] for option in named] if len(named) > 1 else list(tallies.values()))
    if claim.result is Result.UNOPPOSED and vote.is_motion:
        return vote.tally(NO).least == 0, vote.tally(NO).most > 0
    if claim.result in (Result.UNANIMOUS, Result.UNOPPOSED):
        return _unanimous(named, tallies, vote)
    if not named and not vote.is_motion:
        return None
    option = named[0] if named else YES
    own, rivals = tallies[option], [tally for other, tally in tallies.items() if other != option]
    ahead = all(own.most > rival.least for rival in rivals), any(rival.most >= own.least for rival in rivals)
    if claim.result is Result.MAJORITY:
        # The largest share is often called a majority.
        return ahead[0], 2 * own.least <= vote.turnout().most
    if claim.result is Result.AHEAD:
        return ahead
    if vote.is_motion:
        won = vote.could_pass() if option == YES else vote.could_pass()[::-1]
    elif isinstance(vote, FormalVote):
        won = vote.could_win(option)
    else:
        is_short = vote.turnout(abstaining=True).least < (vote.rules.quorum or 0) or own.least < (
            vote.rules.needed or 0
        )
        has_rule = vote.rules.threshold not in (None, Threshold.MAJORITY) or vote.rules.veto
        won = ahead[0], ahead[1] or is_short or has_rule or not vote.whole
    return won if claim.result is Result.WON else (won[1], won[0])


def _tie(tallies: list[Tally]) -> _Allowed:
    floor = max((tally.least for tally in tallies), default=0)
    contenders = [tally for tally in tallies if tally.most >= floor]
    return len(contenders) > 1, len(contenders) < 2 or any(tally.least != tally.most for tally in contenders)


def _unanimous(named: list[str], tallies: dict[str, Tally], vote: Vote) -> _Allowed:
    """An abstention may be held to spoil it, or not."""
    if vote.call.multiple:
        turnout, those = vote.turnout(), [tallies[option] for option in named] or list(tallies.values())
        return any(each.most >= turnout.least for each in those), all(each.least < turnout.most for each in those)
    held = {option for option, tally in tallies.items() if tally.least}
    possible = {option for option, tally in tallies.items() if tally.most}
    is_spoilt = vote.tally(ABSTAIN).most > 0 or not held
    return len(held.union(named)) <= 1, len(possible.union(named)) > 1 or is_spoilt


def _told(vote: Vote) -> str:
    if isinstance(vote, FormalVote):
        return result_text(vote, vote.result) if vote.result else "The vote is still open."
    ranking = [(vote.labels[option], tally.certain) for option, tally in vote.ranking() if tally.certain]
    if not ranking:
        return "The record shows no certain ballot."
    (first, most), quorum = ranking[0], vote.rules.quorum
    if quorum and vote.turnout(abstaining=True).certain < quorum:
        return f"The record shows {vote.turnout(abstaining=True).certain} taking part, and the quorum is {quorum}."
    if vote.is_motion and (len(ranking) > 1 or vote.rules.needed):
        needed = f" It needs {vote.rules.needed} in favour." if vote.rules.needed else ""
        return f"The record shows {vote.tally(YES).certain} for and {vote.tally(NO).certain} against.{needed}"
    if len(ranking) == 1:
        choice = first if vote.is_motion else f"for {first}"
        return f"It was unanimous: all {most} voted {choice}." if most > 1 else f"One person voted {choice}."
    if most == ranking[1][1]:
        return f"The record shows a tie at {most}."
    return f"The record shows {first} ahead, {most} to {ranking[1][1]}."
