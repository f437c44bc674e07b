"""Why a claim that differs from the last decision on record may be right all the same."""

from itertools import pairwise

from core.claims.scene import Scene
from core.claims.unread_changes import unread_change
from core.events import MeetingStart
from core.findings import Evidence
from core.ledger.decisions import wording
from core.ledger.decisions.comparing import agree
from core.ledger.decisions.standing import has_passed
from core.ledger.decisions.statement import Force, Statement
from core.text.periods import DAY, WEEKDAYS, period_in
from core.text.phrases import Phrases, words_in
from core.text.places import is_out_of_sight
from core.text.sentences import opening_words
from core.text.subjects import term_of, terms_for
from core.text.values import Sort, Value

_TALKING_ELSEWHERE = Phrases("""
    jump|hop|get|jumping|hopping on|in|into a call|huddle|zoom, jump|hop|get on a quick call|huddle, quick call|huddle,
    started a call|huddle, huddle|call started|ended, lets huddle, talk|discuss it|this on the|a call, on a call with
""")
_BOUNDING = words_in("under over below above than nearly almost left short spare until before")
_REFRAMING = words_in("while except unless during before after announce extra another other half")
_QUALIFYING = Phrases("with|including|excluding|plus, for me|you|two|both")
_PERIODS = words_in("quarter month week day year sprint")
_OTHER_WORKPLACE = Phrases("last|old|previous|former job|company|team|place|employer")
_REGIONS = terms_for(
    "europe asia africa america americas australia canada usa uk england scotland wales ireland france germany spain "
    "portugal italy netherlands belgium switzerland austria poland sweden norway denmark finland greece india china "
    "japan korea brazil mexico california texas downtown"
)


def why_it_may_be_right(
    value: Value, claim: Statement, standing: Statement, candidates: list[Statement], scene: Scene
) -> str | None:
    """Doubts that come from the statements on the subject."""
    later = [other for other in candidates if other.said.order >= standing.said.order and other is not standing]
    earlier = [other for other in candidates if other not in later and other.force not in (Force.ASKS, Force.PROPOSES)]
    rivals = later if standing.force in (Force.UPDATES, Force.DECIDES) else [*earlier, *later]
    is_plain = claim.force is not Force.RECALLS
    is_news = wording.MOVING.occur_in(claim.clause.words) and not wording.REMINDING.occur_in(
        claim.clause.sentence.words
    )
    subjects = {frozenset(other.nouns) for other in candidates if other.values_of(value.sort)}
    is_dated = value.sort is not Sort.DAY and any(day.unit != "recurring" for day in claim.values_of(Sort.DAY))
    doubts = {
        "that value has been given here too": any(
            not o.negated and agree(value, own) for o in rivals for own in o.values
        ),
        "it seems to have been reopened since": any(map(_reopens, later)),
        "that date has passed": value.unit != "recurring"
        and has_passed(standing, scene.now, today_too="next" in claim.clause.words),
        "whoever announced it may be changing it": is_plain and standing.said.sender.id == scene.speaker.id,
        "this may be news of a change": is_news and not wording.MOVING.occur_in(standing.clause.words),
        "the claim does not say which decision it means": not claim.nouns and len(subjects) > 1,
        "the claim does not say what it was chosen for": not claim.nouns
        and value.sort is Sort.NAME
        and scene.familiar.isdisjoint(value.readings),
        "the claim may be about that one day": is_dated and not any(_says_when(other) for other in candidates),
        "the claim may be about a part of it, or something beside it": _is_reframed(claim, value, standing),
        "a later message may have changed it": unread_change(value, standing, scene) is not None,
        "one place may lie within the other": any(
            not _REGIONS.isdisjoint(v.readings) for v in (value, *standing.values_of(Sort.NAME))
        ),
    }
    return next((f"But {doubt}." for doubt, applies in doubts.items() if applies), None)


def why_it_may_have_changed(claim: Statement, source: Evidence, scene: Scene) -> str | None:
    """Decisions also change, and are made, out of our sight."""
    at = source.at or 0
    if _is_about_another_occasion(claim, scene):
        return "The claim may be about another occasion."
    if scene.now - at > scene.rules.decision_days * DAY:
        return "But that was long ago."
    if not scene.view.is_heard_since(at):
        return "But part of the record since then is missing."
    since = (said for said in scene.view.history if said.at > at and ("call" in said.text or "uddle" in said.text))
    is_unheard = any(
        isinstance(event, MeetingStart) and not event.heard and event.at > at for _, event in scene.view.notices
    )
    if is_unheard or any(_TALKING_ELSEWHERE.occur_in(opening_words(said.text)) for said in since):
        return "But there has been a call since, which we did not hear."
    return None


def _is_reframed(claim: Statement, value: Value, standing: Statement) -> bool:
    """ "Under $50k", "$10k per quarter" and "while Bo is out" can be true beside "$40k" or "Bo owns it"."""
    clause, theirs = claim.clause, set(standing.clause.sentence.words)
    beside = {clause.word(value.start - 1), clause.word(value.start - 2), clause.word(value.end)}
    is_bounded = not _BOUNDING.isdisjoint(beside) and _BOUNDING.isdisjoint(theirs)
    is_owner = value.sort is Sort.PERSON
    is_narrower = is_owner and any(
        first in standing.nouns and head not in standing.nouns for first, head in claim.pairs
    )
    is_unknown = is_owner and all(str(reading).startswith("?") for reading in value.readings)
    is_other_rate = bool(value.per) and not any(other.per for other in standing.values) and value.per in _PERIODS
    rates = [
        {after for word, after in pairwise(words) if word == "per"} for words in (clause.words, standing.clause.words)
    ]
    is_other_rate = is_other_rate or (all(rates) and rates[0].isdisjoint(rates[1]))
    is_qualified = _QUALIFYING.length_at(clause.words, value.end) and clause.word(value.end) not in theirs
    is_range = "-" in beside or (clause.word(value.start - 1) == "to" and "from" in clause.words)
    return (
        is_narrower
        or is_unknown
        or is_other_rate
        or is_qualified
        or is_range
        or is_bounded
        or bool(_REFRAMING.intersection(clause.words + clause.after[:1]) - theirs)
    )


def _reopens(statement: Statement) -> bool:
    words = statement.clause.words
    return wording.UNSETTLING.occur_in(words) or (
        not statement.values and not statement.negated and wording.MOVING.occur_in(words)
    )


def _says_when(statement: Statement) -> bool:
    return bool(statement.values_of(Sort.DAY)) or any(word in WEEKDAYS for word in statement.clause.words)


def _is_about_another_occasion(claim: Statement, scene: Scene) -> bool:
    cue = next((c.words for c in claim.clause.sentence.clauses if wording.RECALLING.occur_in(c.words)), [])
    words = [word for word in (*claim.clause.words, *cue) if word not in (*WEEKDAYS, "next", "every")]
    period = period_in(words, scene.now, None)
    venue = [word for word in words if term_of(word) not in claim.nouns - claim.frame]
    is_elsewhere = _OTHER_WORKPLACE.occur_in(claim.clause.sentence.words)
    return (
        is_elsewhere
        or bool(period and not period.end)
        or (claim.force is Force.RECALLS and is_out_of_sight(venue, meetings=True))
    )
