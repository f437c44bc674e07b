"""Claims about what was decided: "we agreed on March 10", "reminder: the cap is $60k", "Ana owns the migration"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.chosen import check_choice
from core.claims.kind import Claim, Kind
from core.claims.readings import at_most_disputed, of_all_parts
from core.claims.recall import statements_on
from core.claims.scene import Scene
from core.events import MeetingStart
from core.findings import Evidence, Ruling, Severity, Verdict
from core.language.mood import is_asserted, is_taken_back, lead_in
from core.language.numbers import NUMBER_WORDS
from core.language.periods import DAY, MONTHS, WEEKDAYS, period_in
from core.language.phrases import Phrases, words_in
from core.language.places import is_out_of_sight
from core.language.sentences import opening_words
from core.language.subjects import terms_of
from core.language.values import Sort, Value
from core.language.words import DIGIT
from core.ledger.archive import DECISION_TERM
from core.ledger.decisions import wording
from core.ledger.decisions.comparing import agree, is_same_subject
from core.ledger.decisions.standing import has_passed, is_announcement
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.topics import DECIDING, MEETING

_RECALLING = words_in(
    "agreed decided settled chose picked selected landed went reminder remember forget recap plan decision"
)
_OWNING = words_in(
    "owns owner charge responsible leads leading lead handles handling hosting hosts running runs assigned contact"
)
TRIGGERS = frozenset(
    {
        DIGIT,
        *NUMBER_WORDS,
        *WEEKDAYS,
        *MONTHS,
        *_RECALLING,
        *_OWNING,
        "at",
        "in",
        "noon",
        "we",
        *(f"{day}s" for day in WEEKDAYS),
    }
)
# A cheap test of whether a message may recall something, or restate a date, an amount, a rule, a place or an owner.
_MAY_RECALL = re.compile(
    r"agreed|decided|settled|decision|remind|forget|as (?:planned|discussed)|\b(?:we|team) (?:had |all )?(?:chose|picked|selected|went with|said|set|landed|locked)|the plan"
)
_MAY_RESTATE = re.compile(
    r"[$€£]\d|\d(?:%|k\b| ?[ap]m\b|:\d\d|st\b|nd\b|rd\b|th\b|/\d)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|noon|dollars|euros|percent"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"|\b(?:owns|owner|in charge|responsible|limit|cap|capped|budget|target|threshold|minimum|maximum|deadline|due|code is|release is)\b"
    r"|\b(?:hosting|leading|handling|leads|lead|contact|manager|minutes|hours|days|weeks|months|seats|people|half past|quarter)\b|(?:is|'s|starts|opens?) at \d"
)
_MAY_PLACE = re.compile(
    r"(?:is|are|be|['’]s) (?:at|in) (?:the )?[A-Z]|\b[A-Z]\w+(?: is|['’]s) (?:running|doing|taking)"
)
_LONGEST_RESTATEMENT = 240
_LINKING_VERBS = words_in(
    "is are 's be have has get gets goes go runs run need needs lasts costs keep moves meets meet"
)
_TALKING_ELSEWHERE = Phrases("""
    jump|hop|get|jumping|hopping on|in a call|huddle|zoom, quick call|huddle, started a call|huddle,
    huddle|call started|ended, lets huddle
""")
_OFFER = "If it has changed, say so (“Decided: …”) and the new value goes on record."


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionClaim(Claim):
    statement: Statement
    recalls: bool


def read(scene: Scene) -> Iterator[DecisionClaim]:
    text = scene.said.text
    lowered = text[:4000].lower()
    is_short = len(text) <= _LONGEST_RESTATEMENT
    if not (
        _MAY_RECALL.search(lowered)
        or "remember" in lowered
        or (is_short and (_MAY_RESTATE.search(lowered) or _MAY_PLACE.search(text)))
    ):
        return
    sentences = list(scene.sentences(TRIGGERS))
    statements = statements_in(scene.said, scene.people) if sentences else []
    for statement in [statement for statement in statements if statement.clause.sentence in sentences][:6]:
        recalls = statement.force is Force.RECALLS
        is_claim = _is_recollection(statement) if recalls else is_short and _is_restatement(statement, scene)
        if is_claim and (recalls or _candidates(statement, scene, recalls=False)):
            claimed = ", ".join(value.text for value in statement.values) or None
            yield DecisionClaim(span=statement.clause.span(), claimed=claimed, statement=statement, recalls=recalls)


def _is_recollection(statement: Statement) -> bool:
    clause = statement.clause
    cue = wording.RECALLING.find(clause.words)
    is_about_us = wording.RECALLING.occur_in(clause.sentence.words)
    if not is_about_us and not any(is_announcement(statement, value) for value in statement.values):
        return False
    if cue and ("never" in clause.words[: cue[1]] or "not" in clause.words[: cue[0] + 1]):
        return False
    # Passing a decision on ("I told them it is in May, as agreed") is recalling it, and no hearsay.
    is_passed_on = wording.PASSING_ON.occur_in(clause.before) and not is_taken_back(clause.after)
    has_content = statement.values or (statement.nouns and is_about_us and (cue or statement.nouns & wording.STANCES))
    return bool(has_content) and (is_passed_on or is_asserted(clause, cue[0] if cue else lead_in(clause), future=True))


def _is_restatement(statement: Statement, scene: Scene) -> bool:
    """Short, and shaped like an announcement: a subject, a verb in the present, a value."""
    clause = statement.clause
    if (
        statement.force not in (Force.STATES, Force.RECALLS)
        or not statement.values
        or not 0 < len(statement.nouns) + len(statement.aspects) <= 6
    ):
        return False
    value = statement.values[0]
    has_verb = (
        value.sort is Sort.PERSON
        or statement.aspects
        or not _LINKING_VERBS.isdisjoint(clause.words)
        or any(word.endswith("s") for word in clause.words[1 : value.start])
    )
    is_about_someone = value.sort is not Sort.PERSON and scene.people.name_at(clause.tokens, lead_in(clause))
    is_another = wording.ADDING.occur_in([word for word in clause.words[1:] if word != "second"])
    if not has_verb or is_about_someone or is_another or "i" in clause.words[: value.end]:
        return False
    verb = min(value.start - (clause.word(value.start - 1) in ("until", "before")), len(clause.words) - 1)
    is_stated = is_asserted(clause, verb, future=True, needs=True)
    return is_stated and any(is_announcement(statement, value) for value in statement.values)


def _candidates(claim: Statement, scene: Scene, *, recalls: bool) -> list[Statement]:
    """The earlier statements on the claim's subject, oldest first."""
    if not claim.nouns and not claim.aspects:
        keep = (
            (lambda said: said.root == scene.said.thread)
            if scene.said.thread
            else (lambda said: bool(said.topics & DECIDING))
        )
        found = statements_on(scene, (), also=[DECISION_TERM], keep=keep)
        return [other for other in found if other.force in (Force.DECIDES, Force.UPDATES) or scene.said.thread]
    nouns = claim.nouns or {term for term, aspect in wording.ASPECTS.items() if aspect in claim.aspects}
    found = statements_on(scene, nouns)
    familiar = frozenset(term for other in found for term in terms_of(other.said.text))
    fitting = [other for other in found if is_same_subject(claim, other, slack=int(recalls), familiar=familiar)]
    in_thread = [other for other in fitting if other.said.root == scene.said.thread]
    return [other for other in fitting if not in_thread or other in in_thread or other.force is Force.UPDATES]


def check(claim: DecisionClaim, scene: Scene) -> Ruling:
    """Compare each value with the standing decision on the same subject."""
    statement = claim.statement
    sentence = [
        *statement.clause.words,
        *next((c.words for c in statement.clause.sentence.clauses if wording.RECALLING.occur_in(c.words)), []),
    ]
    candidates = _candidates(statement, scene, recalls=claim.recalls)
    rulings = list(
        filter(
            None, (_check_value(value, claim, candidates, scene) for value in statement.values if not statement.negated)
        )
    )
    if not rulings and claim.recalls and (ruling := check_choice(statement, candidates, scene)):
        rulings = [ruling]
    if not rulings:
        return Ruling.unverifiable("No decision on that is on record here.")
    ruling = of_all_parts(rulings)
    if ruling.verdict is not Verdict.CONTRADICTED:
        return ruling
    venue = [word for word in sentence if not terms_of(word) & statement.nouns - statement.frame]
    period = period_in([word for word in sentence if word not in WEEKDAYS], scene.now, None)
    if (is_out_of_sight(venue, meetings=True) and claim.recalls) or (
        period and not period.end and "next" not in sentence and "every" not in sentence
    ):
        return at_most_disputed(ruling, "The claim may be about another occasion.")
    return at_most_disputed(ruling, why) if (why := _why_it_may_have_changed(ruling.evidence[0], scene)) else ruling


def _check_value(value: Value, claim: DecisionClaim, candidates: list[Statement], scene: Scene) -> Ruling | None:
    compared = [(other, [(own, agree(value, own)) for own in other.values]) for other in candidates]
    compared = [(other, [pair for pair in pairs if pair[1] is not None]) for other, pairs in compared]
    decisions = [
        (other, pairs)
        for other, pairs in compared
        if pairs
        and other.force is not Force.RECALLS
        and is_announcement(other, pairs[0][0])
        and not scene.view.is_struck(other.said.id, other.said.sender.id)
    ]
    if not decisions:
        return None
    standing, pairs = decisions[-1]
    actual = pairs[0][0].text
    shown, evidence = f"The last decision on record here says {actual}", _cite(standing)
    agreeing = [other for other, pairs in compared if any(same for _, same in pairs) and not other.negated]
    if standing in agreeing:
        return Ruling.supported(f"{shown}.", evidence, actual=actual)
    if wording.FORMERLY.occur_in(claim.statement.clause.sentence.words):
        return Ruling.supported("That was the decision before it changed.", _cite(agreeing[0])) if agreeing else None
    ruling = Ruling.contradicted(
        f"{shown}, not {value.text}.", evidence, severity=Severity.CRITICAL, actual=actual, hint=_OFFER
    )
    why = _why_it_may_be_right(value, claim, standing, agreeing, candidates, scene)
    return at_most_disputed(ruling, why) if why else ruling


def _why_it_may_be_right(
    value: Value,
    claim: DecisionClaim,
    standing: Statement,
    agreeing: list[Statement],
    candidates: list[Statement],
    scene: Scene,
) -> str | None:
    statement = claim.statement
    later = [other for other in candidates if other.said.order >= standing.said.order and other is not standing]
    is_settled = standing.force in (Force.UPDATES, Force.DECIDES)
    if any(
        other in later or (other.force is not Force.ASKS and other.force is not Force.PROPOSES and not is_settled)
        for other in agreeing
    ):
        return "But that value has been given here too."
    if any(
        (other.force is Force.UPDATES and not other.values) or wording.UNSETTLING.occur_in(other.clause.words)
        for other in later
    ):
        return "But it seems to have been reopened since."
    if has_passed(standing, scene.now, today_too="next" in statement.clause.words):
        return "But that date has passed."
    if not claim.recalls and standing.said.sender.id == scene.speaker.id:
        return "But whoever announced it may be changing it."
    if wording.MOVING.occur_in(statement.clause.words) and not wording.REMINDING.occur_in(
        statement.clause.sentence.words
    ):
        return "But this may be news of a change."
    if not statement.nouns and len({frozenset(other.nouns) for other in candidates if other.values_of(value.sort)}) > 1:
        return "But the claim does not say which decision it means."
    if (
        value.sort is not Sort.DAY
        and statement.values_of(Sort.DAY)
        and not any(other.values_of(Sort.DAY) for other in candidates)
    ):
        return "But the claim may be about that one day."
    if (
        value.sort is Sort.NAME
        and not claim.recalls
        and value.unit
        and not any(value.readings & terms_of(said.text) for said in scene.view.history[-200:])
    ):
        return "But that may be another name for the same thing."
    return None


def _why_it_may_have_changed(source: Evidence, scene: Scene) -> str | None:
    """Decisions also change out of our sight."""
    at = source.at or 0
    if scene.now - at > scene.rules.decision_days * DAY:
        return "But that was long ago."
    if not scene.view.is_heard_since(at):
        return "But part of the record since then is missing."
    if any(
        _TALKING_ELSEWHERE.occur_in(opening_words(said.text))
        for said in scene.view.history
        if said.topics & MEETING and said.at > at
    ) or any(isinstance(event, MeetingStart) and not event.heard and event.at > at for _, event in scene.view.notices):
        return "But there has been a call since, which we did not hear."
    return None


def _cite(statement: Statement) -> list[Evidence]:
    return [
        statement.said.cite("decision", around=statement.clause.span()[0]),
        *(said.cite() for said in statement.grounds),
    ]


KIND = Kind(name="decision", triggers=TRIGGERS, read=read, check=check)
