"""Whether a quotation is true to one statement of the person quoted."""

from core.claims.scene import Scene
from core.ledger.decisions.comparing import agree, is_opposite
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.wording import APPROVE, CONVERSES, STANCES
from core.text.mood import is_conditional, is_hearsay, lead_in
from core.text.phrases import words_in
from core.text.values import Sort, Value

_STRENGTHENING = words_in(
    "only both all every always definitely fully completely certainly everyone entire whole sure final"
)
_REQUESTING = words_in("requesting request asking planning going will")
_ANOTHER = words_in("other new old previous second far before under total latest")
_PERFECT = words_in("had has have is are was were already")


def says_the_same(content: Statement, other: Statement, scene: Scene, *, is_denied: bool) -> bool | None:
    """None where the other statement neither bears the quotation out nor goes against it."""
    if other.force is Force.ASKS:
        return None
    is_same_stance = content.nouns & STANCES <= other.nouns or not content.nouns & {APPROVE}
    is_another = not _ANOTHER.intersection(content.clause.words) <= set(other.clause.sentence.words)
    if is_another or _is_relayed(other, scene) or (is_denied and _is_overstated(content, other)):
        return None
    if differing_values(content, other):
        return False if is_same_stance and not (content.negated or other.negated or is_denied) else None
    is_confirmed = any(agree(value, own) for value in content.values for own in other.values)
    if _is_reversed(content, other):
        return None if is_denied else False
    if content.negated and not content.values and not other.negated and not is_denied and "no" in content.clause.words:
        counted = [value for value in other.values_of(Sort.COUNT) if value.number and value.unit in content.nouns]
        if counted and content.nouns <= other.nouns:
            return False
    # "No critical findings" is a count too.
    if (
        other.negated
        and not other.values
        and not content.negated
        and any(v.unit in other.nouns for v in content.values)
    ):
        return None if is_denied else False
    if (
        content.values
        and not is_confirmed
        and not (other.negated and content.nouns & other.nouns & STANCES - {APPROVE})
    ):
        return None
    is_same_claim = content.nouns & STANCES <= other.nouns or not content.nouns & STANCES & other.context
    if not is_same_claim:
        return None
    opposite = None if is_conditional(other.clause) else is_opposite(content, other, scene.familiar)
    # "It ran without errors" says that it ran, so such a negation is no denial of the whole.
    if opposite and "without" in (*content.clause.words, *other.clause.words) and not content.nouns & STANCES:
        return None
    if opposite is not None:
        return not opposite
    is_whole = is_confirmed and content.negated == other.negated and content.nouns & STANCES <= other.nouns
    return True if is_whole and not is_denied else None


def _is_relayed(statement: Statement, scene: Scene) -> bool:
    """ "Cy thinks it will be ready" gives Cy's view."""
    clause = statement.clause
    teller = scene.people.name_at(clause.tokens, lead_in(clause)) or clause.word(lead_in(clause)) in (
        "he",
        "she",
        "they",
    )
    return bool(teller) and is_hearsay(clause, len(clause.words) - 1)


def _is_reversed(content: Statement, other: Statement) -> bool:
    """ "30% faster" for "30% slower"."""
    ours, theirs = set(content.clause.words), set(other.clause.words)
    pairs = (pair for pair in CONVERSES if len(pair & ours) == len(pair & theirs) == 1)
    return content.negated == other.negated and any(pair <= ours | theirs for pair in pairs)


def _is_overstated(content: Statement, other: Statement) -> bool:
    """Whoever said "I'll be a judge" never said "the only judge", and "should close" is not "has closed"."""
    theirs = set(other.clause.sentence.words)
    is_hedged = (other.force is Force.PROPOSES or not _REQUESTING.isdisjoint(theirs)) and not _PERFECT.isdisjoint(
        content.clause.words
    )
    if len(content.nouns & other.nouns) * 3 < len(content.nouns) * 2 and not content.values and not other.grounds:
        return True
    is_turned = "not" in theirs and not other.negated and (other.is_inherited or not content.nouns <= other.nouns)
    is_whose = (
        APPROVE in content.nouns and "my" in content.clause.words and not other.grounds and len(content.nouns) <= 2
    )
    return is_turned or is_whose or is_hedged or bool(_STRENGTHENING.intersection(content.clause.words) - theirs)


def differing_values(content: Statement, other: Statement) -> tuple[Value, Value] | None:
    for value in content.values:
        results = [(own, agree(value, own)) for own in other.values]
        if not any(same for _, same in results) and (
            own := next((own for own, same in results if same is False), None)
        ):
            return value, own
    return None
