"""What people see of a formal vote."""

import time
from collections.abc import Iterable, Iterator, Mapping

from bot.features.votes.holding import BALLOT, CANCEL, REVOKE, expiry_of
from core.acts.votes import ABSTAIN, NO, YES
from core.chat.cards import Button, Card, Code, Line, Link, Moment, Section, Strong
from core.events import Person, RequestStep, Terms
from core.judging.formal import result_text
from core.record.ballots import ANY, OUT
from core.record.formal import FormalVote

ERASED = Card.saying("This vote is no longer on record.")

_MOST_NAMES = 25
_LONGEST_NAME = 30
_LABELS = {YES: "Yes", NO: "No", ABSTAIN: "Abstain"}
_ANSWERS = {YES: "Approve", NO: "Refuse"}
_THRESHOLDS = {
    "most": "the most votes",
    "majority": "a majority of the votes cast",
    "two_thirds": "two thirds of the votes cast",
    "unanimous": "a unanimous vote",
}


def vote_card(vote: FormalVote, steps: Mapping[str, RequestStep]) -> Card:
    terms, opener = vote.terms, vote.turn.message.sender.name
    labels = [(_ANSWERS if terms.request else _LABELS).get(choice, choice) for choice in vote.choices]
    buttons = [
        Button(label=label, action=BALLOT, value=f"{terms.id}:{at}") for at, label in enumerate([*labels, "Withdraw"])
    ]
    status: list[Line] = [
        ("Closes ", Moment(terms.deadline, with_date=True), ", or once the result is certain." if terms.early else ".")
    ]
    if vote.result:
        status, buttons = [(Strong(result_text(vote, vote.result)),)], []
        if terms.request and vote.result.winner is not None:
            line, is_live = _fate(vote, steps)
            status, buttons = [*status, line], [Button(label="Revoke", action=REVOKE, value=terms.id)] * is_live
    elif not terms.request:
        buttons.append(Button(label="Cancel the vote", action=CANCEL, value=terms.id))
    return Card(
        title="Approval requested" if terms.request else "Vote",
        sections=(
            Section(lines=((Strong(vote.turn.message.text),), (f"Asked by {opener}. {_rules(terms)}",), *status)),
            Section(lines=tuple(_tally(vote, labels))),
        ),
        buttons=tuple(buttons),
    )


def result_card(vote: FormalVote, finding_id: str | None) -> Card:
    assert vote.result
    proof = ("The operator can prove it with ", Code(f"onrecord trail prove {finding_id}")) if finding_id else ()
    lines = (Strong(result_text(vote, vote.result)),), _question(vote), proof
    return Card(title="Vote closed", sections=(Section(lines=tuple(filter(None, lines))),))


def reminder_card(vote: FormalVote, channel_label: str) -> Card:
    closes = (f"You have not voted in #{channel_label}. It closes ", Moment(vote.terms.deadline, with_date=True), ".")
    return Card(sections=(Section(lines=(closes, _question(vote))),))


def _question(vote: FormalVote) -> Line:
    url = vote.question.url
    return (vote.turn.message.text, *((" (", Link("the vote", url), ")") if url else ()))


def _rules(terms: Terms) -> str:
    if terms.request:
        share = "all" if terms.needed == len(terms.voters) > 1 else terms.needed
        return f"It needs {share} of: {_names(terms.voters)}. An approval covers exactly these words, once."
    needs = (
        f"at least {terms.needed} votes, and more than any other answer"
        if terms.needed
        else _THRESHOLDS[terms.threshold]
    )
    quorum = f", with a quorum of {terms.quorum}" if terms.quorum else ""
    who = f"{len(terms.voters)} may vote" if terms.voters else "Anyone here may vote"
    return f"{who}. It needs {needs}{quorum}." + " Any no is a veto." * terms.veto


def _tally(vote: FormalVote, labels: list[str]) -> Iterator[Line]:
    for at, (choice, label) in enumerate(zip(vote.choices, labels, strict=True)):
        voters = [ballot.voter for ballot in vote.tally(choice).ballots]
        number = "" if vote.is_motion or choice == ABSTAIN else f"{at + 1}. "
        yield Strong(f"{number}{label}: {(vote.result or vote).counts[at]}"), f" ({_names(voters)})" * bool(voters)
    if awaited := vote.awaited:
        yield (f"{'Did not vote' if vote.closing else 'Not voted yet'}: {_names(awaited)}",)
    uncounted = [each.doubtful[-1] for each in vote.standings.values() if each.doubtful]
    for cast in [each for each in uncounted if OUT not in each.options][:_MOST_NAMES]:
        options = ", ".join(sorted(cast.options)).replace(ANY, "unclear")
        yield (f"Non-binding: {_names([cast.voter])} ({options}), since {cast.doubt}",)


def _fate(vote: FormalVote, steps: Mapping[str, RequestStep]) -> tuple[Line, bool]:
    """What became of an approval, and whether it may still be used."""
    if step := steps.get("used") or steps.get("revoked"):
        return (f"{step.action.capitalize()} by {step.by}, ", Moment(step.at, with_date=True), "."), False
    if time.time() >= expiry_of(vote):
        return ("It expired unused.",), False
    if "declined" in steps:
        return ("It was in doubt, so the caller was told not to go ahead.",), False
    return ("It can be used, or revoked, until ", Moment(expiry_of(vote), with_date=True), "."), True


def _names(people: Iterable[Person]) -> str:
    names = [" ".join(person.name.split())[:_LONGEST_NAME] for person in people]
    return ", ".join(names[:_MOST_NAMES]) + f" and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
