"""Claims about what was decided: "we agreed on March 10", "reminder: the cap is $60k", "Ana owns the migration"."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.changes import why_it_may_be_right, why_it_may_have_changed
from core.claims.chosen import check_choice
from core.claims.kind import Claim, Kind
from core.claims.readings import at_most_disputed, of_all_parts
from core.claims.recall import statements_on
from core.claims.recollections import TRIGGERS, standing_claims
from core.claims.scene import Scene
from core.findings import Evidence, Ruling, Severity, Verdict
from core.ledger.archive import DECISION_TERM
from core.ledger.decisions import wording
from core.ledger.decisions.comparing import agree, is_same_subject
from core.ledger.decisions.standing import is_announcement
from core.ledger.decisions.statement import Force, Statement
from core.ledger.said import Said
from core.ledger.topics import DECIDING
from core.text.subjects import term_of, terms_of
from core.text.values import Sort, Value

_FEW_MESSAGES = 60
_OFFER = "If it has changed, write “Decided: …” with the new value to put that on record."


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionClaim(Claim):
    statement: Statement
    candidates: list[Statement]  # the earlier statements on its subject, oldest first


def read(scene: Scene) -> Iterator[DecisionClaim]:
    for statement in standing_claims(scene):
        candidates = _on_the_subject(statement, scene)
        # With nothing before it to restate, a plain statement is an announcement and no claim.
        if statement.force is Force.RECALLS or any(
            _decision_for(value, candidates, scene) for value in statement.values
        ):
            claimed = ", ".join(value.text for value in statement.values) or None
            yield DecisionClaim(
                span=statement.clause.span(), claimed=claimed, statement=statement, candidates=candidates
            )


def _on_the_subject(claim: Statement, scene: Scene) -> list[Statement]:
    thread = scene.said.thread
    if not claim.nouns and not claim.aspects:

        def may_decide(said: Said) -> bool:
            return said.root == thread if thread else bool(said.topics & DECIDING)

        found = statements_on(scene, (), also=[DECISION_TERM], keep=may_decide)
        return [other for other in found if thread or other.force in (Force.DECIDES, Force.UPDATES)]
    # "The launch" is all aspect, and is looked for by its own word.
    nouns = claim.nouns or wording.ASPECTS.keys() & set(map(term_of, claim.clause.words))
    if not claim.nouns and len(scene.view.history) <= _FEW_MESSAGES:
        nouns = {term for term, aspect in wording.ASPECTS.items() if aspect in claim.aspects}
    found = statements_on(scene, nouns, also=[DECISION_TERM])
    familiar = frozenset(term for other in found for term in terms_of(other.said.text))
    slack = int(claim.force is Force.RECALLS)
    fitting = [other for other in found if is_same_subject(claim, other, slack=slack, familiar=familiar)]
    in_thread = [other for other in fitting if other.said.root == thread]
    return [other for other in fitting if not in_thread or other in in_thread or other.force is Force.UPDATES]


def check(claim: DecisionClaim, scene: Scene) -> Ruling:
    """Compare each value with the standing decision on the same subject."""
    statement = claim.statement
    checked = [(value, ruling) for value in statement.values if (ruling := _check_value(value, claim, scene))]
    # In "we agreed on March 2 to launch on March 10", one date that fits is enough.
    fitting = {value.sort for value, ruling in checked if ruling.verdict is Verdict.SUPPORTED} & {Sort.DAY, Sort.CLOCK}
    rulings = [ruling for value, ruling in checked if value.sort not in fitting or ruling.verdict is Verdict.SUPPORTED]
    if (
        not rulings
        and statement.force is Force.RECALLS
        and (choice := check_choice(statement, claim.candidates, scene))
    ):
        rulings = [choice]
    if not rulings:
        return Ruling.unverifiable("No decision on that is on record here.")
    ruling = of_all_parts(rulings)
    why = ruling.verdict is Verdict.CONTRADICTED and why_it_may_have_changed(statement, ruling.evidence[0], scene)
    return at_most_disputed(ruling, why) if why else ruling


def _check_value(value: Value, claim: DecisionClaim, scene: Scene) -> Ruling | None:
    decision = _decision_for(value, claim.candidates, scene)
    if decision is None or claim.statement.negated:
        return None
    standing, actual = decision
    shown = f"The last decision on record here says {actual.text}"
    agreeing = [
        other for other in claim.candidates if not other.negated and any(agree(value, own) for own in other.values)
    ]
    if standing in agreeing:
        return Ruling.supported(f"{shown}.", _cite(standing), actual=actual.text)
    if wording.FORMERLY.occur_in(claim.statement.clause.sentence.words):
        return Ruling.supported("That was the decision before it changed.", _cite(agreeing[0])) if agreeing else None
    ruling = Ruling.contradicted(
        f"{shown}, not {value.text}.", _cite(standing), severity=Severity.CRITICAL, actual=actual.text, hint=_OFFER
    )
    why = why_it_may_be_right(value, claim.statement, standing, claim.candidates, scene)
    return at_most_disputed(ruling, why) if why else ruling


def _decision_for(value: Value, candidates: list[Statement], scene: Scene) -> tuple[Statement, Value] | None:
    """The latest decision or announcement with a value that this one can be compared with."""
    for other in reversed(candidates):
        own = next((own for own in other.values if agree(value, own) is not None), None)
        if own and is_announcement(other, own) and not scene.view.is_struck(other.said.id, other.said.sender.id):
            return other, own
    return None


def _cite(statement: Statement) -> list[Evidence]:
    source = statement.said.cite("decision", around=statement.clause.span()[0])
    return [source, *(said.cite() for said in statement.grounds)]


KIND = Kind(name="decision", triggers=TRIGGERS, read=read, check=check)
