"""Ballots that are not in words: reactions and poll answers."""

from collections import Counter
from collections.abc import Iterator

from core.ledger.said import Said
from core.ledger.view import Mark, View
from core.ledger.votes.tally import MOMENTS
from core.ledger.votes.vote import ABSTAIN, NO, YES, Ballot, Option, Vote
from core.text import emoji
from core.text.sentences import opening_words
from core.text.words import stem


def is_voted_on_by_reactions(said: Said, view: View, *, both_ways: bool) -> bool:
    names = {emoji.emoji_name(mark.choice) for mark in view.marks(said.id) if isinstance(mark.choice, str)}
    sides = bool(names & emoji.YES) + bool(names & emoji.NO)
    return sides == 2 if both_ways else sides > 0


def marked_ballots(vote: Vote, view: View, now: float) -> Iterator[Ballot]:
    yield from ballots_on_call(vote, view, now)
    for ballot in vote.ballots:
        if (
            ballot.option
            and not ballot.doubt
            and view.is_annotated(ballot.said.id)
            and ballot.mark is None
            and ballot.said is not vote.call
        ):
            for mark in _standing(ballot.said, view, now):
                is_assent = isinstance(mark.choice, str) and emoji.emoji_name(mark.choice) in emoji.YES
                if is_assent and vote.ballot_of(mark.person) is None:
                    yield _ballot(mark, ballot.option, ballot.said, "it is a reaction to someone else's ballot")


def _standing(said: Said, view: View, now: float) -> list[Mark]:
    return [
        mark
        for mark in view.marks(said.id)
        if (mark.removed_at is None or 0 <= now - mark.removed_at < MOMENTS)
        and not view.is_struck(said.id, mark.person.id)
    ]


def ballots_on_call(vote: Vote, view: View, now: float) -> Iterator[Ballot]:
    read = [(mark, *_option_of(mark, vote)) for mark in _standing(vote.call, view, now)]
    chosen = {(mark.person.id, option) for mark, option, doubt in read if option and not doubt and not mark.removed_at}
    options_each = Counter(person_id for person_id, _ in chosen)
    for mark, option, doubt in read:
        if option is None and doubt is None:
            continue
        is_reaction = isinstance(mark.choice, str)
        if is_reaction and (mark.person.bot or mark.person.id == vote.call.sender.id):
            doubt = "it may only have been put there for others to click"
        elif options_each[mark.person.id] > 1:
            doubt = "they chose more than one option"
        elif not mark.certain:
            doubt = "it is not known when it was added"
        elif mark.removed_at is not None:
            doubt = "it was taken back a moment ago"
        elif vote.is_over(mark.order):
            doubt = "it came after the vote had closed"
        yield _ballot(mark, option, vote.call, doubt)


def _option_of(mark: Mark, vote: Vote) -> tuple[Option | None, str | None]:
    """The option that a mark stands for, and why that is in doubt. Neither, for a mark that is no ballot."""
    if isinstance(mark.choice, int):
        return (vote.options[mark.choice] if 0 <= mark.choice < len(vote.options) else None), None
    name = emoji.emoji_name(mark.choice)
    unclear = "the reaction may not be meant as a ballot"
    if vote.is_yes_no:
        option = YES if name in emoji.YES else NO if name in emoji.NO else None
        if option is None and (name in emoji.WARM or name == "shrug"):
            return (ABSTAIN if name == "shrug" else YES), unclear
        return option, None if option or f":{name}:" not in opening_words(vote.call.text) else unclear
    if vote.call.message.poll:
        return None, None
    for option in vote.options:
        if name == option.emoji:
            return option, None
    number = emoji.NUMBERS.index(name) if name in emoji.NUMBERS else 0
    named = [option for option in vote.options if stem(name) in option.terms]
    if named or 0 < number <= len(vote.options):
        return (named[0] if named else vote.options[number - 1]), unclear
    is_comment = name in emoji.YES | emoji.WARM | {"eyes", "joy"} and f":{name}:" not in opening_words(vote.call.text)
    return None, None if is_comment else unclear


def _ballot(mark: Mark, option: Option | None, said: Said, doubt: str | None) -> Ballot:
    if isinstance(mark.choice, str):
        shown = f"reacted {mark.choice if not mark.choice.isascii() else f':{mark.choice}:'}"
    else:
        shown = f"chose {option.label if option else 'an answer'}"
    return Ballot(voter=mark.person, option=option, said=said, order=mark.order, doubt=doubt, mark=shown)
