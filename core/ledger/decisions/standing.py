"""Which statements count as decisions, and which decisions stand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.ledger.decisions import wording
from core.ledger.decisions.comparing import agree, is_same_subject
from core.ledger.decisions.statement import Force, Statement
from core.text.mood import is_hearsay, lead_in
from core.text.periods import DAY
from core.text.phrases import words_in
from core.text.subjects import term_of
from core.text.values import Sort, Value

LONGEST_ANNOUNCEMENT = 16
_LONGEST_PLAIN_MESSAGE = 260
_CODE = re.compile(r"[=!]=|\w\(|[{}]")
_VOTES = term_of("votes")
_RUMOURED = words_in("apparently supposedly allegedly reportedly rumour rumor")
_EPOCH_ORDINAL = 719_163
_STATES = words_in("closed open out off away available busy free down back late good fine ok better")
_PERSONAL = frozenset({"i", "my", "me", "he", "she", "his", "her", "you", "your", "their", "mine"})


@dataclass(slots=True)
class Decision:
    """One subject, and each statement that gave it a value, oldest first."""

    history: list[Statement] = field(default_factory=list)


def is_general(statement: Statement, value: Value) -> bool:
    """Whether a statement holds for everyone and for now: it is nobody's own plan, nor a passing state."""
    words = statement.clause.words
    if len(words) > LONGEST_ANNOUNCEMENT or _is_about_nothing(statement):
        return False
    if statement.negated or not wording.PAST.isdisjoint(set(words[: value.start]) - {"cost", "got"}):
        return False
    if value.sort is Sort.PERSON:
        return True
    subject = words[: value.start - 2] if words[value.start - 2 : value.start] == ["to", "me"] else words[: value.start]
    is_personal = not _PERSONAL.isdisjoint(subject) and statement.force is not Force.UPDATES
    # A shop can be closed on Monday and on Friday too.
    is_state = value.sort in (Sort.DAY, Sort.CLOCK, Sort.NAME) and not _STATES.isdisjoint(words[1 : value.start])
    return not is_personal and not _is_fleeting(statement, value) and not (is_state and not statement.aspects)


def _is_about_nothing(statement: Statement) -> bool:
    """ "It is out on Friday" and "there is a call at 3" have no subject of their own."""
    first = statement.clause.word(lead_in(statement.clause))
    return first in ("it", "that", "there", "here", "they", "which", "what") and not statement.is_inherited


def is_announcement(statement: Statement, value: Value) -> bool:
    """Whether a statement fixes a value, so that it can be held against a later claim."""
    if statement.negated or statement.said.unsure or statement.force in (Force.ASKS, Force.PROPOSES, Force.RECALLS):
        return False
    sentence = statement.clause.sentence
    is_passed_on = not _RUMOURED.isdisjoint(sentence.words)
    if is_passed_on or value.unit == _VOTES or _CODE.search(sentence.source, sentence.start, sentence.end):
        return False
    if statement.force is Force.DECIDES and len(statement.clause.words) <= LONGEST_ANNOUNCEMENT + 4:
        return not _is_fleeting(statement, value)
    is_rambling = len(statement.said.text) > _LONGEST_PLAIN_MESSAGE and "\n" not in statement.said.text
    if not is_general(statement, value) or (is_rambling and statement.force is Force.STATES):
        return False
    # A plain figure is as often a measurement as a rule, so something must show that it was set.
    words = statement.clause.words
    is_set = (
        statement.is_answer
        or statement.grounds
        or statement.aspects - {"start", "end"}
        or (statement.aspects and "have" not in words)
        or value.per
        or not wording.POLICY.isdisjoint(statement.nouns)
    )
    is_granted = (
        wording.GRANTING.occur_in(words)
        or (words[lead_in(statement.clause)] == "we" and "have" not in words)
        or wording.MOVING.occur_in(words)
    )
    return value.sort not in (Sort.COUNT, Sort.VERSION, Sort.PERCENT) or bool(is_set or is_granted)


def _is_fleeting(statement: Statement, value: Value) -> bool:
    clause = statement.clause
    is_reading = (
        value.sort not in (Sort.CLOCK, Sort.NAME)
        and clause.word(value.start - 1) == "at"
        and clause.word(value.start - 2) in ("is", "are", "'s", "now")
    )
    is_rule = not {"limit", "target", "minimum"}.isdisjoint(statement.aspects) or "threshold" in clause.words
    is_rule = is_rule or "agreed" in clause.words or clause.words[-2:] in (["from", "today"], ["effective", "today"])
    return is_reading or (wording.FLEETING.occur_in(clause.words) and not is_rule)


def has_passed(statement: Statement, now: float, *, today_too: bool) -> bool:
    """A date that has come no longer stands, and nor does anything that was fixed for it."""
    days = statement.values_of(Sort.DAY)
    if not days or any(day.unit == "recurring" for day in days):
        return False
    if statement.aspects == {"start"} and len(statement.values) > len(days) and not statement.values_of(Sort.CLOCK):
        return False
    today = int((now + (statement.said.sender.utc_offset or 0)) // DAY) + _EPOCH_ORDINAL
    last = max(max(map(int, (day.soonest() if day.unit == "any month" else day).readings)) for day in days)
    return last < today + today_too


def decisions_among(statements: Sequence[Statement]) -> list[Decision]:
    """Group the statements that decide or announce by their subject."""
    decisions: list[Decision] = []
    by_noun: dict[str, list[Decision]] = {}
    for statement in filter(_is_decision, statements):
        near = [decision for noun in statement.nouns | statement.aspects for decision in by_noun.get(noun, [])[-20:]]
        known = sorted(near, key=lambda decision: (decision.history[-1].said.order, decision.history[-1].title))[::-1]
        decision = next((decision for decision in known if _continues(statement, decision.history[-1])), None)
        if decision is None:
            decision = Decision()
            decisions.append(decision)
            for noun in statement.nouns | statement.aspects:
                by_noun.setdefault(noun, []).append(decision)
        elif statement.force is Force.STATES or all(
            any(agree(v, w) for w in decision.history[-1].values) for v in statement.values
        ):
            continue
        decision.history.append(statement)
    return sorted(decisions, key=lambda decision: decision.history[-1].said.order)


def _is_decision(statement: Statement) -> bool:
    if statement.force is Force.RECALLS or not (statement.nouns or statement.aspects):
        return False
    if not statement.values:
        sentence = statement.clause.sentence
        is_headed = sentence.words[0] in ("decided", "decision", "#agreed", "#decision") or sentence.words[:2] in (
            ["agreed", ":"],
            ["settled", ":"],
        )
        return statement.force is Force.DECIDES and is_headed and statement.clause.offset <= 2
    is_weighty = statement.force is not Force.STATES or statement.aspects or statement.values_of(Sort.PERSON)
    return (
        bool(is_weighty)
        and len(statement.nouns) <= 5
        and not is_hearsay(statement.clause, statement.values[0].start)
        and any(is_announcement(statement, value) for value in statement.values)
    )


def _continues(statement: Statement, earlier: Statement) -> bool:
    has_same_sort = any(earlier.values_of(value.sort) for value in statement.values)
    is_same_aspect = not (statement.nouns or earlier.nouns) and statement.aspects == earlier.aspects  # "the launch"
    return has_same_sort and (is_same_aspect or is_same_subject(statement, earlier, slack=0))
