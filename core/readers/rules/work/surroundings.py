"""What the rest of a message adds to a claim of work: what "they" are, how wide it is, and any failure owned up to."""

from collections.abc import Iterator, Sequence

from core.acts.work import EVERY, TEST, Worked
from core.readers.context import Context
from core.readers.rules.work import framing
from core.readers.rules.work.commands import name_words
from core.readers.rules.work.forms import Subject, subjects_at, written
from core.text.sentences import Clause, Sentence

_FRAMING = ("in", "for", "with", "without")


class Surroundings:
    def __init__(self, piece: Clause, sentences: Sequence[Sentence], context: Context) -> None:
        self._piece, self._sentences, self._context = piece, sentences, context
        self._position = position = sentences.index(piece.sentence)
        self._lead = piece.sentence.part(0, piece.offset)
        self.earlier = [*(word for each in sentences[:position] for word in each.words), *piece.before]
        self._later = [*piece.after, *(word for each in sentences[position + 1 :] for word in each.words)]

    def antecedent(self, check: str = "") -> tuple[list[Subject], int | None]:
        """What "they all pass" or "6 passed" is said of: the last check that was named, and any count before it."""
        words = set(self._piece.words)
        for clause in (self._lead, *map(_whole, self._sentences[: self._position][-1:])):
            if found := [(at, each) for at, each in self._subjects_in(clause) if check in ("", each.check)]:
                at, subject = found[-1]
                if "both" in words:
                    return list(dict.fromkeys(each for _, each in found))[-2:], None
                numbers = [token.number for token in clause.tokens[max(0, at - 3) : at] if token.number]
                return [subject], int(numbers[-1]) if numbers and "everything" not in words else None
        is_general = words & {"everything", "all"} and words & {"pass", "passes", "passing", "green"}
        return [Subject(EVERY)] if is_general and not check else [], None

    def scope(self, check: str) -> tuple[str, ...]:
        """From "Ran the auth tests: ...", "In the frontend, ..." or "Backend: ..."."""
        lead, length = self._lead, len(self._lead.words)
        if check == TEST and framing.runs_some_tests(self.earlier[-20:]) and "suite" not in self._piece.words:
            return next((each.targets for each in self.antecedent(TEST)[0]), ())
        is_label = (length == 1 and ":" in self._piece.before) or (lead.word(0) in _FRAMING and 1 < length < 7)
        if is_label and not framing.leads_up(lead) and not subjects_at(lead, 0, self._context):
            return name_words(written(lead, length > 1 and lead.word(0) != "without", length, self._context))
        return ()

    def owns_up_to(self, check: str) -> bool:
        own = self._piece.sentence
        beside = self._lead, own.part(self._piece.offset + len(self._piece.words), len(own.words))
        for clause in (*beside, *(_whole(each) for each in self._sentences if each is not own)):
            if framing.owns_up(clause.words):
                named = {each.check for _, each in self._subjects_in(clause)}
                if check in (*named, EVERY) if named else clause in beside or framing.is_of_a_run(clause):
                    return True
        return False

    def may_make_an_exception(self, check: str, pieces: Sequence[Clause]) -> bool:
        """`pieces` are all those of its sentence that make claims."""
        for clause in self._rest(pieces):
            if clause.offset > self._piece.offset and not framing.takes_nothing_back(clause):
                named = {each.check for _, each in self._subjects_in(clause)}
                if not named or not named.isdisjoint((check, EVERY)) or check == EVERY:
                    return True
        return check == TEST and any(map(framing.singles_out_a_test, self._sentences[self._position + 1 :]))

    def may_be_off_branch(self, claim: Worked, pieces: Sequence[Clause]) -> bool:
        piece, sentence, rest = self._piece, self._piece.sentence, self._rest(pieces)
        following = [each for each in rest if each.offset > piece.offset]
        following += (clause for each in self._sentences[self._position + 1 :][:1] for clause in each.clauses)
        # "The types are clean and easy to follow" is praise.
        is_praise = [piece.words[-1], *piece.after[:1]] == ["clean", "and"] and piece is pieces[-1]
        if claim.commit or claim.branch:
            is_elsewhere = framing.is_elsewhere([word for word in sentence.words if word != "branch"])
        else:
            is_elsewhere = framing.is_elsewhere([*self.earlier, *piece.words, *self._later], self._context.text)
        return (
            is_elsewhere
            or is_praise
            or not all(framing.leads_up(each) for each in rest if each.offset < piece.offset)
            or framing.is_qualified(self._sentences, self._position)
            or framing.runs_some_tests(self.earlier)
            or framing.admits_failure(self._later)
            or framing.is_narrowed(following)
        )

    def _rest(self, pieces: Sequence[Clause]) -> list[Clause]:
        """What no claim accounts for in the sentence."""
        sentence = self._piece.sentence
        taken = {each.offset + at for each in pieces for at in range(len(each.words))}
        spare = ([at for at in range(c.offset, c.offset + len(c.words)) if at not in taken] for c in sentence.clauses)
        return [sentence.part(places[0], places[-1] + 1) for places in spare if places]

    def _subjects_in(self, clause: Clause) -> Iterator[tuple[int, Subject]]:
        return ((at, each) for at in range(len(clause.words)) for each in subjects_at(clause, at, self._context))


def _whole(sentence: Sentence) -> Clause:
    return sentence.part(0, len(sentence.words))
