"""Read which statements of a message claim that something stands: recollections, and short restatements."""

import re
from collections.abc import Iterator

from core.claims.scene import Scene
from core.ledger.decisions import wording
from core.ledger.decisions.standing import LONGEST_ANNOUNCEMENT, is_general
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.topics import DATED, DECIDING
from core.text.mood import is_asserted, is_conditional, is_question, is_taken_back, lead_in
from core.text.periods import DAY, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import FUNCTION_WORDS, is_content, term_of
from core.text.tokens import Shape
from core.text.values import Sort
from core.text.words import DIGIT, outline

# These are matched against a message's outline, before it is parsed.
_RECALLING = Phrases("""
    we|team|everyone|all|already|had|was|were|as|like|the|d|ve|have|committee|board|group|leadership|management|client
    agreed|decided|settled|chose|picked|selected|landed|locked|planned|discussed|established|chosen,
    we said|went|set, first|originally|initially|current said|agreed|decided, our decision, per the|our,
    the plan|decision is|was, t forget, dont forget, reminded
""")
_REMINDING = words_in("reminder remember recap")
_OWNING = Phrases("""
    owns, owner, in charge, responsible for, leads, handles, hosts the, owned by, assigned to, the contact|host,
    of contact, is|s on call, s job|responsibility, is|s leading|handling|hosting|running|primary|doing,
    release|project manager, code is
""")
_VERBS = words_in(
    "is are be s have has get gets due cap limit budget deadline start starts ship ships run runs open opens close "
    "closes end ends goes go launch launches cost costs need needs keep lasts meet meets begins kicks lifts drop "
    "drops shuts comes fixed scheduled booked set refund required capped using use expires arrive arrives pay pays "
    "doing"
)
_DAYS = frozenset(day + ending for day in WEEKDAYS if day.endswith("day") for ending in ("", "s"))
_UNITS = words_in("noon midnight past dollars euros percent minutes hours days weeks months years")
_RULES = words_in("needs limit cap capped budget target threshold minimum maximum max min rule policy release quorum")
_SPELT = words_in("two three four five six seven eight nine ten twelve twenty thirty")
_FIGURES = _DAYS | _UNITS | _SPELT | {DIGIT}
_NO_SUBJECT = words_in("i it you that there he she they to t which what would could should might")
_REACH = 5  # from a verb to its value, in words
_PLACED = re.compile(r"[a-z](?: is| are| be|['’]s) (?:at|in) (?:the )?[A-Z][a-z]|(?:is|['’]s) at the ")
_CUES = words_in(
    "agreed decided settled chose picked selected landed locked planned discussed established chosen said went set "
    "decision per plan forget reminded"
)
TRIGGERS = (
    _CUES
    | _REMINDING
    | _FIGURES
    | words_in(
        "owns owner charge responsible leads handles hosts owned assigned contact call host leading handling hosting "
        "running doing primary manager job responsibility code at in"
    )
)
_LINKING_VERBS = words_in(
    "is are 's be have has get gets goes go runs run need needs lasts costs use using fixed scheduled booked set keep "
    "meets meet doing can"
)
_LONGEST_RESTATEMENT = 240
_MOST_CLAIMS = 4


def standing_claims(scene: Scene) -> Iterator[Statement]:
    may_recall = _may_recall(scene)
    if not may_recall and not _may_restate(scene):
        return
    sentences = [s for s in scene.sentences(TRIGGERS) if any(_may_be_one(clause, may_recall) for clause in s.clauses)]
    statements = statements_in(scene.said, scene.people) if sentences else []
    claims = (
        statement
        for statement in statements
        if statement.clause.sentence in sentences
        and (_is_recollection(statement) if statement.force is Force.RECALLS else _is_restatement(statement, scene))
    )
    yield from list(claims)[:_MOST_CLAIMS]


def _may_recall(scene: Scene) -> bool:
    words = scene.words
    if not _REMINDING.isdisjoint(words) and (
        not _FIGURES.isdisjoint(words) or _OWNING.occur_in(words) or _PLACED.search(scene.said.text)
    ):
        return True
    return not _CUES.isdisjoint(words) and _RECALLING.occur_in(words)


def _may_restate(scene: Scene) -> bool:
    """Whether a short message has an owner, a place, or a verb that a figure follows closely."""
    text, words = scene.said.text, scene.words
    if len(text) > _LONGEST_RESTATEMENT:
        return False
    if "://" in text and not scene.said.topics & (DATED | DECIDING):
        return False
    if _OWNING.occur_in(words) or ((" at " in text or " in " in text) and _PLACED.search(text)):
        return True
    if scene.said.topics & DATED:
        return True
    if _FIGURES.isdisjoint(words) or _VERBS.isdisjoint(words):
        return False
    shape = outline(text)
    figures = [at for at, word in enumerate(shape) if word in _FIGURES and _follows_a_verb(shape, at)]
    if not figures or not _UNITS.isdisjoint(words) or not _RULES.isdisjoint(words):
        return bool(figures)
    # A plain number is worth reading only where the same thing has been counted, or things decided, lately.
    recent = scene.view.recent(15, 14 * DAY)
    counted = [
        word
        for at in figures
        for word in (shape[at - 1], *shape[at + 1 : at + 2])
        if word not in FUNCTION_WORDS and word not in _VERBS and len(word) > 1
    ]
    return any(said.topics & DECIDING or any(word in said.text.lower() for word in counted) for said in recent)


def _may_be_one(clause: Clause, may_recall: bool) -> bool:
    """A look at one clause's words, which saves reading it as a statement."""
    words = clause.words
    if may_recall and (wording.RECALLING.occur_in(words) or wording.REMINDING.occur_in(words)):
        return not is_question(clause)
    has_value = any(
        token.number is not None or token.shape is Shape.FIGURES or token.capital or token.word == "at"
        for token in clause.tokens[1:]
    )
    is_about_something = clause.word(lead_in(clause)) not in _NO_SUBJECT and 2 < len(words) <= LONGEST_ANNOUNCEMENT + 8
    is_shaped = is_about_something and (
        (
            (not _VERBS.isdisjoint(words) or any(word.endswith("s") for word in words[1:]))
            and (has_value or not _FIGURES.isdisjoint(words))
        )
        or wording.OWNING.occur_in(words)
        or not wording.ROLES.isdisjoint(map(term_of, words))
    )
    return is_shaped and not is_question(clause) and not is_conditional(clause)


def _follows_a_verb(shape: list[str], position: int) -> bool:
    """With a subject other than "I" or "it" before that."""
    verbs = (at for at in range(max(1, position - _REACH), position) if shape[at] in _VERBS)
    return any(shape[at - 1] not in _NO_SUBJECT for at in verbs)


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
    is_passed_on = any(
        end <= clause.offset for end in wording.passing_on_ends(clause.sentence.words)
    ) and not is_taken_back(clause.after)
    has_content = statement.values or (statement.nouns and is_about_us and (cue or statement.nouns & wording.STANCES))
    return bool(has_content) and (is_passed_on or is_asserted(clause, cue[0] if cue else lead_in(clause), future=True))


def _is_restatement(statement: Statement, scene: Scene) -> bool:
    """Short, and shaped like an announcement: a subject, a verb in the present, a value."""
    clause = statement.clause
    is_short = len(scene.said.text) <= _LONGEST_RESTATEMENT and 0 < len(statement.nouns) + len(statement.aspects) <= 6
    if statement.force is not Force.STATES or not statement.values or not is_short:
        return False
    value = statement.values[-1 if clause.words[0] in ("from", "as", "starting") else 0]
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
