"""Claims about someone's ballot: "Ana voted for Redis", "Bo didn't vote", "I never voted no"."""

from core.acts.votes import ABSTAIN, NO, YES, Voted
from core.findings import Ruling, Severity, Verdict
from core.judging.doubt import for_each_person, of_all_parts
from core.judging.voting import cited, in_each_vote, why_doubtful
from core.record.ballots import ANY, OUT
from core.record.entries import Turn
from core.record.record import Record
from core.record.tally import Vote

_IN_WORDS = {YES: "voted yes", NO: "voted no", ABSTAIN: "abstained", OUT: "withdrew their ballot"}


def check_voted(claim: Voted, turn: Turn, record: Record) -> Ruling:
    def check(vote: Vote) -> Ruling:
        lenient = vote.in_favour_of(turn.message.sender, turn.order[0])
        ruling = for_each_person(claim.people, lambda person_id: _of_person(person_id, claim, vote, lenient, record))
        return of_all_parts([ruling, _of_the_others(claim, vote, lenient)]) if claim.only else ruling

    if not claim.people:
        return Ruling.unverifiable("It does not say whose ballot it is about.")
    once = Verdict.CONTRADICTED if claim.negated else Verdict.SUPPORTED
    return in_each_vote(claim, record, check, settles=once if claim.earlier else None)


def _of_person(person_id: str, claim: Voted, vote: Vote, lenient: Vote, record: Record) -> Ruling:
    person = record.person(person_id)
    standing, allowed = vote.standing_of(person), lenient.standing_of(person)
    wanted = {vote.option(claim.option)} if claim.option else {*vote.labels}
    own = [cast for cast in vote.casts if cast.voter.id == person_id]
    once = [cast for cast in own if not cast.doubt and not wanted.isdisjoint(cast.options)]
    chosen = sorted(standing.chosen)
    did = " and ".join(_IN_WORDS.get(option) or f"voted for {vote.labels[option]}" for option in chosen)
    shown = f"The record shows {f'that {person.name} {did}' if standing.ballots else f'no ballot from {person.name}'}."
    evidence = cited(standing.ballots, vote)
    actual = ", ".join(vote.labels.get(option, option) for option in chosen) or None

    if standing.must_choose(wanted) and vote.whole:
        holds, is_sure = True, allowed.must_choose(wanted) or not claim.negated
    elif claim.earlier and once:
        holds, is_sure, evidence = True, True, cited((*once, *standing.ballots), vote)
        shown = f"{shown} That was a change of ballot."
    else:
        # Abstaining and not voting are each often said for the other.
        alike = {OUT} if claim.option == ABSTAIN else set() if claim.option else {ABSTAIN}
        may = (standing if claim.negated else allowed).may_choose(wanted | alike)
        could_have = claim.earlier and any(cast.options & {*wanted, ANY} for cast in own)
        misheard = any((said := record.turn(cast.source.message_id)) and said.message.unsure for cast in own)
        holds, is_sure = False, vote.whole and not (may or once or could_have or misheard)
    if not is_sure:
        why = "Their ballot changed, or is in doubt." if vote.whole else why_doubtful(vote)
        return Ruling.disputed(f"{shown} {why}", cited(own, vote), actual=actual)
    if not standing.ballots and (person_id.startswith("?") or vote.call.counts or vote.call.informal):
        return Ruling.unverifiable(f"{shown} They may have voted out of the record's sight.")
    if holds != claim.negated:
        return Ruling.supported(shown, evidence, actual=actual)
    return Ruling.contradicted(shown, evidence, severity=Severity.ERROR, actual=actual)


def _of_the_others(claim: Voted, vote: Vote, lenient: Vote) -> Ruling:
    """That nobody else did the same."""
    named = {person_id for who in claim.people for person_id in who}
    wanted = {vote.option(claim.option)} if claim.option else {*vote.labels}
    if claim.negated:
        return Ruling.disputed("The record does not show who else could have voted.")
    others = [each for each in lenient.standings.values() if each.voter.id not in named]
    if sure := [ballot for each in others if each.must_choose(wanted) for ballot in each.ballots]:
        shown = f"The record shows that {sure[0].voter.name} did too."
        if vote.whole:
            return Ruling.contradicted(shown, cited(sure, vote), severity=Severity.ERROR)
    if not vote.whole or any(each.may_choose(wanted) for key, each in vote.standings.items() if key not in named):
        return Ruling.disputed(f"The record shows nobody else. {why_doubtful(vote)}")
    return Ruling.supported("The record shows nobody else.")
