"""The few shapes in which a check is said to pass. Every word must fit, so any qualifier leaves the words unread."""

import re
from dataclasses import dataclass, field

from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.tokens import Shape
from core.work.checks import Repository
from core.work.subjects import Subject, Subjects

COMMIT = re.compile(r"(?=[a-f]*\d)[0-9a-f]{6,40}|[0-9a-f]{7,40}")

_TICKS = (
    ":white_check_mark:|:heavy_check_mark:|:ballot_box_with_check:|:large_green_circle:|:green_circle:|:✅:|:✓:|:✔:"
)
_OPENERS = Phrases("""
    now, confirmed|verified, i|we confirmed|verified, can confirm, i|we can confirm, that, i think, pretty sure,
    looks like, yes|yep
""")
_WHOLE = words_in("all full whole entire")
_DETERMINERS = _WHOLE | words_in("the our of both")
_LINKS = words_in("is are 's has have all both now still again finally also fully do does : - =")
_PASSING = Phrases(f"""
    pass|passes|passing|passed, green|clean, succeed|succeeds|succeeded|succeeding|successful, back to green,
    run|runs|ran|came|comes clean|green|cleanly, came|comes back clean|green, {_TICKS}
""")
_AFTERTHOUGHTS = Phrases(f"""
    now, again, too, as well, right now, cleanly, successfully, fine, across the board, 100 %, {_TICKS},
    with no|zero|0 errors|failures|warnings|issues, without errors|failures|warnings|issues
""")
# Claims with no subject of their own, by a word that names their check.
_IDIOMS = {
    "build": Phrases("""
        it|everything|project|code builds|compiles, it|everything still builds|compiles,
        builds|compiles cleanly|successfully, no build errors
    """),
    "lint": Phrases("no|zero|0 lint|linting|linter errors|issues|violations, it|everything lints clean|cleanly"),
    "types": Phrases("no|zero|0 type errors, it|everything|code typechecks|type-checks"),
    "tests": Phrases("no|zero|0 test failures, no|zero|0 failing tests, every test passes|passed"),
}
_PLACING = Phrases("on|at|in|for|against, as of")
_PLACE_WORDS = words_in("the latest current branch commit")
_NAME = re.compile(r"[\w][\w./-]*\w|\w")
_USUAL_BRANCHES = words_in("main master develop trunk")
_FRACTION = re.compile(r"(\d+)/\1\b")


@dataclass(slots=True)
class Statement:
    subjects: list[Subject] = field(default_factory=list)
    commit: str | None = None
    branch: str | None = None
    is_whole: bool = False  # "all tests", which cannot mean just the new ones
    is_counted: bool = False
    passes: bool = False  # False for a bare subject, which may share the next verb: "lint and tests pass"


def statement_in(clause: Clause, repository: Repository) -> Statement | None:
    return _Reader(clause, repository).read()


class _Reader:
    def __init__(self, clause: Clause, repository: Repository) -> None:
        self._clause = clause
        self._repository = repository
        self._subjects = Subjects(repository.checks)
        self._at = 0
        self._read = Statement()

    def read(self) -> Statement | None:
        while self._take(_OPENERS) or self._place():
            pass
        self._determiners()
        if not self._idiom() and self._subject():
            self._place()
            while self._clause.word(self._at) in _LINKS:
                self._read.is_whole |= self._clause.word(self._at) == "all"
                self._at += 1
            self._read.passes = self._take(_PASSING)
        while self._take(_AFTERTHOUGHTS) or self._place():
            pass
        is_said = self._read.subjects or self._read.commit or self._read.branch
        # "12 tests pass" leaves room for a thirteenth.
        is_partial = self._read.is_counted and not self._read.is_whole
        return self._read if is_said and not is_partial and self._at == len(self._clause.words) else None

    def _take(self, phrases: Phrases) -> bool:
        length = phrases.length_at(self._clause.words, self._at)
        self._at += length
        return bool(length)

    def _determiners(self) -> None:
        for token in self._clause.tokens[self._at :]:
            if token.word in _DETERMINERS:
                self._read.is_whole |= token.word in _WHOLE
                self._at += 1
            elif fraction := _FRACTION.match(self._clause.sentence.source, token.start):
                self._read.is_whole = self._read.is_counted = True
                self._skip_to(fraction.end())
                return
            elif token.shape is Shape.NUMBER and token.number and not self._is_branch(self._name()):
                self._read.is_counted = True
                self._at += 1
            else:
                return

    def _idiom(self) -> bool:
        for word, idioms in _IDIOMS.items():
            if (checks := self._subjects.called(word)) and self._take(idioms):
                self._read.subjects.append(Subject(0, checks))
                self._read.passes = True
                return True
        return False

    def _subject(self) -> bool:
        """It may have its branch before it: "main tests pass". A branch alone stands for its pipeline."""
        name = self._name()
        if is_placed := self._is_branch(name) and not self._subjects.at(self._clause.words, self._at):
            self._read.branch = name
            self._skip_to(self._clause.tokens[self._at].start + len(name))
            self._at += self._clause.word(self._at) == "branch"
        subject = self._subjects.at(self._clause.words, self._at)
        if not subject and is_placed and "green" in self._clause.words:
            subject = self._subjects.pipeline(0)
        if subject:
            self._read.subjects.append(subject)
            self._at += subject.length
        return bool(subject)

    def _place(self) -> bool:
        start = self._at
        if self._take(_PLACING):
            while self._clause.word(self._at) in _PLACE_WORDS:
                self._at += 1
            is_called_one = "branch" in self._clause.words[start : self._at]
            name = self._name()
            if name:
                self._skip_to(self._clause.tokens[self._at].start + len(name))
            if COMMIT.fullmatch(name.lower()) and not self._read.commit:
                self._read.commit = name.lower()
                return True
            if name and (is_called_one or self._is_branch(name)) and not self._read.branch:
                self._read.branch = name
                self._at += self._clause.word(self._at) == "branch"
                return True
        self._at = start
        return False

    def _name(self) -> str:
        """Read from the text, since a hash or a branch's name may be several tokens."""
        tokens = self._clause.tokens[self._at :]
        found = _NAME.match(self._clause.sentence.source, tokens[0].start) if tokens else None
        return found[0] if found else ""

    def _is_branch(self, name: str) -> bool:
        name = name.removeprefix("origin/")
        is_patterned = "/" in name and self._repository.allows(name)
        return is_patterned or name in self._repository.branches or name.lower() in _USUAL_BRANCHES

    def _skip_to(self, end: int) -> None:
        self._at = sum(token.start < end for token in self._clause.tokens)
