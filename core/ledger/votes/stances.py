"""Read a yes, a no or an abstention out of a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from core.ledger.votes.vote import ABSTAIN, NO, OUT, YES, Option
from core.ledger.votes.wording import (
    ABSTAINING,
    CASTING,
    CHANGING,
    FIRM_NO,
    FIRM_YES,
    LINKS,
    PADDING,
    SITTING_OUT,
    SOFT_NO,
    SOFT_YES,
)
from core.text.mood import is_hearsay, is_question, is_unreal, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence
from core.text.subjects import ticket_number
from core.text.tokens import Shape

LOOSE = "it is not worded as a ballot"

_OWN = Phrases("""
    i am|'m, i am a|also|still|now|definitely, i vote, i give|say, my, my own, from|for me, me, i will be, it is a,
    that is a, that|it 's a, make that|it|mine, adding, count me, put me down
""")
# Before "+1", these make it a thing that is talked about.
_TALKED_ABOUT = words_in(
    "the your his her their its any no some more another need needs see saw post please that those"
)
_SIDES = words_in("yes no +1 -1 against abstain")
_NO_IDIOMS = words_in(
    "idea clue worries rush problem prob need one luck news brainer objection objections complaints issues concerns"
)
_AFTER_A_SIDE = words_in("on to for from if as until too now also column camp") | {""}
_QUALIFYING = words_in("if as on to until unless provided per")
_THIRD_PERSON = words_in("he she they you someone anyone who")


@dataclass(frozen=True, slots=True)
class Stance:
    option: Option
    clause: Clause
    position: int
    doubt: str | None = None
    is_signed: bool = False  # "+1" rather than "yes"
    is_explicit: bool = False  # it says that it is a ballot

    @property
    def ticket(self) -> str | None:
        """The ticket that it is on: "APP-12: +1", "-1 on APP-15"; but not "+1, given APP-15"."""
        words, position = self.clause.sentence.words, self.clause.offset + self.position
        after = [word for word in words[position + 1 : position + 4] if word not in ("on", "to", "for", "merge", "pr")][
            :1
        ]
        before = [word for word in words[max(0, position - 2) : position] if word != ":"][-1:]
        return next(filter(None, map(ticket_number, (*before, *after))), None)


@lru_cache(maxsize=4096)
def stances_in(sentence: Sentence, *, is_first: bool) -> list[Stance]:
    return list(_stances(sentence, is_first))


def _stances(sentence: Sentence, is_first: bool) -> Iterator[Stance]:
    for number, clause in enumerate(chain.from_iterable(map(_parts, sentence.clauses))):
        stance = _declining(clause) or _signed(clause) or _cast(clause) or _bare(clause, leads=is_first and not number)
        if stance and not clause.tokens[stance.position].quoted and not _only_asks(stance):
            yield stance


def _parts(clause: Clause) -> list[Clause]:
    """ "Yes on the first and no on the second" takes two stances."""
    joint = clause.words.index("and") if "and" in clause.words[1:-1] else 0
    return [clause.part(0, joint), clause.part(joint + 1)] if joint and clause.word(joint + 1) in _SIDES else [clause]


def _only_asks(stance: Stance) -> bool:
    """ "+1, but who will do it?" is a ballot all the same."""
    is_followed = len(stance.clause.sentence.words) - stance.clause.offset > 3
    return is_question(stance.clause) and not (stance.position == 0 and is_followed and not stance.clause.offset)


def _declining(clause: Clause) -> Stance | None:
    for phrases, option in ((ABSTAINING, ABSTAIN), (SITTING_OUT, OUT)):
        if found := phrases.find(clause.words):
            before = clause.words[lead_in(clause) : found[0]]
            refuses_one = option is OUT and clause.word(found[1]) in ("for", "yes", "no", "against", "to")
            if not refuses_one and (not before or "i" in before or "me" in before or "my" in before):
                is_unsure = (
                    is_unreal(clause, found[0], future=True) or "not" in before or "no" in clause.words[found[0] :][:1]
                )
                return Stance(option, clause, found[0], LOOSE if is_unsure else None, is_explicit=True)
    return None


def _signed(clause: Clause) -> Stance | None:
    start = lead_in(clause)
    signed = [at for at, token in enumerate(clause.tokens) if token.shape is Shape.SIGNED]
    if not signed:
        is_zero = clause.word(start) == "0" and (not clause.offset or len(clause.words) == 1)
        return Stance(ABSTAIN, clause, start, is_signed=True) if is_zero else None
    # In "changing from -1 to +1" the last one stands.
    position = signed[-1] if CHANGING.occur_in(clause.words) else signed[0]
    number = clause.tokens[position].number or 0
    before = clause.words[start:position]
    if (before and before[-1] in _TALKED_ABOUT) or number < -2:
        return None
    is_own = (
        all(word in PADDING or word.isdigit() or ticket_number(word) for word in before)
        or _OWN.occur_in(before[-4:])
        or CASTING.occur_in(before)
        or CHANGING.occur_in(before)
        or _OWN.length_at(clause.words, position + 1)
    )
    is_plain = is_own and abs(number) <= 1 and "not" not in before and _THIRD_PERSON.isdisjoint(before)
    is_plain = is_plain and not is_unreal(clause, position, future=True) and not is_hearsay(clause, position)
    option = YES if number > 0 else NO if number < 0 else ABSTAIN
    return Stance(option, clause, position, None if is_plain else LOOSE, is_signed=True)


def _cast(clause: Clause) -> Stance | None:
    """ "I vote no", "changing to yes", "it's a no from me"."""
    frame = CASTING.find(clause.words) or CHANGING.find(clause.words) or _OWN.find(clause.words)
    if clause.word(lead_in(clause)) == "voting":
        frame = (lead_in(clause), lead_in(clause) + 1)
    if frame is None:
        return None
    is_casting = CASTING.occur_in(clause.words) or clause.words[frame[0]] == "voting"
    position = frame[1]
    if "from" in clause.words[position:] and "to" in clause.words[position:]:
        position = len(clause.words) - clause.words[::-1].index("to")
    while clause.word(position) in LINKS - {"in"} and position + 1 < len(clause.words):
        position += 1
    for phrases, option in ((FIRM_NO, NO), (FIRM_YES, YES)):
        length = phrases.length_at(clause.words, position)
        is_word_alone = clause.word(position + length) in _AFTER_A_SIDE
        if length and (is_casting or is_word_alone):
            doubt = LOOSE if is_unreal(clause, frame[0], future=True) or "not" in clause.words[: frame[0]] else None
            return Stance(option, clause, position, doubt, is_explicit=True)
    return None


def _bare(clause: Clause, *, leads: bool) -> Stance | None:
    """A word of assent or dissent on its own. It is firm at the head of a message, or as a clause to itself."""
    words = clause.words
    if words == ["agreed"] and clause.after[:1] == [":"]:
        return None  # it heads a decision
    if words == ["for"] and len(clause.sentence.clauses) <= 2 and leads:
        return Stance(YES, clause, 0)
    for position in range(min(len(words), 4)):
        readings = ((FIRM_NO, NO, None), (FIRM_YES, YES, None), (SOFT_NO, NO, LOOSE), (SOFT_YES, YES, LOOSE))
        length, option, doubt = max(
            ((phrases.length_at(words, position), option, doubt) for phrases, option, doubt in readings),
            key=lambda reading: reading[0],
        )
        if length:
            rest = [token.word for token in clause.tokens[position + length :] if token.is_wordlike]
            is_alone = PADDING.issuperset(rest) or rest[0] in _QUALIFYING
            if is_alone or (leads and words[position] in ("yes", "aye", "nay", "yay", "yep", "nah", "nope")):
                return Stance(option, clause, position, doubt, is_explicit="me" in rest or words[position] == "i")
            if (
                (leads or length > 1)
                and words[position] != "for"
                and (words[position] != "no" or rest[0] not in _NO_IDIOMS)
            ):
                return Stance(option, clause, position, LOOSE)
        if words[position] not in PADDING and clause.tokens[position].is_wordlike:
            break
    return None
