"""Cut a message into statements, and let each take from the others what it leaves unsaid."""

from collections.abc import Iterator
from itertools import pairwise

from core.ledger.decisions import wording
from core.ledger.decisions.parsing import meaning, statement_of
from core.ledger.decisions.statement import Force, Statement
from core.ledger.people import People
from core.ledger.said import Said
from core.text.mood import lead_in
from core.text.sentences import Clause, Sentence, opening
from core.text.values import Sort, values_in

_MOST_STATEMENTS = 16
_PRONOUNS = frozenset({"it", "they", "them", "those"})
_NEW_THOUGHT = frozenset({"do", "i", "we", "please", "did", "lets"})


def statements_in(said: Said, people: People) -> list[Statement]:
    statements: list[Statement] = []
    pieces = [clause for sentence in opening(said.text) for clause in _pieces(sentence, said)]
    for clause in pieces[:_MOST_STATEMENTS]:
        statement = statement_of(clause, said, people)
        if not (statements and _is_absorbed(statement, statements[-1])):
            _take_subject(statement, [other for other in statements if other.nouns])
            statements.append(statement)
    for position, statement in enumerate(statements):
        # "iOS ships on the 3rd, Android on the 14th": neither is the other's context.
        sorts = {value.sort for value in statement.values}
        for other in {statements[0], *statements[max(0, position - 3) : position + 2]}:
            if other is not statement:
                is_parallel = not sorts.isdisjoint(value.sort for value in other.values)
                statement.context |= (other.frame if other is statements[0] else set()) if is_parallel else other.nouns
                statement.context |= {str(r) for v in other.values_of(Sort.NAME) for r in v.readings if not is_parallel}
    return statements


def _is_absorbed(statement: Statement, previous: Statement) -> bool:
    """The values in "Dinner is booked: December 17, 7pm" all belong to the dinner."""
    is_bare = statement.values and not (statement.nouns or statement.aspects or statement.negated or previous.negated)
    is_same_sentence = previous.clause.sentence is statement.clause.sentence
    has_own_subject = statement.clause.words[0] in ("we", "i", "everyone", "so")
    if not (is_bare and is_same_sentence and previous.nouns) or has_own_subject:
        return False
    previous.values += statement.values
    previous.force = statement.force if previous.force is Force.STATES else previous.force
    return True


def _take_subject(statement: Statement, earlier: list[Statement]) -> None:
    if not earlier:
        return
    previous, words = earlier[-1], statement.clause.words[lead_in(statement.clause) :]
    is_new_sentence = previous.clause.sentence is not statement.clause.sentence and words[0] != "it"
    if is_new_sentence and (statement.aspects or previous.negated or (statement.nouns and len(previous.nouns) == 1)):
        return
    own, stances = statement.nouns - wording.STANCES, statement.nouns & wording.STANCES
    is_parallel = any(previous.values_of(value.sort) for value in statement.values)
    refers_back = len(own) <= 1 and not _PRONOUNS.isdisjoint((words[0], *words[-3:]))
    if own and own <= statement.frame and is_parallel:
        # "600 a minute on paid accounts and 60 on free"
        statement.nouns |= previous.nouns - previous.frame
        statement.aspects = statement.aspects or set(previous.aspects)
    elif (statement.values or stances) and not own:
        if not (is_parallel and statement.aspects == previous.aspects):
            _inherit(statement, previous)
    elif refers_back and (statement.values or stances or words[0] in ("please", "do")):
        _inherit(statement, earlier[0] if len(previous.nouns) <= 1 else previous)
    elif words[-1] == "not":
        # "Indexing is done. The filters are not."
        statement.nouns.add(meaning(previous.clause, len(previous.clause.words) - 1)[0])


def _inherit(statement: Statement, previous: Statement) -> None:
    """Take over the subject, but not what was said of it."""
    theirs = (previous.nouns & wording.STANCES) - statement.nouns
    statement.inherit(previous)
    statement.nouns -= theirs


def _pieces(sentence: Sentence, said: Said) -> Iterator[Clause]:
    """The clauses, whole across the comma of a date, and cut where one statement ends and another begins."""
    whole = sentence.part(0, len(sentence.tokens))
    values = values_in(whole, said.at, said.sender.utc_offset) if whole.tokens else []
    inside = {whole.offset + at for value in values for at in range(value.start + 1, value.end)}
    starts = {whole.offset + value.start for value in values}
    edges = {clause.offset for clause in sentence.clauses if clause.offset not in inside}
    # In "scrim is at 7pm dont be late" and "newcomers fyi the fee is $10", nothing but the words marks the seam.
    edges |= {whole.offset + value.end for value in values if whole.word(value.end) in _NEW_THOUGHT}
    edges |= {at for at, word in enumerate(sentence.words) if word in ("fyi", "psa", "if") and at}
    if sentence.words[:1] in (["told"], ["telling"]):
        edges |= set(wording.passing_on_ends(sentence.words))
    edges |= {start for start, _ in wording.AS_AGREED.spans(sentence.words)}
    if wording.RECALLING.occur_in(sentence.words):
        # "The draft says it ends in May, as agreed" recalls only what the draft says.
        edges |= set(wording.passing_on_ends(sentence.words))
        edges |= {
            at + 1 for at, word in enumerate(sentence.words) if word == "that" and at > 3 and _leads_in(sentence, at)
        }
    for start, end in pairwise([*sorted(edges), len(sentence.tokens)]):
        for at in range(start + 1, end - 1):
            if (
                sentence.words[at] in ("and", "or")
                and at not in inside
                and _joins_statements(sentence, start, at, end, starts)
            ):
                yield sentence.part(start, at)
                start = at + 1
        if (piece := sentence.part(start, end)).tokens:
            yield piece


def _leads_in(sentence: Sentence, position: int) -> bool:
    """The "that" of "I have advised the residents that each speaker gets ..."."""
    return sentence.words[0] == "i" and not {"the", "each", "we", "our", "all"}.isdisjoint(
        sentence.words[position + 1 : position + 2]
    )


def _joins_statements(sentence: Sentence, start: int, joint: int, end: int, values: set[int]) -> bool:
    left, right = sentence.part(start, joint), sentence.part(joint + 1, end)
    if not left.tokens or not right.tokens:
        return False
    if sentence.words[joint] == "or":
        return right.words[0] in ("it", "we", "they", "you", "else")
    has_values = any(start <= at < joint for at in values) and any(joint < at < end for at in values)
    has_verbs = all(
        wording.OWNING.occur_in(side.words) or {"is", "are", "will"} & set(side.words) for side in (left, right)
    )
    return has_values or has_verbs or right.words[0] == "no"
