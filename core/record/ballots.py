"""The ballots of one vote, from words, reactions and poll answers, each with any reason to doubt it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.acts.votes import ABSTAIN, NO, YES, Ballot, Doubt, OpenVote
from core.events import Person
from core.findings import Evidence
from core.record.entries import Filed, Order, Turn
from core.record.record import Mark, Record
from core.text import emoji

# Beside the options: any of them, and none of them.
ANY, OUT = "*", ""

FOR_OTHERS = "it may speak for others"
_DOUBTS = {
    Doubt.UNCLEAR: "the words may not be meant as a ballot",
    Doubt.CONDITIONAL: "it has a condition",
    Doubt.RELAYED: "someone else passed it on",
    Doubt.OTHERS: FOR_OTHERS,
    Doubt.REMARK: "it may only be a remark",
}
_COMMENTS = emoji.YES | emoji.WARM | {"eyes", "joy", "pray", "thread", "ballot_box", "thinking_face"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Cast:
    voter: Person
    options: frozenset[str]  # if it is certain, what was chosen; if not, what may be meant
    order: Order
    source: Evidence
    doubt: str | None = None
    weak: bool = False  # any certain ballot of that voter outranks it
    late: bool = False
    binding: bool = True
    changed_at: float | None = None  # when it was edited or taken back


def worded(filed: Filed[Ballot], record: Record) -> Iterator[Cast]:
    """A ballot in words, and the thumbs that others put on it."""
    turn, ballot = filed.turn, filed.act
    voters = [record.person(person_id) for person_id in ballot.voter] or [turn.message.sender]
    options = frozenset((OUT,) if ballot.withdraws else ballot.options or (ANY,))
    doubt = None if ballot.sure and ANY not in options else _DOUBTS[ballot.doubt]
    for voter in voters:
        source = filed.cite("ballot")
        yield Cast(
            voter=voter,
            options=options,
            order=turn.order,
            source=replace(source, sender=voter.name, sender_id=voter.id) if ballot.voter else source,
            doubt="it is not known whose it is" if len(voters) > 1 or voter.id.startswith("?") else doubt,
            weak=doubt is not None and ballot.doubt in (Doubt.REMARK, Doubt.RELAYED, Doubt.OTHERS),
            binding=ballot.binding,
            changed_at=None if ballot.voter else turn.message.edited_at,
        )
    if not (ballot.withdraws or ballot.voter or turn.id == ballot.vote):
        for mark in record.marks(turn.id):
            if isinstance(mark.choice, str) and emoji.emoji_name(mark.choice) in emoji.YES and not mark.removed_at:
                yield replace(_cast(mark, options, turn, "it is a reaction to someone else's ballot"), weak=True)


def marked(turn: Turn, call: OpenVote, record: Record) -> Iterator[Cast]:
    """The reactions to a call, and the answers to its poll."""
    read = [(mark, *meant) for mark in record.marks(turn.id) if (meant := _meant(mark, turn, call))]
    chosen = {(mark.person.id, option) for mark, option, is_plain in read if is_plain and not mark.removed_at}
    options_each = Counter(person_id for person_id, _ in chosen)
    for mark, option, is_plain in read:
        doubt = None
        if mark.removed_at is not None:
            doubt = "it was taken back"
        elif not is_plain:
            doubt = "the reaction may not be meant as a ballot"
        elif isinstance(mark.choice, str) and (mark.person.bot or mark.person.id == turn.message.sender.id):
            doubt = "it may only have been put there for others to click"
        elif options_each[mark.person.id] > 1 and not call.multiple:
            doubt = "they chose more than one option"
        elif not mark.certain:
            doubt = "it is not known when it was added"
        yield replace(_cast(mark, frozenset((option,)), turn, doubt), weak=not is_plain, changed_at=mark.removed_at)


def _meant(mark: Mark, turn: Turn, call: OpenVote) -> tuple[str, bool] | None:
    """The option that a mark stands for, and whether it plainly does."""
    options = call.options
    if isinstance(mark.choice, int):
        return (options[mark.choice], True) if 0 <= mark.choice < len(options) else None
    name = emoji.emoji_name(mark.choice)
    if turn.message.poll or call.hidden or call.counts:
        return None
    for option, its_emoji in zip(options, call.emoji, strict=False):
        if name == its_emoji:
            return option, True
    if YES in options or not (options or call.any_person or call.informal):
        if name in emoji.YES | emoji.NO:
            return (YES if name in emoji.YES else NO), True
        return (ABSTAIN, False) if name == "shrug" else (YES, False) if name in emoji.WARM else None
    for position, option in enumerate(options):
        if name in (*emoji.NUMBERS[position + 1 : position + 2], chr(ord("a") + position)):
            return option, False
        if name.rstrip("s") == option.lower().rstrip("s"):
            return option, False
    return None if name in _COMMENTS else (ANY, False)


def _cast(mark: Mark, options: frozenset[str], turn: Turn, doubt: str | None) -> Cast:
    if isinstance(mark.choice, str):
        shown = f"reacted :{mark.choice}:" if mark.choice.isascii() else f"reacted {mark.choice}"
    else:
        shown = f"chose {min(options)}"
    source = replace(turn.cite("ballot"), sender=mark.person.name, sender_id=mark.person.id, quote=shown)
    return Cast(voter=mark.person, options=options, order=mark.order, source=source, doubt=doubt)
