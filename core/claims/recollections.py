"""Read which statements of a message claim that something stands: recollections, and short restatements."""

import re
from collections.abc import Iterator

from core.claims.scene import Scene
from core.language.mood import is_asserted, is_taken_back, lead_in
from core.language.periods import DAY, WEEKDAYS
from core.language.phrases import words_in
from core.language.subjects import is_content
from core.language.values import Sort
from core.language.words import DIGIT
from core.ledger.decisions import wording
from core.ledger.decisions.standing import is_general
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.topics import DECIDING

_RECALLING = words_in(
    "agreed decided settled decision reminder remember forget recap planned discussed established chosen reminded"
)
_CHOOSING = words_in("chose picked selected landed locked")
_OWNING = words_in(
    "owns owner charge responsible leads leading handles handling hosting hosts assigned contact primary"
)
_DAYS = frozenset(day + ending for day in WEEKDAYS if day.endswith("day") for ending in ("", "s"))
_SPELT = words_in("noon midnight half quarter dollars euros percent minutes hours days weeks months")
TRIGGERS = _RECALLING | _CHOOSING | _OWNING | _DAYS | _SPELT | {DIGIT, "at", "in", "went", "said", "plan", "code"}
_CUES = _RECALLING | _CHOOSING | {"went", "said", "set", "plan", "per"}
_FIGURES = _DAYS | _SPELT | {DIGIT}
_RULES = words_in("limit cap capped budget target threshold minimum maximum max min rule policy release quorum")

# Cheap tests, on the raw text, for a recollection and for a verb that a typed value follows closely.
_MAY_RECALL = re.compile(
    r"\b(?:we|team|everyone|was|all|already|had|as|like|the)(?:['’]d|['’]ve)? (?:\w+ )?(?:agreed|decided|settled|chose|picked|selected|landed|locked|planned|discussed|established|chosen)"
    r"|\bwe (?:said|went with|set)|(?:^|[,.:!] |a |quick |friendly |just |so |and )(?:reminder|remember|recap)|reminded|our decision|t forget|per (?:the|our) |the (?:plan|decision) (?:is|was)|, remember|remember$",
    re.IGNORECASE,
)
_TYPED = (
    r"[$€£]\d|\d[\d,.]* ?(?:%|k\b|[ap]m\b|:\d\d|st\b|nd\b|rd\b|th\b|/\d|min|hour|day|week|month|dollar|euro|seat|people|of |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
    r"|noon|half past|quarter (?:past|to)|[a-z]+ (?:dollars|euros|percent|minutes|hours|days|weeks|months)"
)
_VERB = r"(?:\b(?:is|are|be|have|has|gets?|due|cap|limit|budget|deadline|starts?|ships?|runs?|opens?|closes?|ends?|goes|go|launch(?:es)?|costs?|needs?|keep|lasts|meets?|begins?|kicks|lifts|drops?|shuts|comes|fixed|scheduled|booked|set|refund|required|expires?|arrives?|pays?)|['’]s)"
_MAY_RESTATE = re.compile(rf"{_VERB}:? (?:\w+ ){{0,4}}(?:{_TYPED})|{_VERB} (?:\w+ )?at \d", re.IGNORECASE)
_MAY_NAME = re.compile(
    r"[a-z](?: is| are| be|['’]s) (?:(?:at|in) (?:the )?[A-Z]|[A-Z]{3,}\d)|\b(?:owns|owner|in charge|responsible for|(?:is|['’]s) (?:leading|handling|hosting|running|primary|the (?:\w+ ){0,2}(?:contact|lead|manager|host|owner))|leads|handles|hosts the|owned by|assigned to)"
)
_COUNTED = re.compile(r"(?<![\w.])\d{1,4} (?!(?:and|the|for|but|or|to|is|in|on|of|it|so)\b)([a-z]{2,})")
_MAY_COUNT = re.compile(rf"{_VERB} (?:\w+ ){{0,3}}\d")
_LINKING_VERBS = words_in(
    "is are 's be have has get gets goes go runs run need needs lasts costs fixed scheduled booked set keep meets meet"
)
_LONGEST_RESTATEMENT = 240
_MOST_CLAIMS = 4


def standing_claims(scene: Scene) -> Iterator[Statement]:
    may_recall = not _CUES.isdisjoint(scene.words) and _MAY_RECALL.search(scene.said.text[:4000])
    if not may_recall and not _may_restate(scene):
        return
    sentences = list(scene.sentences(TRIGGERS))
    statements = statements_in(scene.said, scene.people) if sentences else []
    claims = (
        statement
        for statement in statements
        if statement.clause.sentence in sentences
        and (_is_recollection(statement) if statement.force is Force.RECALLS else _is_restatement(statement, scene))
    )
    yield from list(claims)[:_MOST_CLAIMS]


def _may_restate(scene: Scene) -> bool:
    text = scene.said.text
    if len(text) > _LONGEST_RESTATEMENT or (text.startswith(("I ", "i ")) and "," not in text):
        return False
    if _MAY_NAME.search(text) or (not _FIGURES.isdisjoint(scene.words) and _MAY_RESTATE.search(text)):
        return True
    # A plain number is worth reading only beside a rule, or where things have been decided lately.
    if DIGIT not in scene.words or not _MAY_COUNT.search(text):
        return False
    recent = scene.view.recent(30, 14 * DAY)
    counted = [match.group(1).lower() for match in _COUNTED.finditer(text)]
    is_counted_before = any(noun in said.text and _COUNTED.search(said.text) for noun in counted for said in recent)
    return (
        is_counted_before or not _RULES.isdisjoint(scene.words) or any(said.topics & DECIDING for said in recent[-12:])
    )


def _is_recollection(statement: Statement) -> bool:
    clause = statement.clause
    cue = wording.RECALLING.find(clause.words)
    is_about_us = wording.RECALLING.occur_in(clause.sentence.words)
    if not is_about_us and not any(is_general(statement, value) for value in statement.values):
        return False
    is_typed = any(value.sort not in (Sort.COUNT, Sort.VERSION) for value in statement.values)
    if not statement.nouns and not statement.aspects and not (cue and (is_typed or len(clause.words) <= 6)):
        return False
    if not cue and not statement.values and statement.clause.word(lead_in(clause)) == "i":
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
    is_short = len(scene.said.text) <= _LONGEST_RESTATEMENT and 0 < len(statement.nouns) + len(statement.aspects) <= 6
    if statement.force is not Force.STATES or not statement.values or not is_short:
        return False
    value = statement.values[0]
    is_inflected = any(word.endswith("s") for word in clause.words[1 : value.start])
    has_verb = value.sort is Sort.PERSON or statement.aspects or is_inflected or _LINKING_VERBS & set(clause.words)
    is_about_someone = value.sort is not Sort.PERSON and scene.people.name_at(clause.tokens, lead_in(clause))
    has_subject = any(map(is_content, clause.tokens[: value.start])) or clause.word(lead_in(clause)) == "we"
    is_in_order = has_verb and (has_subject or value.sort is Sort.PERSON) and "i" not in clause.words[: value.end]
    if not is_in_order or is_about_someone or wording.ADDING.occur_in(clause.words):
        return False
    verb = min(value.start - (clause.word(value.start - 1) in ("until", "before")), len(clause.words) - 1)
    is_stated = is_asserted(clause, verb, future=True, needs=True)
    return is_stated and any(is_general(statement, value) for value in statement.values)
