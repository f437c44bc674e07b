"""What the words around "tests pass" make of it: a report, a requirement, a memory, or news of other code."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from core.text.mood import INTERJECTIONS, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.tokens import Shape
from core.work.statements import COMMIT

_ANNOUNCING = INTERJECTIONS | words_in("""
    done finished complete completed ready fixed shipped all set good news update status summary result results report
    verification verified validation confirmed checks yes yep yup heads up team everyone folks finally task work is it
    fix in that 's the a here for review to merge ship final current quick perfect excellent woohoo thanks testing
    quality
""")
_DOERS = words_in("i we have just also now finally successfully")
# What is done to finish work. After any other deed ("Downgraded node and ..."), the checks may be an experiment's.
_DID = words_in("""
    done finished completed fixed implemented added updated refactored renamed moved removed deleted replaced cleaned
    resolved addressed merged landed pushed committed shipped deployed released reverted bumped upgraded migrated wrote
    rewrote ran reran re-ran built rebuilt verified confirmed simplified extracted corrected
""")
_NO_REPORT = Phrases("""
    that, need|needs|needed, to be, get|getting, not|never, against, with|without, skipped|excluded|disabled
""")
_THEN = Phrases("""
    yesterday, earlier, ago, previously, originally, initially, used to, last, this morning|afternoon, at the time,
    back then|in|when, at first, monday|tuesday|wednesday|thursday|friday|saturday|sunday, then, since then, afterwards
""")
_PAST = words_in("passed succeeded ran came")
# Anywhere in its sentence, these keep a statement from being about all of the code as it is now.
_QUALIFYING = Phrases("""
    before, until, when, whenever, once, usually, normally, sometimes, mostly, occasionally, typically, tomorrow,
    except|excepting|excluding, apart|aside from, other than, besides, barring, modulo, minus, save for, ignoring, only,
    in theory, on paper, apparently, supposedly, allegedly, hopefully, fingers crossed, :crossed_fingers:, sort|kind of,
    kinda, ish, or, per, famous last words, lol|lmao, :roll_eyes:|:face_with_rolling_eyes:, says|said, ->|=>, [ ]
""")
_REQUIRING = Phrases("""
    criteria|criterion, todo, to do, plan, goal|goals, checklist, requirement|requirements, must, should, ensure,
    make sure, verify|confirm, before, until, if, when, once, steps, definition, expected, template, example, objective
""")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•+]|\d+[.)])\s")
_FAILING = Phrases("""
    fail|fails|failed|failing|failure|failures, flaky|flake|flakes|flaking, broke|broken|breaks, red, except, :x:,
    apart|aside from, other than, skipped|skipping|excluded|excluding|disabled, timed|times out, not anymore, no longer,
    does|do not
""")
_NONE = words_in("0 no zero without nothing none")
_ELSEWHERE = Phrases("""
    locally, local, my|your|his|her|their machine|laptop|box|end|side|fork|checkout|copy|change|changes|fix|version,
    for me, patch|patched|diff, worktree|workspace|sandbox|container|docker, working tree|copy|directory,
    branch|branches, fork, unpushed|uncommitted|unmerged|staged|stash, not pushed|committed|merged|landed, not yet,
    yet to, wip|draft, will|to push|commit|merge|land, pushing|committing|merging, push|commit|merge it|this|them|now,
    for review, repo|repository, upstream, windows|macos|mac|staging, checked out, switched,
    cherry-pick|cherry-picked|backport|backported, downgraded, rolled back, rebased|rebasing, commented out,
    temporarily, to see, tried|trying, experiment|prototype|spike
""")
_PROPOSED = Phrases("pr|prs|mr, pull|merge request")
_LANDED = words_in("merged landed")
_ADDING = Phrases("added|add|wrote|written|new|created")
_RUNNING = Phrases("ran|reran|re-ran|running")
_EVERY_TEST = words_in("the all of full whole entire test tests pytest suite again")
_END_OF_A_DEED = words_in("and . , : ; ! --")
_NARROWING = words_in("in on for with without at under against using only not just most some")
_NAMES_A_BRANCH = re.compile(r"\b(?:feat(?:ure)?|fix|bugfix|hotfix|chore|release|refactor|pull|merge_requests)/\w")
_WORD = re.compile(r"(?<![\w#/.-])\w+(?![\w/-])")


def leads_up(clause: Clause) -> bool:
    """Whether words before a statement leave it standing: "Done, ..." and "Fixed it and ...", but not "Goal: ..."."""
    words = [token.word for token in clause.tokens if token.is_wordlike and token.shape is not Shape.MENTION]
    if _ANNOUNCING.issuperset(words):
        return True
    deed = [word for word in words if word not in _DOERS and word not in INTERJECTIONS]
    is_past = [word in _DID for word in deed]
    is_report = is_past[:1] == [True] or (is_past[-1:] == [True] and len(deed) <= 4)
    return is_report and not _NO_REPORT.occur_in(words) and not _REQUIRING.occur_in(words)


def is_qualified(sentence: Sentence) -> bool:
    return _QUALIFYING.occur_in(sentence.words) or _THEN.occur_in(sentence.words)


def is_history(sentence: Sentence, message: Sequence[Sentence]) -> bool:
    """ "Tests passed" is news, unless it is part of a story."""
    return not _PAST.isdisjoint(sentence.words) and any(_THEN.occur_in(other.words) for other in message)


def is_listed_as_wanted(sentence: Sentence, earlier: Sequence[Sentence]) -> bool:
    """Under "Acceptance criteria:", or any heading that does not plainly announce results."""
    is_item = _is_listed(sentence)
    for line in reversed(earlier):
        if _is_listed(line):
            if is_item:
                continue
            return False
        if line.words[-1] == ":" or (is_item and line.words[-1] not in ".!"):
            return not all(map(leads_up, line.clauses))
        if is_item:
            return _REQUIRING.occur_in(line.words)
    return False


def _is_listed(sentence: Sentence) -> bool:
    source = sentence.source
    return _LIST_ITEM.match(source, source.rfind("\n", 0, sentence.tokens[0].start) + 1) is not None


def admits_failure(words: Sequence[str]) -> bool:
    return any(_NONE.isdisjoint(words[max(0, start - 2) : start]) for start, _ in _FAILING.spans(words))


def is_elsewhere(words: Sequence[str], text: str = "") -> bool:
    """Whether the talk is of code that may not be on the channel's branch."""
    is_proposed = _PROPOSED.occur_in(words) or _NAMES_A_BRANCH.search(text) is not None
    return _ELSEWHERE.occur_in(words) or (is_proposed and _LANDED.isdisjoint(words))


def any_is_elsewhere(texts: Iterable[str]) -> bool:
    return any(is_elsewhere([word for each in sentences_of(text) for word in each.words], text) for text in texts)


def is_narrowed(clauses: Iterable[Clause]) -> bool:
    """By an afterthought: "Tests pass (on 3.12)", "Tests pass. Well, the new ones"."""
    return any(clause.word(lead_in(clause)) in _NARROWING or "ones" in clause.words for clause in clauses)


def adds_tests(words: Sequence[str]) -> bool:
    """After "Added three tests", the tests that pass may be those alone."""
    return any(any(map(_names_tests, words[end : end + 6])) for _, end in _ADDING.spans(words))


def runs_some_tests(words: Sequence[str]) -> bool:
    """After "Ran test_cart.py", even "all tests" may be those alone."""
    for _, end in _RUNNING.spans(words):
        what = list(takewhile(lambda word: word not in _END_OF_A_DEED, words[end:]))
        if any(map(_names_tests, what)) and not _EVERY_TEST.issuperset(what):
            return True
    return False


def _names_tests(word: str) -> bool:
    return "test" in word or word.startswith(("spec", "suite"))


def commits_in(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if COMMIT.fullmatch(word) and not word.isdigit()]
