"""Check a recollection that has no typed value: which option was chosen, or whether a thing is in or out."""

from core.claims.scene import Scene
from core.findings import Ruling, Severity
from core.ledger.decisions import wording
from core.ledger.decisions.comparing import is_opposite
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.said import Said
from core.ledger.votes.options import option_lists
from core.ledger.votes.vote import Option, Origin, Vote
from core.text.mood import has_question_mark
from core.text.sentences import opening, opening_words
from core.text.subjects import terms_of

_LOOK_BACK = 300
_LOOK_AHEAD = 25


def check_choice(claim: Statement, candidates: list[Statement], scene: Scene) -> Ruling | None:
    decided = [other for other in candidates if other.force in (Force.DECIDES, Force.UPDATES, Force.STATES)]
    decided = [other for other in decided if other.force is not Force.STATES or len(other.said.text) <= 160]
    if (
        decided
        and (claim.negated or (decided[-1].negated and not claim.values) or claim.nouns & wording.STANCES)
        and (opposite := is_opposite(claim, decided[-1])) is not None
    ):
        evidence = [decided[-1].said.cite("decision")]
        if opposite:
            return Ruling.contradicted(
                "The last decision on record here is the opposite.", evidence, severity=Severity.CRITICAL
            )
        return Ruling.supported("That is the last decision on record here.", evidence)
    return None if claim.negated else _check_option(claim, scene)


def _check_option(claim: Statement, scene: Scene) -> Ruling | None:
    """The claim names one of the options that were once put side by side, and another was settled on."""
    history = scene.view.history[-_LOOK_BACK:]
    for position in reversed(range(len(history))):
        said = history[position]
        if not (" or " in said.text or " vs" in said.text) or terms_of(said.text).isdisjoint(
            terms_of(claim.clause.text())
        ):
            continue
        for options, _ in option_lists(opening(said.text)):
            choice = Vote(call=said, origin=Origin.ASKED, subject=set(), options=options)
            named = {naming.option for naming in choice.namings(claim.clause.tokens)}
            # A bare number is an option only of its own question, which a claim far away need not share.
            is_bare = any(option.label.isdigit() for option in named) and claim.nouns.isdisjoint(terms_of(said.text))
            if len(named) == 1 and not is_bare and (settled := _settled(choice, history[position + 1 :], scene)):
                (claimed,), (option, source) = named, settled
                shown, evidence = f"The last decision on record here says {option.label}", [source.cite("decision")]
                if option is claimed:
                    return Ruling.supported(f"{shown}.", evidence, actual=option.label)
                return Ruling.contradicted(
                    f"{shown}, not {claimed.label}.", evidence, severity=Severity.CRITICAL, actual=option.label
                )
    return None


def _settled(choice: Vote, later: list[Said], scene: Scene) -> tuple[Option, Said] | None:
    """The option that was last decided on, unless another has come up since."""
    settled: tuple[Option, Said] | None = None
    own = frozenset().union(*(option.terms for option in choice.options))
    for said in [said for said in later if not own.isdisjoint(terms_of(said.text))][:_LOOK_AHEAD]:
        statements = [s for s in statements_in(said, scene.people) if not s.negated and choice.namings(s.clause.tokens)]
        named = {naming.option for statement in statements for naming in choice.namings(statement.clause.tokens)}
        is_ruling = any(s.force in (Force.DECIDES, Force.UPDATES) for s in statements) or (
            wording.ASSENTING.length_at(opening_words(said.text), 0) and said.sender.id == choice.call.sender.id
        )
        if (
            len(named) == 1
            and is_ruling
            and not any(map(has_question_mark, opening(said.text)))
            and not scene.view.is_struck(said.id, said.sender.id)
        ):
            settled = (named.pop(), said)
        elif settled and named - {settled[0]}:
            settled = None
    return settled
