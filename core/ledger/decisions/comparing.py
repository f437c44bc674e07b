"""Whether two values are the same, and whether two statements are about the same thing."""

from math import isclose

from core.language.subjects import are_rivals, is_akin, terms_for
from core.language.values import Sort, Value
from core.ledger.decisions.statements import Statement
from core.ledger.decisions.wording import APPROVE, OPPOSITES

_STANCES = frozenset(OPPOSITES.values())
_NUMERIC = (Sort.COUNT, Sort.VERSION)
# These describe a thing without making it another one.
_HARMLESS = terms_for("team new big annual main next upcoming company full entire total overall actual point")


def agree(claimed: Value, recorded: Value) -> bool | None:
    """None where the two cannot be compared: other units, other zones, or a figure that is only rough."""
    if claimed.sort in _NUMERIC and recorded.sort in _NUMERIC:
        return _agree_as_numbers(claimed, recorded)
    if claimed.sort is not recorded.sort:
        is_bare = Sort.COUNT in (claimed.sort, recorded.sort) and not claimed.readings.isdisjoint(recorded.readings)
        return True if is_bare else None
    if claimed.sort is Sort.DAY and (claimed.weekly or recorded.weekly):
        if "any month" in (claimed.unit, recorded.unit):
            claimed, recorded = claimed.soonest(), recorded.soonest()
        return not {int(day) % 7 for day in claimed.readings}.isdisjoint(int(day) % 7 for day in recorded.readings)
    if not claimed.readings.isdisjoint(recorded.readings):
        return True
    if claimed.sort is Sort.CLOCK:
        return None if claimed.unit not in ("", recorded.unit) or claimed.rough else False
    if claimed.sort in (Sort.MONEY, Sort.NAME) and claimed.unit != recorded.unit and claimed.unit and recorded.unit:
        return None
    if claimed.sort in (Sort.MONEY, Sort.DURATION, Sort.PERCENT):
        return _agree_as_amounts(claimed, recorded)
    return False


def _agree_as_numbers(claimed: Value, recorded: Value) -> bool | None:
    one, other = (str(value.number).removesuffix(".0").split(".") for value in (claimed, recorded))
    if claimed.sort is recorded.sort is Sort.COUNT:
        if one != other and claimed.unit and recorded.unit and not is_akin(claimed.unit, [recorded.unit]):
            return None
        return one == other or _agree_as_amounts(claimed, recorded)
    # "Postgres 16" is no other version than "16.2".
    if all(a == b or "x" in (a, b) for a, b in zip(one, other, strict=False)):
        return True
    # 1.1 and 1.10 are one rate, but two versions.
    return None if len(one) == len(other) == 2 and ".".join(one).rstrip("0") == ".".join(other).rstrip("0") else False


def _agree_as_amounts(claimed: Value, recorded: Value) -> bool | None:
    one, other = float(claimed.number), float(recorded.number)
    if claimed.per != recorded.per and claimed.per and recorded.per:
        return None
    if (
        claimed.sort is Sort.DURATION
        and isclose(one, other, rel_tol=0.09)
        and claimed.text.split()[-1][0] != recorded.text.split()[-1][0]
    ):
        return True
    return None if (claimed.rough or recorded.rough) and isclose(one, other, rel_tol=0.2) else False


def likeness(claim: Statement, other: Statement, *, slack: int, familiar: frozenset[str] = frozenset()) -> float:
    """How well another statement fits a claim's subject; 0 where it is about something else.

    Up to `slack` of the claim's nouns may be missing from it, and so may scene-setting ones that are `familiar`.
    """
    shared = {noun for noun in claim.nouns if is_akin(noun, other.nouns)}
    unshared = claim.nouns - shared - _HARMLESS
    extra = {noun for noun in other.nouns if not is_akin(noun, claim.nouns)} - _HARMLESS
    is_anchored = (
        shared - _HARMLESS
        or (not other.nouns and claim.nouns & other.context)
        or (not claim.nouns and claim.aspects & other.aspects)
    )
    if not is_anchored or are_rivals(claim.pairs, other.pairs, unshared) or _has_other_aspect(claim, other):
        return 0
    # "The keynote" is not "the keynote sound check".
    if (
        any(
            first in shared and second in extra and not _is_verb(second, other)
            for first, second in other.pairs
            if (first, second) not in claim.pairs
        )
        and not slack
    ):
        return 0
    missing = {noun for noun in unshared if not is_akin(noun, other.context)}
    if not extra & other.frame and not any(
        _is_label(noun) for noun in extra | (other.context if any(map(_is_label, missing)) else set())
    ):
        missing -= claim.frame & familiar
    is_other_kind = any(
        not missing.isdisjoint(pair) and not shared.isdisjoint(pair) and not _is_verb(pair[1], claim)
        for pair in claim.pairs
    )
    is_other_one = any(_is_label(noun) or _is_proper(noun, claim) for noun in missing) or (
        missing & claim.frame and extra & other.frame
    )
    if missing and (len(missing) > min(slack, len(claim.nouns) - len(missing)) or is_other_kind or is_other_one):
        return 0
    return (len(shared) + len(claim.aspects & other.aspects) / 2 + 0.1) / (len(claim.nouns) + len(extra) / 4 + 0.1)


def is_opposite(claim: Statement, other: Statement) -> bool | None:
    """Whether one statement denies just what the other affirms; None where they do not say the same thing at all."""
    known = other.nouns | other.context
    if not all(is_akin(noun, known) for noun in claim.nouns - _HARMLESS):
        return None
    stance = claim.nouns & _STANCES
    if not stance <= other.nouns or (
        len({noun for noun in claim.nouns if is_akin(noun, other.nouns)}) * 2 < len(claim.nouns) and not stance
    ):
        return None
    extra = {noun for noun in other.nouns if not is_akin(noun, claim.nouns)} - _HARMLESS
    if claim.negated == other.negated:
        return False if not extra & _STANCES or not other.negated else None
    # "It won't be ready for the pilot" does not deny that it will be ready.
    return (
        True
        if not extra - _STANCES
        or (other.subject_clause is not None and len(extra) <= 2)
        or (stance == {APPROVE} and not extra & other.frame)
        else None
    )


def _has_other_aspect(claim: Statement, other: Statement) -> bool:
    if claim.aspects and other.aspects:
        return claim.aspects.isdisjoint(other.aspects)
    has_time = any(value.sort in (Sort.DAY, Sort.CLOCK) for value in claim.values)
    return bool((claim.aspects | other.aspects) & ({"minimum", "target", "end"} if has_time else {"minimum"}))


def _words_for(noun: str, statement: Statement) -> list[int]:
    return [at for at, word in enumerate(statement.clause.words) if noun in terms_for(word)]


def _is_verb(noun: str, statement: Statement) -> bool:
    """A guess from the ending, where the clause has no other verb: "the auditors arrive", "checkout launches"."""
    words = statement.clause.words
    has_verb = not {"is", "are", "'s", "was", "were"}.isdisjoint(words)
    return any(
        words[at].endswith("ed") or (not has_verb and (words[at].endswith("s") or words[at - 1].endswith("s")))
        for at in _words_for(noun, statement)
    )


def _is_proper(noun: str, statement: Statement) -> bool:
    clause = statement.clause
    return any(clause.tokens[at].capital and clause.offset + at > 0 for at in _words_for(noun, statement))


def _is_label(noun: str) -> bool:
    """ "v2", "Q3", "412"."""
    return any(character.isdigit() for character in noun)
