"""Read claims of work in a message. Nothing here runs unless a repository is tied to the channel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from core.text.mood import is_asserted, is_joke, is_taken_back, lead_in
from core.text.phrases import words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.tokens import Shape
from core.text.words import trigger_words
from core.work import framing
from core.work.checks import Repository
from core.work.statements import Statement, statement_in

_LONGEST_MESSAGE = 20_000
_MOST_SENTENCES = 12
_TRIGGERS = words_in("""
    pass passes passing passed green clean cleanly succeed succeeds succeeded succeeding successful successfully builds
    compiles typechecks checks errors issues violations failures failing check circle
""")
_TICKS = frozenset("✅✔✓☑🟢")
_CHEERS = words_in(":tada: :rocket: :+1: :thumbsup: :sparkles: :muscle: :fire: :partying_face: :raised_hands: :100:")
_JOINING = words_in("and + /")


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkClaim:
    span: tuple[int, int]
    check: str
    commit: str | None = None  # as it was written, which may be a hash's start
    branch: str | None = None
    mentioned: str | None = None  # a commit that the message names apart from the claim
    is_pipeline: bool = False
    is_elsewhere: bool = False  # it may be about code that is not on the branch, or about some tests only

    @property
    def target(self) -> tuple[object, ...]:
        return self.check, self.commit, self.branch, self.mentioned, self.is_pipeline


def may_claim_work(text: str) -> bool:
    return len(text) <= _LONGEST_MESSAGE and not (_TRIGGERS.isdisjoint(trigger_words(text)) and _TICKS.isdisjoint(text))


def work_claims(text: str, repository: Repository, *, after: Sequence[str] = ()) -> list[WorkClaim]:
    """The first claim on each check. `after` is what was said just before, which may be of a pull request."""
    if not may_claim_work(text):
        return []
    sentences = [sentence for sentence in sentences_of(text) if sentence.tokens]
    likely = (at for at, sentence in enumerate(sentences) if may_claim_work(text[sentence.start : sentence.end]))
    claims: dict[str, WorkClaim] = {}
    for position in islice(likely, _MOST_SENTENCES):
        for statement, span in _statements(sentences[position], repository):
            if _is_meant(sentences, position):
                around = _Around(sentences, position, span)
                is_elsewhere = around.is_of_other_code(statement, text, after) or around.is_of_a_part(
                    statement, repository
                )
                for claim in _claims(statement, span, text):
                    claims.setdefault(claim.check, replace(claim, is_elsewhere=is_elsewhere))
    return list(claims.values())


def _statements(sentence: Sentence, repository: Repository) -> list[tuple[Statement, tuple[int, int]]]:
    """A place that the sentence names once holds for all of it: "On main, tests pass and lint is clean"."""
    found: list[tuple[Statement, tuple[int, int]]] = []
    bare: list[tuple[Statement, Clause]] = []
    places: list[Statement] = []
    for clause, piece in _pieces(sentence, repository):
        statement = statement_in(piece, repository)
        if statement is None:
            if not framing.leads_up(piece):
                # "The types are clean and easy to follow" is praise.
                if sentence.words[: piece.offset][-2:] == ["clean", "and"]:
                    del found[-1:]
                break
            bare = []
            continue
        places.append(statement)
        if statement.subjects and not statement.passes:
            bare.append((statement, piece))
        elif statement.passes:
            statement.subjects[:0] = [subject for other, _ in bare for subject in other.subjects]
            start = (bare[0][1] if bare else piece).span()[0]
            last = min(piece.offset + len(piece.words) - clause.offset, len(clause.words)) - 1
            if is_asserted(clause, last) and not piece.tokens[0].quoted:
                found.append((statement, (start, piece.span()[1])))
            bare = []
    commit = next((each.commit for each in places if each.commit), None)
    branch = next((each.branch for each in places if each.branch), None)
    return [(s if s.commit or s.branch else replace(s, commit=commit, branch=branch), span) for s, span in found]


def _pieces(sentence: Sentence, repository: Repository) -> Iterator[tuple[Clause, Clause]]:
    """Each clause's parts between its "and"s. A label and its value ("Tests: passing") are one part."""
    clauses = list(sentence.clauses)
    while clauses:
        clause = clauses.pop(0)
        if clauses and clause.after[:1] in ([":"], ["-"]):
            joined = sentence.part(clause.offset, clauses[0].offset + len(clauses[0].words))
            if (read := statement_in(_bare(joined), repository)) and read.passes:
                clause, clauses = joined, clauses[1:]
        joints = [at for at, token in enumerate(clause.tokens) if _joins(clause, at)]
        for start, end in pairwise([-1, *joints, len(clause.words)]):
            if (piece := clause.part(start + 1, end)).tokens:
                yield clause, _bare(piece)


def _joins(clause: Clause, position: int) -> bool:
    token = clause.tokens[position]
    return token.word in _JOINING and clause.sentence.source[token.start - 1] == " "


def _bare(clause: Clause) -> Clause:
    """Without the interjections, names, ticked boxes and decoration around it."""
    start, end = 0, len(clause.words)
    while start < end - 1 and (
        clause.tokens[start].shape is Shape.MENTION or clause.words[start : start + 2] == ["x", "]"]
    ):
        start += 1
    clause = clause.part(start)
    clause = clause.part(lead_in(clause))
    end = len(clause.words)
    while end > 2 and not clause.tokens[end - 1].is_wordlike and clause.words[end - 1] in _CHEERS:
        end -= 1
    return clause.part(0, end)


def _is_meant(sentences: Sequence[Sentence], position: int) -> bool:
    sentence = sentences[position]
    following = [word for each in sentences[position + 1 : position + 2] for word in each.words]
    return not (
        framing.is_qualified(sentence)
        or framing.is_history(sentence, sentences)
        or framing.is_listed_as_wanted(sentence, sentences[:position])
        or is_joke([*sentence.words, *following])
        or is_taken_back(following[:8])
    )


def _claims(statement: Statement, span: tuple[int, int], text: str) -> Iterator[WorkClaim]:
    mentioned = [] if statement.commit else framing.commits_in(text)
    for subject in statement.subjects:
        for check in subject.checks:
            yield WorkClaim(
                span=span,
                check=check,
                commit=statement.commit,
                branch=statement.branch and statement.branch.removeprefix("origin/"),
                mentioned=mentioned[-1] if mentioned else None,
                is_pipeline=subject.is_pipeline,
            )


class _Around:
    """The rest of a statement's message."""

    def __init__(self, sentences: Sequence[Sentence], position: int, span: tuple[int, int]) -> None:
        start, end = span
        tokens = [token for sentence in sentences for token in sentence.tokens]
        self._earlier = [token.word for token in tokens if token.end <= start]
        self._later = [token.word for token in tokens if token.start >= end]
        self._beside = [token.word for token in sentences[position].tokens if not start <= token.start < end]
        self._afterthoughts = [c for each in sentences[position:][:2] for c in each.clauses if c.span()[0] >= end]

    def is_of_other_code(self, statement: Statement, text: str, after: Sequence[str]) -> bool:
        if statement.commit or statement.branch:
            return framing.is_elsewhere(self._beside)
        return framing.is_elsewhere([*self._earlier, *self._later], text) or framing.any_is_elsewhere(after)

    def is_of_a_part(self, statement: Statement, repository: Repository) -> bool:
        return (
            ((statement.is_counted or not statement.is_whole) and framing.adds_tests(self._earlier))
            or framing.runs_some_tests(self._earlier)
            or framing.admits_failure(self._later)
            or framing.is_narrowed(clause for clause in self._afterthoughts if not statement_in(clause, repository))
        )
