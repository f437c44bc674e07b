"""Claims about how many voted: "5 votes for Redis", "six of us voted", "4-2", "PR-12: +3"."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

from core.acts.votes import ABSTAIN, NO, YES, Bound, Count, Measure
from core.findings import Ruling, Severity
from core.judging.voting import all_ballots, cited, in_each_vote, why_doubtful
from core.record.entries import Turn
from core.record.record import Record
from core.record.tally import COUNTLESS, Tally, Vote
from core.record.votes import label_of

_MOST_IN_A_SCORE = 6


def check_count(claim: Count, turn: Turn, record: Record) -> Ruling:
    def check(vote: Vote) -> Ruling:
        lenient = vote.in_favour_of(turn.message.sender, turn.order[0])
        if claim.measure is Measure.SCORE:
            return _check_score(claim, vote, lenient)
        if claim.measure is Measure.NET and vote.is_motion:
            net, yes, no = _net(vote), vote.tally(YES).certain, vote.tally(NO).certain
            shown = f"{net.certain:+d} ({yes} for, {no} against)"
            return _compare(claim, vote, lenient, shown, lambda each: _signed(each, claim.number))
        if claim.measure is Measure.TURNOUT:
            return _compare(claim, vote, lenient, f"{_counted(vote.turnout().certain)} in all", _turnouts)
        if claim.measure is Measure.MARGIN:
            return _compare(claim, vote, lenient, f"a lead of {_leads(vote)[0].certain}", _leads)
        if claim.option is None:
            return Ruling.unverifiable("It does not say which option it counts.")
        option = vote.option(claim.option)
        shown = _votes_for(vote.tally(option).certain, option, vote.labels.get(option) or label_of(option, record))
        return _compare(claim, vote, lenient, shown, lambda each: [each.tally(option)])

    return in_each_vote(claim, record, check)


def _compare(claim: Count, vote: Vote, lenient: Vote, shown: str, ways: Callable[[Vote], list[Tally]]) -> Ruling:
    """`ways` gives each way in which the figure may have been counted, the usual one first."""
    low, high = _meant(claim)
    tallies = ways(vote)
    usual, shown = tallies[0], f"The record shows {shown}"
    for tally in tallies:
        # A ballot in doubt is no support for an upper limit; one that may have been changed, for any figure.
        top = tally.most if claim.bound is Bound.AT_MOST else tally.certain
        if low <= tally.certain and top <= high and (tally.least == tally.certain or low <= tally.least):
            return Ruling.supported(f"{shown}.", cited(tally.ballots, vote), actual=usual.certain)
    if any(tally.least <= high and low <= tally.most for tally in ways(lenient)):
        evidence = cited((*ways(lenient)[0].doubtful, *usual.ballots), vote)
        return Ruling.disputed(f"{shown}. {why_doubtful(vote)}", evidence, actual=usual.certain)
    speaker, marks = lenient.speaker, [each for each in usual.doubtful if not (each.weak or each.source.is_verbatim)]
    if marks and claim.number > usual.certain and claim.measure is Measure.OPTION:
        shown += f" ({_counted(usual.certain + len(marks))} with the doubtful reactions)"
    is_left_out = claim.number == usual.certain - 1 and any(ballot.voter == speaker for ballot in usual.ballots)
    stated = f"{claim.number:+d}" if claim.measure is Measure.NET else claim.number
    return Ruling.contradicted(
        f"{shown}, not {stated}.",
        cited(usual.ballots or all_ballots(vote), vote),
        severity=_severity(claim.number - usual.certain),
        actual=usual.certain,
        hint=f"{speaker.name}'s own vote may have been left out." if speaker and is_left_out else None,
    )


def _meant(claim: Count) -> tuple[int, int]:
    number, slack = claim.number, max(1, round(abs(claim.number) / 5))
    return {
        Bound.EXACT: (number, number),
        Bound.AT_LEAST: (number, COUNTLESS),
        Bound.AT_MOST: (-COUNTLESS, number),
        Bound.ABOUT: (number - slack, number + slack),
    }[claim.bound]


def _turnouts(vote: Vote) -> list[Tally]:
    """With abstentions or without; and where each may choose several options, the people or their choices."""
    ways = [vote.turnout(), vote.turnout(abstaining=True)]
    if vote.call.multiple:
        each = [tally for _, tally in vote.ranking()]
        sums = sum(one.certain for one in each), sum(one.least for one in each), sum(one.most for one in each)
        ways.append(Tally(*sums, ways[0].ballots))
    return ways


def _leads(vote: Vote) -> list[Tally]:
    """Of the first option over the second, or the reverse where doubt allows it."""
    first, second, *_ = [tally for _, tally in vote.ranking()] + [Tally(0, 0, 0)] * 2
    lead = _less(first, second)
    return [replace(lead, most=max(lead.most, second.most - first.least))]


def _net(vote: Vote) -> Tally:
    return _less(vote.tally(YES), vote.tally(NO))


def _less(yes: Tally, no: Tally) -> Tally:
    ballots, doubtful = (*yes.ballots, *no.ballots), (*yes.doubtful, *no.doubtful)
    return Tally(yes.certain - no.certain, yes.least - no.most, yes.most - no.least, ballots, doubtful)


def _signed(vote: Vote, number: int) -> list[Tally]:
    """Yes minus no, or the count of one side."""
    net, yes, no = _net(vote), vote.tally(YES), vote.tally(NO)
    if yes.least == yes.certain and no.least == no.certain and not no.doubtful:
        net = replace(net, least=net.least if vote.speaker else net.certain)
    return [net, yes if number >= 0 else Tally(-no.certain, -no.most, -no.least, no.ballots, no.doubtful)]


def _check_score(claim: Count, vote: Vote, lenient: Vote) -> Ruling:
    """The figures may come in any order, unless the first one's option is named."""
    figures, first = (claim.number, *claim.others), vote.option(claim.option) if claim.option else None
    ranking = [option for option, _ in vote.ranking()][:_MOST_IN_A_SCORE]
    options = [*ranking, *([first] if first and first not in ranking else []), *[ABSTAIN] * (len(figures) > 2)]
    if len(options) < len(figures):
        options += [f"{number} other" for number in range(len(figures) - len(options))]
    if len(figures) > _MOST_IN_A_SCORE:
        return Ruling.unverifiable("It has too many figures to tell which option each one counts.")
    orders = [order for order in permutations(options, len(figures)) if first in (None, order[0])]
    tallies, allowed = ({option: each.tally(option) for option in options} for each in (vote, lenient))
    actual = "-".join(str(tallies[option].certain) for option in options[: len(figures)])
    shown, evidence = f"The record shows {actual}", cited(all_ballots(vote), vote)
    pairings = [list(zip(order, figures, strict=True)) for order in orders]
    if any(all(tallies[option].least == tallies[option].certain == n for option, n in each) for each in pairings):
        return Ruling.supported(f"{shown}.", evidence, actual=actual)
    if any(all(allowed[option].allows(number) for option, number in each) for each in pairings):
        return Ruling.disputed(f"{shown}. {why_doubtful(vote)}", evidence, actual=actual)
    error = min(max(abs(tallies[option].certain - number) for option, number in each) for each in pairings)
    stated = "-".join(map(str, figures))
    denial = "" if stated == actual else f", not {stated}"
    return Ruling.contradicted(f"{shown}{denial}.", evidence, severity=_severity(error), actual=actual)


def _votes_for(number: int, option: str, label: str) -> str:
    if option == ABSTAIN:
        return _counted(number, "abstention")
    return f"{_counted(number)} {'in favour' if option == YES else 'against' if option == NO else f'for {label}'}"


def _counted(number: int, noun: str = "vote") -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _severity(error: int) -> Severity:
    return Severity.CRITICAL if abs(error) > 1 else Severity.ERROR
