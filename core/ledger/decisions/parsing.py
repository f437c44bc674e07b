"""Read one clause into a statement."""

from core.ledger.decisions import wording
from core.ledger.decisions.force import force_of
from core.ledger.decisions.named_values import named_values
from core.ledger.decisions.statement import Statement
from core.ledger.people import People
from core.ledger.said import Said
from core.text.mood import AUXILIARIES
from core.text.periods import MONTHS, WEEKDAYS, time_positions
from core.text.sentences import Clause
from core.text.subjects import compounds, is_content, term_of
from core.text.tokens import Shape
from core.text.values import Sort, Value, values_in

_FRAMING = frozenset({"for", "on", "in", "at", "under", "of", "during", "with", "from"})
_WITHIN_FRAME = frozenset({"the", "this", "our", "all", "'s"})
_TICKETS = frozenset({"pr", "issue", "ticket", "bug", "pull", "#", "/", "rfc", "mr"})
_NEGATIONS = frozenset({"not", "never", "no", "nobody", "none", "against"})
_NOT_NEGATING = frozenset({"forget", "later", "only", "just"})


def statement_of(clause: Clause, said: Said, people: People) -> Statement:
    typed = values_in(clause, said.at, said.sender.utc_offset)
    values = [value for value in typed if not _names_the_subject(value, typed, clause)]
    values += named_values(clause, values, said, people)
    taken = {at for value in values for at in range(value.start, value.end)}
    if any(value.sort is Sort.PERSON for value in values):
        taken |= {at for name in people.names_in(clause.tokens) for at in range(name.start, name.end)}
        owning = wording.OWNING.positions(clause.words)
        if any(is_content(token) and at not in taken | owning for at, token in enumerate(clause.tokens)):
            taken |= owning
    taken |= {at for start, end in wording.SIGNING_OFF.spans(clause.words) for at in range(start + 1, end)}
    meanings = {at: meaning(clause, at, has_values=bool(values)) for at in range(len(clause.words)) if at not in taken}
    aspects = {at: wording.ASPECTS[term] for at, (term, _) in meanings.items() if _is_aspect(clause, at, term)}
    when = {
        at for at in time_positions(clause.words) if clause.words[at] not in WEEKDAYS and clause.words[at] != "next"
    }
    nouns = {
        at: term for at, (term, _) in meanings.items() if at not in aspects.keys() | when and _is_noun(clause, at, term)
    }
    negations = sum(meanings[at][1] for at in nouns) + sum(_negates(clause, at) for at in meanings)
    named = sorted(at for at in (*nouns, *aspects) if is_content(clause.tokens[at]))
    return Statement(
        said=said,
        clause=clause,
        force=force_of(clause, said),
        values=[value for value in values if not _is_aside(value, clause)],
        nouns=set(nouns.values()),
        frame={term for at, term in nouns.items() if _sets_the_scene(clause, at)},
        aspects=_bounds(clause, values) or set(aspects.values()),
        pairs={pair for pair in compounds(clause.tokens) if set(nouns.values()).issuperset(pair)},
        negated=negations % 2 == 1,
        title=" ".join(clause.text(at, at + 1) for at in named),
        context=_months_in(clause),
    )


def _months_in(clause: Clause) -> set[str]:
    """What is set for "Nov 12" may later be called the November one."""
    months = {MONTHS[word] for word in clause.words if word in MONTHS}
    return {term_of(name) for name, month in MONTHS.items() if month in months} if months else set()


def meaning(clause: Clause, position: int, *, has_values: bool = False) -> tuple[str, bool]:
    """A word's term, and whether the word denies it, as "rejected" does "approve"."""
    word = clause.words[position]
    if word in ("fine", "ok") and clause.word(position - 1) in ("is", "are", "was", "were", "'s", "not"):
        return wording.ALIKE["welcome"], False
    if wording.SIGNING_OFF.length_at(clause.words, position) and clause.word(position - 2) != "without":
        return wording.APPROVE, False
    if word == "scope" and "out" in clause.words[max(0, position - 2) : position]:
        return wording.ALIKE[word], True
    if word == "done" and clause.word(position + 1) == "by":
        return word, False
    if word in wording.ALIKE and (word != "done" or position):
        return wording.ALIKE[word], False
    if (
        word.startswith(("un", "non-"))
        and word.endswith(("able", "ible", "ant", "ted", "ked", "med"))
        and len(word) > 7
        and word[2] != "i"
    ):
        return term_of(word.removeprefix("un").removeprefix("non-")), True
    if word in ("over", "under") and clause.word(position + 1) in ("budget", "target", "quota", "plan"):
        return term_of("exceed"), word == "under"
    if word == "off" and clause.word(position - 1) in ("switched", "turned", "switch", "turn", "shut"):
        return term_of("end"), False
    term = term_of(word)
    # "Episodes drop on Tuesdays" and "cut to $5k" leave nothing out.
    is_literal = term in wording.OPPOSITES and not (
        has_values and term in ("drop", "cut", "ban") and "from" not in clause.words[position:]
    )
    return (wording.OPPOSITES[term], True) if is_literal else (term, False)


def _is_aspect(clause: Clause, position: int, term: str) -> bool:
    is_particle = clause.word(position - 1) in ("goes", "go", "going", "at", "comes", "switched", "turned")
    return term in wording.ASPECTS and (is_content(clause.tokens[position]) or is_particle)


def _is_noun(clause: Clause, position: int, term: str) -> bool:
    word = clause.words[position]
    if not is_content(clause.tokens[position]):
        return term != term_of(word)
    if word == "first" and wording.FORMERLY.length_at(clause.words, position):
        return False
    if term not in wording.FRAMING or word in ("planning", "booking", "recording"):
        return True
    # "run" frames "the sale runs", but is the subject of "the dry run".
    follows_modifier = position > 0 and (is_content(clause.tokens[position - 1]) or clause.words[position - 1] == "the")
    return word in ("run", "move", "switch", "update", "record", "book") and follows_modifier


def _negates(clause: Clause, position: int) -> bool:
    word, following = clause.words[position], clause.word(position + 1)
    is_limit = following == "more" and (clause.word(position + 2) in ("than", ""))
    if word == "against":
        return clause.word(position - 1) in AUXILIARIES | {"'s", "decided", "voted"}
    return word in _NEGATIONS and len(clause.words) > 1 and following not in _NOT_NEGATING and not is_limit


def _sets_the_scene(clause: Clause, position: int) -> bool:
    while position and (is_content(clause.tokens[position - 1]) or clause.words[position - 1] in _WITHIN_FRAME):
        position -= 1
    return clause.word(position - 1) in _FRAMING


def _bounds(clause: Clause, values: list[Value]) -> set[str]:
    """ "until May 3" is an end and "up to 20%" a limit, whatever the verb."""
    for value in values:
        before = [word for word in clause.words[max(0, value.start - 3) : value.start] if word != "the"]
        if value.sort is Sort.DAY and before[-1:] in (["until"], ["by"]) and not wording.MOVING.occur_in(clause.words):
            return {"end"}
        if before[-2:] == ["up", "to"] and not wording.MOVING.occur_in(clause.words):
            return {"limit"}
    return set()


def _names_the_subject(value: Value, values: list[Value], clause: Clause) -> bool:
    """ "Friday deploys", "the close for May", "5.1 ships on the 3rd": these say which thing, not its value."""
    following = clause.tokens[value.end : value.end + 1]
    if value.sort is Sort.DAY and value.end - value.start == 1 and value.unit != "relative":
        is_word = following and following[0].shape is Shape.WORD and is_content(following[0])
        is_possessive = clause.word(value.end) == "'s"
        is_modifier = is_possessive or (is_word and following[0].word not in wording.DAY_PARTS)
        is_name = clause.word(value.start - 1) in ("black", "cyber", "good")
        return bool(is_modifier or is_name) or (not value.weekly and clause.word(value.start - 1) in ("for", "of"))
    if value.sort is Sort.DAY:
        return value.unit == "relative" and clause.word(value.end) == "'s"
    if value.sort not in (Sort.COUNT, Sort.VERSION):
        return False
    # A number that counts nothing and comes before the verb is the subject: "451 is merged", "PR 12 ships today".
    has_verb_after = any(
        word in AUXILIARIES or term_of(word) in wording.ASPECTS for word in clause.words[value.end :][:3]
    )
    has_verb_before = any(
        word in AUXILIARIES or term_of(word) in wording.FRAMING for word in clause.words[: value.start]
    )
    is_dated = value is values[0] and any(other.sort in (Sort.DAY, Sort.CLOCK) for other in values[1:])
    is_ticket = clause.word(value.start - 1) in _TICKETS
    is_subject = (
        has_verb_after
        and not value.unit
        and (value.after or (len(value.text) > 2 and value.text[0].isdigit()))
        and clause.word(value.end) != "it"
    )
    return is_ticket or (
        not has_verb_before and bool(is_subject or (is_dated and (value.sort is Sort.VERSION or value.after)))
    )


def _is_aside(value: Value, clause: Clause) -> bool:
    """The old value in "from the 10th to the 17th", and "in 5 minutes", which moves with the clock."""
    words, start = clause.sentence.words, clause.offset + value.start
    before = [word for word in words[max(0, start - 3) : start] if word != "the"]
    is_old = before[-1:] == ["from"] and ("to" in words[:start] or ("to" in words and wording.MOVING.occur_in(words)))
    is_rejected = before[-2:] in (["instead", "of"], ["rather", "than"]) or (
        clause.words[0] in ("not", "was") and value.start <= 2
    )
    is_relative = "in" in before[-2:] or clause.word(value.end) == "ago"
    is_when_said = value.sort is Sort.DAY and bool(wording.DECIDED_ON.length_before(words, start))
    # "Today" mostly says when something is said, and is a value only right after the verb.
    is_passing = value.unit == "relative" and before[-1:] not in (["is"], ["'s"], ["due"], ["to"], ["by"], ["for"])
    return is_old or is_rejected or is_when_said or is_passing or (value.sort is Sort.DURATION and is_relative)
