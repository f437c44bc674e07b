"""Cut a message into statements, each with its subject and its typed values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from core.language.mood import PROPOSALS, is_conditional, is_guess, is_hearsay, is_joke, is_question, lead_in
from core.language.sentences import Clause, Sentence, opening, opening_words
from core.language.subjects import compounds, is_content, term_of
from core.language.values import Sort, Value, values_in
from core.ledger.decisions import wording
from core.ledger.decisions.named_values import named_values
from core.ledger.people import People
from core.ledger.said import Said

_FRAMING_PREPOSITIONS = frozenset({"for", "on", "in", "at", "under", "of", "during", "with", "from"})
_WISHING = frozenset({"would", "'d", "could", "should", "might", "hope", "hoping", "want", "wish", "lets", "try"})


class Force(Enum):
    """What a statement does."""

    ASKS = auto()
    PROPOSES = auto()
    STATES = auto()
    DECIDES = auto()
    UPDATES = auto()
    RECALLS = auto()


@dataclass(eq=False, kw_only=True)
class Statement:
    said: Said
    clause: Clause
    force: Force
    values: list[Value]
    nouns: set[str]  # what it is about
    frame: set[str]  # those of the nouns that only set the scene: "for the summit"
    aspects: set[str]
    pairs: set[tuple[str, str]]
    negated: bool
    context: set[str] = field(default_factory=set)  # the words around it, which it takes for granted
    grounds: list[Said] = field(default_factory=list)  # the proposal that it accepts, or the assent that it got
    subject_clause: Clause | None = None  # where its subject comes from, if from what went before

    @property
    def title(self) -> str:
        """The subject in the speaker's own words; of a decision without a value, all of it."""
        clause = self.subject_clause or self.clause
        if not self.values:
            return clause.text()
        named = [
            at
            for at, word in enumerate(clause.words)
            if _meaning(clause, at)[0] in self.nouns
            or (term_of(word) in wording.ASPECTS and is_content(clause.tokens[at]))
        ]
        return " ".join(clause.text(at, at + 1) for at in named) or clause.text()

    def values_of(self, sort: Sort) -> list[Value]:
        return [value for value in self.values if value.sort is sort]

    def inherit(self, other: "Statement") -> None:
        self.nouns |= other.nouns
        self.frame |= other.frame
        self.pairs |= other.pairs
        self.aspects = self.aspects or set(other.aspects)
        self.context |= other.context
        self.subject_clause = other.subject_clause or other.clause


def statements_in(said: Said, people: People) -> list[Statement]:
    statements: list[Statement] = []
    for sentence in opening(said.text):
        for clause in _pieces(sentence, said):
            _add(statements, statement_of(clause, said, people))
    for statement in statements:
        # "iOS ships on the 3rd, Android on the 14th": neither is the other's context.
        sorts = {value.sort for value in statement.values}
        for other in statements:
            if other is not statement and sorts.isdisjoint(value.sort for value in other.values):
                statement.context |= other.nouns
            elif other is not statement and other is statements[0]:
                statement.context |= other.frame
    return statements


def _add(statements: list[Statement], statement: Statement) -> None:
    previous = statements[-1] if statements else None
    words = statement.clause.words[lead_in(statement.clause) :]
    is_same_sentence = previous is not None and previous.clause.sentence is statement.clause.sentence
    if previous and previous.nouns and not statement.nouns - statement.frame and statement.values:
        if (
            is_same_sentence
            and not statement.nouns
            and not statement.aspects
            and not statement.negated
            and not previous.negated
        ):
            previous.values += statement.values
            previous.force = statement.force if previous.force is Force.STATES else previous.force
            return
        if statement.nouns and any(previous.values_of(value.sort) for value in statement.values):
            # "600 a minute on paid accounts and 60 on free"
            statement.context |= previous.nouns - previous.frame
            statement.nouns |= previous.nouns - previous.frame
        else:
            statement.inherit(previous)
    elif previous and words[0] in ("it", "they", "that") and len(statement.nouns) <= 1 and statement.values:
        statement.inherit(previous)
    elif previous and words[-1] == "not" and previous.nouns:
        # "Indexing is done. The filters are not."
        statement.nouns.add(_meaning(previous.clause, len(previous.clause.words) - 1)[0])
    statements.append(statement)


def _pieces(sentence: Sentence, said: Said) -> Iterator[Clause]:
    """The clauses, kept whole across the comma of a date and cut where "and" joins two things that each have a value."""
    whole = sentence.part(0, len(sentence.tokens))
    values = values_in(whole, said.at, said.sender.utc_offset) if whole.tokens else []
    inside = {whole.offset + at for value in values for at in range(value.start + 1, value.end)}
    starts = {whole.offset + value.start for value in values}
    edges = [clause.offset for clause in sentence.clauses if clause.offset not in inside]
    for start, end in pairwise([*edges, len(sentence.tokens)]):
        for at in range(start + 1, end - 1):
            if sentence.words[at] == "and" and at not in inside and _joins_statements(sentence, start, at, end, starts):
                yield sentence.part(start, at)
                start = at + 1
        if (piece := sentence.part(start, end)).tokens:
            yield piece


def _joins_statements(sentence: Sentence, start: int, joint: int, end: int, values: set[int]) -> bool:
    left, right = sentence.part(start, joint), sentence.part(joint + 1, end)
    has_values = any(start <= at < joint for at in values) and any(joint < at < end for at in values)
    has_verbs = all(
        wording.OWNING.occur_in(side.words) or not {"is", "are", "will"}.isdisjoint(side.words)
        for side in (left, right)
    )
    return bool(left.tokens and right.tokens) and (has_values or has_verbs or right.words[0] == "no")


def statement_of(clause: Clause, said: Said, people: People) -> Statement:
    values = values_in(clause, said.at, said.sender.utc_offset)
    values += named_values(clause, values, said, people)
    taken = {at for value in values for at in range(value.start, value.end)}
    if any(value.sort is Sort.PERSON for value in values):
        taken |= wording.OWNING.positions(clause.words)
    taken |= {at for start, end in wording.SIGNING_OFF.spans(clause.words) for at in range(start + 1, end)}
    nouns: set[str] = set()
    frame: set[str] = set()
    aspects: set[str] = set()
    negations = sum(word in ("not", "never", "no", "nobody", "none", "without") for word in clause.words)
    negations -= clause.words == ["no"] or (
        "no" in clause.words and not {"more", "later", "longer"}.isdisjoint(clause.words)
    )
    is_framing = False
    for position, token in enumerate(clause.tokens):
        term, flips = _meaning(clause, position)
        is_framing = token.word in _FRAMING_PREPOSITIONS or (
            is_framing and (is_content(token) or token.word in ("the", "this", "our", "all", "'s"))
        )
        if position in taken:
            is_framing = False
        elif term in wording.ASPECTS and (is_content(token) or clause.word(position - 1) in ("goes", "go", "at")):
            aspects.add(wording.ASPECTS[term])
        elif (is_content(token) or term != term_of(token.word)) and (
            term not in wording.FRAMING or _is_noun(clause, position)
        ):
            nouns.add(term)
            negations += flips
            if is_framing:
                frame.add(term)
    return Statement(
        said=said,
        clause=clause,
        force=_force(clause, said),
        values=[value for value in values if not _is_aside(value, clause)],
        nouns=nouns,
        frame=frame,
        aspects=aspects,
        pairs={pair for pair in compounds(clause.tokens) if nouns.issuperset(pair)},
        negated=negations % 2 == 1,
    )


def _is_noun(clause: Clause, position: int) -> bool:
    """ "run" frames "the sale runs", but is the subject of "the dry run"."""
    previous = clause.tokens[position - 1] if position else None
    is_verb = clause.words[position].endswith(("s", "ed", "ing"))
    return (
        clause.words[position] in ("run", "move", "switch", "update", "record", "book")
        and not is_verb
        and previous is not None
        and (is_content(previous) or previous.word == "the")
    )


def _meaning(clause: Clause, position: int) -> tuple[str, bool]:
    """A word's term, and whether the word denies it, as "rejected" does "approve"."""
    word = clause.words[position]
    if wording.SIGNING_OFF.length_at(clause.words, position):
        return wording.APPROVE, False
    if word == "scope" and "out" in clause.words[max(0, position - 2) : position]:
        return wording.ALIKE[word], True
    if word in wording.ALIKE and (word != "done" or position):
        return wording.ALIKE[word], False
    term = term_of(word)
    is_amount = term == "cut" and "to" in clause.words[position:]
    return (wording.OPPOSITES[term], True) if term in wording.OPPOSITES and not is_amount else (term, False)


def _is_aside(value: Value, clause: Clause) -> bool:
    """The old value in "from the 10th to the 17th", and "in 5 minutes", which moves with the clock."""
    before = [word for word in clause.words[max(0, value.start - 3) : value.start] if word != "the"]
    is_old = (
        before[-1:] == ["from"]
        and wording.UPDATING.occur_in(clause.sentence.words)
        and (clause.word(value.end) == "to" or "to" in clause.words[: value.start])
    )
    is_rejected = before[-2:] in (["instead", "of"], ["rather", "than"]) or (before == ["not"] and value.start <= 2)
    is_relative = value.sort is Sort.DURATION and (
        "in" in before[-2:] or clause.word(value.end) in ("ago", "late", "early")
    )
    return is_old or is_rejected or is_relative


def _force(clause: Clause, said: Said) -> Force:
    sentence = clause.sentence
    words, start = sentence.words, sentence.clauses[0].offset + lead_in(sentence.clauses[0])
    if is_question(clause):
        return Force.ASKS
    is_made = wording.DECIDING.length_at(words, start) or any(
        wording.DECIDING.length_at(c.words, 0) == len(c.words) for c in sentence.clauses
    )
    is_unsure = is_conditional(clause) or is_guess(clause) or is_joke(opening_words(said.text)) or is_hearsay(clause, 0)
    if is_unsure or (
        not is_made and (PROPOSALS.occur_in([*clause.before, *clause.words]) or not _WISHING.isdisjoint(clause.words))
    ):
        return (
            Force.RECALLS
            if wording.RECALLING.occur_in(words) and not is_unsure and "lets" not in words
            else Force.PROPOSES
        )
    if (
        not is_made
        and (wording.RECALLING.occur_in(words) or wording.REMINDING.occur_in(words))
        and "decided :" not in " ".join(words)
    ):
        return Force.RECALLS
    if wording.UPDATING.occur_in([*clause.before, *clause.words]) or _follows_notice(sentence, said):
        return Force.UPDATES
    is_sealed = any(
        end == len(c.words) or (end - at > 1 and c.words[at] != "it")
        for c in sentence.clauses
        for at, end in wording.DECIDED.spans(c.words)
    )
    return Force.DECIDES if is_made or is_sealed or _follows_ruling(sentence, said) else Force.STATES


def _earlier(sentence: Sentence, said: Said) -> Sequence[Sentence]:
    return [other for other in opening(said.text) if other.end <= sentence.start]


def _follows_notice(sentence: Sentence, said: Said) -> bool:
    """ "Change of plan. The party is on the 17th." """
    return any(len(other.words) <= 5 and wording.UPDATING.occur_in(other.words) for other in _earlier(sentence, said))


def _follows_ruling(sentence: Sentence, said: Said) -> bool:
    """ "Agreed. We upgrade on Saturday." """
    return any(wording.DECIDING.length_at(other.words, 0) for other in _earlier(sentence, said)[:1])


def as_answer(question: Statement, answer: Said, clause: Clause, *, is_yes: bool) -> Statement:
    """What a bare "yes" or "no" states."""
    words = question.clause.words
    is_permission = words[:2] in (["can", "i"], ["can", "we"], ["may", "i"]) or "ok" in words
    return replace(
        question,
        said=answer,
        clause=clause,
        force=Force.DECIDES if is_permission else Force.STATES,
        nouns=question.nouns | ({wording.APPROVE} if is_permission else set()),
        negated=not is_yes,
        grounds=[question.said],
        subject_clause=question.clause,
    )
