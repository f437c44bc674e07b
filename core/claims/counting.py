"""Compare each form of stated count with what the ballots allow."""

from dataclasses import replace
from itertools import permutations

from core.claims.scene import Scene
from core.claims.tallies import Figure, Form
from core.claims.vote_scope import cite, counted
from core.findings import Ruling, Severity
from core.ledger.votes.tally import Count, Tally
from core.ledger.votes.vote import ABSTAIN, NO, YES, Option


def _check_option(figure: Figure, tally: Tally, scene: Scene) -> Ruling:
    option = figure.option or YES
    count = tally.of(option)
    return _compare(figure.number, count, _votes_for(count.certain, option), tally, scene)


def _check_turnout(figure: Figure, tally: Tally, scene: Scene) -> Ruling:
    count = tally.turnout()
    return _compare(figure.number, count, f"{counted(count.certain)} in all", tally, scene)


def _check_unsaid(figure: Figure, tally: Tally, scene: Scene) -> Ruling:
    """ "5 votes" may be all the votes, or those of any one option."""
    for option, count in tally.ranking():
        if count.allows(figure.number) and not tally.turnout().allows(figure.number):
            return _check_option(replace(figure, option=option), tally, scene)
    return _check_turnout(figure, tally, scene)


def _check_signed(figure: Figure, tally: Tally, scene: Scene) -> Ruling:
    """A signed tally may be yes minus no, or the count of one side."""
    if figure.option:
        return _check_option(figure, tally, scene)
    yes, no = tally.of(YES), tally.of(NO)
    least, most = tally.net()
    net = yes.certain - no.certain
    side = yes if figure.number >= 0 else no
    shown = f"The record shows {net:+d} ({yes.certain} for, {no.certain} against)"
    evidence = cite(tally.ballots())
    if figure.number == net or (figure.number and abs(figure.number) == side.certain):
        return Ruling.supported(f"{shown}.", evidence, actual=net)
    if least <= figure.number <= most or side.allows(abs(figure.number)):
        return Ruling.disputed(f"{shown}, but the doubtful ballots allow {figure.number:+d}.", evidence, actual=net)
    return Ruling.contradicted(
        f"{shown}, not {figure.number:+d}.",
        cite((*yes.ballots, *no.ballots)) or evidence,
        severity=_severity(figure.number - net),
        actual=net,
        hint=_hint(figure.number, yes, scene) if not no.certain else None,
    )


def _check_score(figure: Figure, tally: Tally, _: Scene) -> Ruling | None:
    """Either number may come first, unless the score says whom it favours."""
    ranking = tally.ranking()
    if len(ranking) < 2:
        return None
    numbers = sorted((figure.number, figure.against), reverse=True)
    pairs = [(a, b) for a, b in permutations(ranking, 2) if figure.option in (None, a[0])]
    actual = f"{ranking[0][1].certain}-{ranking[1][1].certain}"
    shown = "The record shows " + ", ".join(_votes_for(count.certain, option) for option, count in ranking[:4])
    evidence = cite(tally.ballots())
    if any([a.certain, b.certain] == numbers for (_, a), (_, b) in pairs):
        return Ruling.supported(f"{shown}.", evidence, actual=actual)
    if any(a.allows(numbers[0]) and b.allows(numbers[1]) for (_, a), (_, b) in pairs):
        return Ruling.disputed(f"{shown}, but the doubtful ballots allow that score.", evidence, actual=actual)
    error = min((max(abs(a.certain - numbers[0]), abs(b.certain - numbers[1])) for (_, a), (_, b) in pairs), default=2)
    evidence = cite(ballot for _, count in ranking for ballot in count.ballots)
    return Ruling.contradicted(
        f"{shown}, not {figure.number}-{figure.against}.", evidence, severity=_severity(error), actual=actual
    )


def _compare(number: int, count: Count, in_words: str, tally: Tally, scene: Scene) -> Ruling:
    shown = f"The record shows {in_words}"
    if number == count.certain:
        return Ruling.supported(f"{shown}.", cite(count.ballots), actual=count.certain)
    if count.allows(number):
        evidence = cite((*count.doubtful, *count.ballots))
        return Ruling.disputed(
            f"{shown}, but doubtful or unspoken ballots allow {number}.", evidence, actual=count.certain
        )
    doubtful = (
        f" ({count.certain + len(count.doubtful)} with the doubtful ones)"
        if count.doubtful and number > count.certain
        else ""
    )
    return Ruling.contradicted(
        f"{shown}{doubtful}, not {number}.",
        cite(count.ballots or tally.ballots()),
        severity=_severity(number - count.certain),
        actual=count.certain,
        hint=_hint(number, count, scene),
    )


def _votes_for(number: int, option: Option) -> str:
    if option is ABSTAIN:
        return counted(number, "abstention")
    return f"{counted(number)} {'in favour' if option is YES else 'against' if option is NO else f'for {option.label}'}"


def _severity(error: int) -> Severity:
    return Severity.CRITICAL if abs(error) > 1 else Severity.ERROR


def _hint(number: int, count: Count, scene: Scene) -> str | None:
    has_voted = any(ballot.voter.id == scene.speaker.id for ballot in count.ballots)
    return (
        f"{scene.speaker.name}'s own vote may have been left out."
        if has_voted and number == count.certain - 1
        else None
    )


CHECKS = {
    Form.OPTION: _check_option,
    Form.TURNOUT: _check_turnout,
    Form.UNSAID: _check_unsaid,
    Form.SCORE: _check_score,
    Form.SIGNED: _check_signed,
}
