"""Whether two values are the same, and whether two statements are about the same thing."""

from math import isclose

from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.wording import APPROVE, STANCES
from core.text.periods import MONTHS, WEEKDAYS
from core.text.subjects import are_rivals, is_akin, is_content, term_of, terms_for
from core.text.values import Sort, Value

_IMPLIED = terms_for("allow include")
# After a name, these are only another way of saying it: "the Northwind deal".
_VAGUE_HEADS = terms_for(
    "discount deal order request proposal pr work project thing invoice expense contract event stuff job rule year"
)
_CALENDAR = terms_for(" ".join([*MONTHS, *WEEKDAYS]))
_NUMERIC = (Sort.COUNT, Sort.VERSION)
# These describe a thing without making it another one.
_HARMLESS = terms_for(
    "team new big annual main next upcoming company full entire total overall actual point size age rule policy current"
)


def agree(claimed: Value, recorded: Value) -> bool | None:
    """None where the two cannot be compared: other units, other zones, or a figure that is only rough."""
    if claimed.sort in _NUMERIC and recorded.sort in _NUMERIC:
        return _agree_as_numbers(claimed, recorded)
    if {claimed.sort, recorded.sort} == {Sort.COUNT, Sort.MONEY} and all(
        v.sort is Sort.MONEY or (v.text.endswith("k") and not v.unit) for v in (claimed, recorded)
    ):
        return claimed.number == recorded.number or _agree_as_amounts(claimed, recorded)
    if claimed.sort is not recorded.sort:
        is_same_figure = (
            not claimed.readings.isdisjoint(recorded.readings) or claimed.text.split()[0] == recorded.text.split()[0]
        )
        is_bare = is_same_figure and any(value.sort is Sort.COUNT and not value.unit for value in (claimed, recorded))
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
    if one == other:
        return True
    if claimed.sort is recorded.sort is Sort.COUNT:
        is_other_unit = claimed.unit and recorded.unit and not is_akin(claimed.unit, [recorded.unit])
        return (
            None
            if is_other_unit and not (claimed.after and claimed.after == recorded.after)
            else _agree_as_amounts(claimed, recorded)
        )
    if claimed.sort is not recorded.sort and not (claimed.after and claimed.after == recorded.after):
        return None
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


def is_same_subject(claim: Statement, other: Statement, *, slack: int, familiar: frozenset[str] = frozenset()) -> bool:
    """Up to `slack` of the claim's nouns may be missing from the other, and so may `familiar` scene-setting ones."""
    shared = {noun for noun in claim.nouns if is_akin(noun, other.nouns)}
    unshared = claim.nouns - shared - _HARMLESS
    extra = _extra(other, claim)
    if not _is_anchored(claim, other, shared) or are_rivals(claim.pairs, other.pairs, unshared):
        return False
    if any(_is_proper(noun, claim) for noun in unshared) and any(_is_proper(noun, other) for noun in extra):
        return False
    # "The keynote" is not "the keynote sound check".
    narrower = (second for first, second in other.pairs - claim.pairs if first in shared and second in extra)
    if _has_other_aspect(claim, other) or (not slack and any(_is_a_head(noun, other) for noun in narrower)):
        return False
    # "The freeze for 2.8" is not 2.8.
    if not slack and all(map(_is_label, shared)) and shared & other.frame - claim.frame and extra - other.frame:
        return False
    missing = _missing(claim, other, familiar)
    # A few words in common with a long remark make it no statement on the subject.
    if len(extra) > len(shared) + 2 + slack:
        return False
    if any(_picks_out_another(noun, claim, shared) for noun in missing) or (
        missing & claim.frame and extra & other.frame
    ):
        return False
    return len(missing - _VAGUE_HEADS) <= min(slack, len(claim.nouns - missing))


def _is_anchored(claim: Statement, other: Statement, shared: set[str]) -> bool:
    if shared - _HARMLESS - STANCES or (shared - STANCES and claim.nouns == other.nouns):
        return True
    if claim.nouns - _HARMLESS - STANCES:
        is_ruling = other.grounds or other.force is Force.DECIDES
        return bool(is_ruling and claim.nouns & other.context) and not other.nouns - _HARMLESS - STANCES
    return bool(claim.aspects & other.aspects) and _leads_with_its_aspect(claim)


def _leads_with_its_aspect(claim: Statement) -> bool:
    """ "The launch is ..." and "we agreed to launch ..." have a subject; "released on ..." is a fragment."""
    return claim.force is Force.RECALLS or not claim.clause.words[0].endswith(("ed", "ing"))


def _extra(other: Statement, claim: Statement) -> set[str]:
    return {noun for noun in other.nouns if not is_akin(noun, claim.nouns)} - _HARMLESS


def _missing(claim: Statement, other: Statement, familiar: frozenset[str]) -> set[str]:
    """The claim's nouns that are neither in the other statement nor taken for granted by it."""
    known = other.nouns | other.context
    missing = {noun for noun in claim.nouns - _HARMLESS - STANCES if not is_akin(noun, known)}
    extra = _extra(other, claim)
    has_other_label = any(map(_is_label, extra | (other.context if any(map(_is_label, missing)) else set())))
    modifiers = {first for first, _ in claim.pairs if other.is_inherited}
    return missing if extra & other.frame or has_other_label else missing - ((claim.frame | modifiers) & familiar)


def _picks_out_another(noun: str, claim: Statement, shared: set[str]) -> bool:
    """Whether a word that only the claim has makes its subject another one: "v1", "Kettleby", "dry run"."""
    is_modifier = any(first == noun and second in shared and _is_a_head(second, claim) for first, second in claim.pairs)
    is_head = any(second == noun and first in shared for first, second in claim.pairs) and _is_a_head(noun, claim)
    return _is_label(noun) or _is_proper(noun, claim) or is_modifier or is_head


def is_opposite(claim: Statement, other: Statement, familiar: frozenset[str] = frozenset()) -> bool | None:
    """Whether one statement denies just what the other affirms; None where they do not say the same thing at all."""
    stance, extra = claim.nouns & STANCES, _extra(other, claim)
    shared = {noun for noun in claim.nouns if is_akin(noun, other.nouns)}
    if _missing(claim, other, familiar) - _VAGUE_HEADS or (
        stance and other.nouns & STANCES and not stance & other.nouns
    ):
        return None
    if not (shared - STANCES or other.grounds or claim.nouns == {APPROVE}) or not _has_its_predicate(claim, other):
        return None
    # "Friday deploys are allowed" is the opposite of "no Friday deploys"; "they are ready" is not.
    if claim.aspects - other.aspects:
        return None
    if not stance <= other.nouns | _IMPLIED | ({APPROVE} if "against" in other.clause.words else set()) or (
        not stance and len(shared) * 2 < len(claim.nouns)
    ):
        return None
    if claim.negated == other.negated:
        return None if extra & STANCES and other.negated else False
    # "It won't be ready for the pilot" does not deny that it will be ready.
    is_about_the_whole = APPROVE in stance and not extra & other.frame
    return True if not extra - STANCES or (other.is_inherited and len(extra) <= 2) or is_about_the_whole else None


def _has_its_predicate(claim: Statement, other: Statement) -> bool:
    """Whether the last word of a claim's core, which says what is claimed, is in the other statement itself."""
    clause, idle = claim.clause, claim.frame | _VAGUE_HEADS | _HARMLESS
    core = [term for word in clause.words if (term := term_of(word)) in claim.nouns - idle]
    # "Fixed" only frames a date, but it is the whole point of "the bug was fixed".
    if not claim.values and clause.words[-1].endswith("ed") and is_content(clause.tokens[-1]):
        core.append(term_of(clause.words[-1]))
    is_already = "already" in clause.words and "will" in other.clause.words
    own = other.nouns | set(map(term_of, other.clause.words))
    return not is_already and (bool(claim.nouns & STANCES) or not core or is_akin(core[-1], own))


def _has_other_aspect(claim: Statement, other: Statement) -> bool:
    if claim.aspects and other.aspects:
        return claim.aspects.isdisjoint(other.aspects)
    has_time = any(value.sort in (Sort.DAY, Sort.CLOCK) for value in claim.values)
    return bool((claim.aspects | other.aspects) & ({"minimum", "target", "end"} if has_time else {"minimum"}))


def _words_for(noun: str, statement: Statement) -> list[int]:
    return [at for at, word in enumerate(statement.clause.words) if noun in terms_for(word)]


def _is_a_head(noun: str, statement: Statement) -> bool:
    """Whether a word after a noun names a thing, rather than being its verb: "auditors arrive", "checkout ships"."""
    words = statement.clause.words
    has_verb = not {"is", "are", "'s", "was", "were", "will"}.isdisjoint(words)
    return noun not in _VAGUE_HEADS and not any(
        words[at].endswith("ed") or (not has_verb and (words[at].endswith("s") or words[at - 1].endswith("s")))
        for at in _words_for(noun, statement)
    )


def _is_proper(noun: str, statement: Statement) -> bool:
    clause = statement.clause
    return any(clause.tokens[at].capital and clause.offset + at > 0 for at in _words_for(noun, statement))


def _is_label(noun: str) -> bool:
    """ "v2", "Q3", "412", "June"."""
    return any(character.isdigit() for character in noun) or noun in _CALENDAR
