"""Signs that a value was changed in words which we could not tie to its subject: "make it the 17th", "another 10k"."""

from core.claims.scene import Scene
from core.ledger.decisions import wording
from core.ledger.decisions.comparing import agree
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.said import Said
from core.text.periods import DAY
from core.text.phrases import Phrases
from core.text.sentences import opening_words
from core.text.subjects import term_of, terms_of
from core.text.values import Sort, Value

_ADJUSTING = Phrases("""
    another, extra, more, less, plus, minus, double|doubled|doubling, halve|halved|halving, later, earlier, slip,
    shifts, add|adding|added, topped, increase, off by, better, overruled
""")
_ALTERING = Phrases.of(wording.MOVING, wording.UPDATED, wording.CHANGE_NOTICE, _ADJUSTING)
_RETRACTING = Phrases("ignore|scrap|scratch|forget|disregard that|my|the, typo, i meant, off by, plan b")
_HANDING_OVER = Phrases.of(
    _ALTERING,
    Phrases("""
        take|taking|takes|got it|this|that|over, yours, mine, pick|picking it|this up, steps|stepping in, traded, not me
    """),
)
_SOON = 8  # messages within which words need no subject of their own
_LOOK_BACK = 300
_MOST_READ = 12
_LONGEST = 200


def unread_change(value: Value, source: Statement, scene: Scene, *, by_author: bool = False) -> Said | None:
    """A message since `source` that may have put `value` in its place. With `by_author`, only its author's count."""
    since = [
        said
        for said in scene.view.history[-_LOOK_BACK:]
        if said.order > source.said.order
        and len(said.text) <= _LONGEST
        and (not by_author or said.sender.id == source.said.sender.id)
    ]
    flow = [said for said in since if said.thread in (source.said.thread, source.said.id)]
    soon = [said for said in flow[:_SOON] if said.at - source.said.at <= 7 * DAY]
    if value.sort is Sort.PERSON:
        return next((said for said in soon if _hands_over(said, value, source)), None)
    marks = terms_of(value.text) | _figures_in(value.text)
    naming = [said for said in since if any(mark in said.text.lower() for mark in marks)][-_MOST_READ:]
    found = (
        *(said for said in naming if _gives(said, value, source, scene)),
        *(said for said in soon if _adjusts(said, value, source, scene)),
    )
    return next(iter(found), None)


def _figures_in(text: str) -> set[str]:
    return {word.rstrip("stndrhk") for word in opening_words(text) if word[0].isdigit()}


def _own_nouns(statement: Statement, source: Statement) -> int:
    """How many words give a statement a subject of its own."""
    words = statement.clause.words
    idle = {term_of(words[at]) for at in _ALTERING.positions(words)}
    return len(statement.nouns - source.nouns - idle)


def _gives(said: Said, value: Value, source: Statement, scene: Scene) -> bool:
    """Whether a message has the claimed value, and no other subject for it."""
    words = opening_words(said.text)
    if len(words) <= 5 and _figures_in(said.text) & _figures_in(value.text) and len(terms_of(said.text)) <= 2:
        return True
    is_altering = _ALTERING.occur_in(words)
    return any(
        agree(value, own) and value.weekly <= own.weekly
        for other in statements_in(said, scene.people)
        if other.force is not Force.RECALLS and not other.negated and _own_nouns(other, source) <= 3 * is_altering
        for own in other.values
    )


def _adjusts(said: Said, value: Value, source: Statement, scene: Scene) -> bool:
    """ "Another 10k" and "push it a week" change a value without giving the new one."""
    words = opening_words(said.text)
    if said.sender.id == source.said.sender.id and len(words) <= 6 and _RETRACTING.occur_in(words):
        return True
    steps = (Sort.DURATION,) if value.sort in (Sort.DAY, Sort.CLOCK) else (value.sort, Sort.PERCENT, Sort.COUNT)
    return any(
        not other.negated
        and _ALTERING.occur_in(other.clause.words)
        and _own_nouns(other, source) <= 1 + _ADJUSTING.occur_in(other.clause.words)
        and (any(own.sort in steps for own in other.values) or not {"week", "day"}.isdisjoint(other.clause.words[-3:]))
        for other in statements_in(said, scene.people)
    )


def _hands_over(said: Said, value: Value, source: Statement) -> bool:
    words, own = opening_words(said.text), terms_of(said.text)
    is_involved = said.sender.id in value.readings or not own.isdisjoint(terms_of(value.text))
    is_ours = len(own - source.nouns - terms_of(value.text)) <= 2
    return is_involved and is_ours and _HANDING_OVER.occur_in(words)
