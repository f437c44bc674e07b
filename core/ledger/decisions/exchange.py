"""Read statements in the light of the messages around them: what they answer, and who agreed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from core.ledger.decisions.comparing import agree
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.decisions.wording import APPROVE, ASSENTING, DISSENTING, SIGNING_OFF, STANCES
from core.ledger.people import People
from core.ledger.said import Said
from core.text.mood import opens_question
from core.text.periods import DAY, HOUR
from core.text.sentences import Clause, opening, opening_words
from core.text.subjects import terms, terms_of
from core.text.values import Sort

# How many messages back an answer or an agreement can reach.
REACH = 6
_LONGEST_PROMPT = 200
_YES = frozenset({"yes", "yep", "yeah", "yup", "sure", "approved", "ok"})
_NO = frozenset({"no", "nope", "nah"})


def statements_at(history: Sequence[Said], positions: Iterable[int], people: People) -> list[Statement]:
    """The statements of some messages, oldest first."""
    reader = _Reader(history, people)
    return [statement for position in sorted(set(positions)) for statement in reader.read(position)]


class _Reader:
    def __init__(self, history: Sequence[Said], people: People) -> None:
        self._history = history
        self._people = people
        self._plain: dict[int, list[Statement]] = {}

    def read(self, position: int) -> list[Statement]:
        said = self._history[position]
        statements = self._own(position)
        earlier = list(self._neighbours(position, -1))
        prompt = next((at for at in earlier[:3] if self._prompts(at, said)), None)
        for statement in statements:
            statement.context |= self._background(position, earlier)
            if prompt is not None:
                asked = terms_of(self._history[prompt].text)
                statement.context |= asked
                statement.is_answer = bool(asked & statement.nouns) or prompt == position - 1
            if (
                (statement.values or APPROVE in statement.nouns)
                and not statement.nouns - STANCES
                and statement.force is not Force.ASKS
            ):
                self._find_subject(statement, earlier, prompt)
            if statement.force in (Force.PROPOSES, Force.ASKS) and statement.values:
                self._find_assent(statement, position)
        return [*statements, *self._answers(position, prompt)]

    def _own(self, position: int) -> list[Statement]:
        if position not in self._plain:
            self._plain[position] = statements_in(self._history[position], self._people)
        return self._plain[position]

    def _neighbours(self, position: int, step: int) -> Iterator[int]:
        """The nearest messages of the same thread or flow, on one side."""
        said, found = self._history[position], 0
        for at in range(position + step, max(-1, min(len(self._history), position + step * 40)), step):
            other = self._history[at]
            if found == REACH or abs(other.at - said.at) > DAY:
                return
            if other.thread == said.thread or other.root == said.root:
                found += 1
                yield at

    def _prompts(self, position: int, said: Said) -> bool:
        other = self._history[position]
        if other.sender.id == said.sender.id or said.at - other.at >= 6 * HOUR or len(other.text) > _LONGEST_PROMPT:
            return False
        return "?" in other.text or any(opens_question(s.clauses[0]) for s in opening(other.text)[:1] if s.clauses)

    def _background(self, position: int, earlier: list[int]) -> set[str]:
        """The thread's root, and what was said just before without any value of its own."""
        said = self._history[position]
        near = [at for at in earlier[:4] if said.at - self._history[at].at <= HOUR]
        own = [at for at in near if self._history[at].sender.id == said.sender.id]
        labels = (opening(self._history[at].text)[:1] for at in own)
        clauses = (sentence.clauses[0] for first in labels for sentence in first if sentence.clauses)
        background = {
            term for clause in clauses if not any(t.number for t in clause.tokens) for term in terms(clause.tokens)
        }
        roots = (
            [other for other in self._history[max(0, position - 200) : position] if other.id == said.thread]
            if said.thread
            else []
        )
        return background.union(*(terms_of(root.text) for root in roots))

    def _find_subject(self, statement: Statement, earlier: list[int], prompt: int | None) -> None:
        """ "Agreed, May 26" is about whatever May 26 was proposed for; "50 seats" about what was asked."""
        for at in (at for at in earlier if len(self._history[at].text) <= _LONGEST_PROMPT):
            for other in self._own(at):
                is_same = any(agree(own, theirs) for own in statement.values for theirs in other.values)
                if is_same and other.nouns and other.force in (Force.ASKS, Force.PROPOSES):
                    statement.inherit(other)
                    statement.grounds = [other.said]
                    if statement.force is Force.STATES and ASSENTING.occur_in(opening_words(statement.said.text)):
                        statement.force = Force.DECIDES
                    return
        if prompt is not None and (questions := [s for s in self._own(prompt) if s.force is Force.ASKS and s.nouns]):
            unsaid = (questions[-1].nouns & STANCES) - statement.nouns
            statement.inherit(questions[-1])
            statement.nouns -= unsaid
            statement.values = statement.values or list(questions[-1].values)
            statement.grounds = [questions[-1].said]
        elif APPROVE in statement.nouns and earlier and self._history[earlier[0]].sender.id != statement.said.sender.id:
            # "Approved, ship it" is about what was just put forward.
            for other in [other for other in self._own(earlier[0]) if other.nouns][:1]:
                statement.context |= other.nouns
                statement.grounds = [other.said]

    def _find_assent(self, proposal: Statement, position: int) -> None:
        """A proposal that others accept, with nobody demurring, is a decision."""
        if "or" in proposal.clause.words or (proposal.force is Force.ASKS and not _is_offer(proposal)):
            return
        assent = []
        for at in list(self._neighbours(position, 1))[:4]:
            reply = self._history[at]
            words = opening_words(reply.text)
            others = [
                v for s in self._own(at) for v in s.values if proposal.values_of(v.sort) and v.sort is not Sort.NAME
            ]
            is_counter = any(
                all(agree(value, own) is False for own in proposal.values_of(value.sort)) for value in others
            )
            if is_counter or (DISSENTING.occur_in(words[:3]) and not ASSENTING.length_at(words, 0)):
                return
            if reply.sender.id != proposal.said.sender.id and ASSENTING.occur_in(words[:4]) and "?" not in words:
                assent.append(reply)
            elif not assent:
                break
        if assent:
            proposal.force, proposal.grounds = Force.DECIDES, assent[-1:]

    def _answers(self, position: int, prompt: int | None) -> Iterator[Statement]:
        said = self._history[position]
        sentences = opening(said.text)
        if prompt is None or not sentences or not sentences[0].clauses or "?" in sentences[0].words:
            return
        first = sentences[0].clauses[0]
        is_yes = (len(first.words) == 1 and first.words[0] in _YES) or bool(SIGNING_OFF.length_at(first.words, 0))
        questions = [s for s in self._own(prompt) if s.force is Force.ASKS and "or" not in s.clause.words]
        is_next = next(self._neighbours(position, -1), None) == prompt
        is_hedged = "but" in opening_words(said.text)
        if (
            is_next
            and len(questions) == 1
            and not is_hedged
            and (is_yes or (len(first.words) == 1 and first.words[0] in _NO))
        ):
            yield _as_answer(questions[0], said, first, is_yes=is_yes)


def _as_answer(question: Statement, answer: Said, clause: Clause, *, is_yes: bool) -> Statement:
    """What a bare "yes" or "no" states."""
    words = question.clause.words
    is_permission = any(pair in (("can", "i"), ("can", "we"), ("may", "i"), ("ok", "to")) for pair in pairwise(words))
    return replace(
        question,
        said=answer,
        clause=clause,
        force=Force.DECIDES if is_permission else Force.STATES,
        nouns=question.nouns | ({APPROVE} if is_permission else set()),
        negated=not is_yes,
        grounds=[question.said],
        is_inherited=True,
    )


def _is_offer(question: Statement) -> bool:
    words = question.clause.sentence.words
    return "we" in words[:3] or words[:2] in (["how", "about"], ["what", "about"]) or "work" in words[-3:]
