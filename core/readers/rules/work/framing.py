"""What the words around "tests pass" make of it: a report, a requirement, a memory, or news of other code."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from core.readers.rules.work.forms import CODE, HASH, NAMES_A_BRANCH, TICKS
from core.text.mood import (
    INTERJECTIONS,
    NEGATIONS,
    is_conditional,
    is_guess,
    is_joke,
    is_question,
    is_taken_back,
    lead_in,
)
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.tokens import Shape

TICKED = frozenset(TICKS.split("|"))
ONE_TEST = Phrases("test pass|passes|passed|is|now|still|succeeds")

_ANNOUNCING = INTERJECTIONS | words_in("""
    done finished complete completed ready fixed shipped all set good news update status summary result results report
    verification verified validation confirmed checks yes yep yup heads up team everyone folks finally task work is it
    fix in that 's the a here for review to merge ship final current quick perfect excellent woohoo thanks testing
    quality x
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
_EARLIER = Phrases("""
    yesterday, earlier, ago, previously, originally, initially, used to, last time|night|week, this morning|afternoon,
    at the time, back then|in|when, at first, monday|tuesday|wednesday|thursday|friday|saturday|sunday, since then,
    before my|the|this|these|i, baseline
""")
_THEN = Phrases.of(_EARLIER, Phrases("last, then, afterwards"))
_PAST = words_in("passed succeeded ran came was were pushed committed")
_CROSSES = words_in(":x: :red_circle: :✗: :✘: :heavy_multiplication_x:")
_ONCE = Phrases("when, whenever, once, until, before, as soon as, every time, after that, unless, after the|all tests")
_UNREAL = Phrases("""
    will, going to, let me, lets, should, would, 'd, must, need|needs, want|wants, hope, expect|expected, make sure,
    ensure, to verify|confirm|check|see|get|make, please, goal, criteria, definition, todo, next, step, rule, job,
    means :, said|says|claim|claims|claimed|told|thinks|thought, reported|reports, according to,
    per, fix|change|add|remove|update|revert|run the|that|it|this, not say|claim|confirm|verify|true|sure
""")
_HEDGES = Phrases("""
    usually, normally, sometimes, mostly, occasionally, typically, in theory, on paper, apparently, supposedly,
    allegedly, hopefully, fingers crossed, :crossed_fingers:, sort|kind of, kinda, ish, famous last words, lol|lmao,
    :roll_eyes:, :face_with_rolling_eyes:, [ ], :white_large_square:|:☐:|:⬜:|:hourglass_flowing_sand:
""")
# Anywhere in its sentence, these keep a statement from being about all of the code as it is now.
_QUALIFYING = Phrases("""
    before, until, when, whenever, once, tomorrow, except|excepting|excluding, apart|aside from, other than, besides,
    barring, modulo, minus, save for, ignoring, only, or, ->|=>
""")
_REQUIRING = Phrases("""
    criteria|criterion, todo, to do, plan, goal|goals, checklist, requirement|requirements, must, should, ensure,
    make sure, verify|confirm, before, until, if, when, once, steps, definition, expected, template, example, objective,
    left, remaining, outstanding, pending
""")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•+]|\d+[.)])\s")
_FAILS = Phrases("""
    fail|fails|failed|failing|failure|failures, flaky|flake|flakes|flaking, broken|breaks, red, except, :x:,
    apart|aside from, other than, timed|times out, does|do not pass|compile|build, pre-existing|preexisting,
    errors|error|warnings|warning|issues remain|remains|left, to go, but one|two|three
""")
_FAILING = Phrases.of(
    _FAILS, Phrases("broke, skipped|skipping|excluded|excluding|disabled, not anymore, no longer, does|do not")
)
_MENDED = Phrases(
    "fix|fixed|fixes|resolved, was|were|had, previously|earlier|originally, now pass|passes, caused, came"
)
_STANDING = Phrases(
    "still fail|fails|failing|red|broken, pre-existing|preexisting, unrelated, except, apart|aside from"
)
_RESERVATIONS = Phrases("the|one|only|sole exception, caveat|caveats, known issue|problem, could|can not get|run")
_ADDS = words_in("and so which including confirming meaning plus")
_TROUBLE = NEGATIONS | words_in("one error errors rejected refused blocked denied aborted")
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
RUNNING = Phrases("ran|reran|re-ran|running")
_EVERY_TEST = words_in("the all of full whole entire test tests pytest suite again")
_END_OF_A_DEED = words_in("and . , : ; ! --")
_NARROWING = words_in("in on for with without at under against using only not just most some")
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


def is_reported(piece: Clause, sentences: Sequence[Sentence], position: int) -> bool:
    """Whether the speaker states it as so, now."""
    sentence = sentences[position]
    clause = next(each for each in reversed(sentence.clauses) if each.offset <= piece.offset + len(piece.words) - 1)
    following = [word for each in sentences[position + 1 : position + 2] for word in each.words]
    lead = piece.before[max((at for at, word in enumerate(piece.before) if word in ("but", ";")), default=0) :]
    is_story = not _PAST.isdisjoint(piece.words) and (_EARLIER.occur_in(sentence.words) or "then" in piece.after)
    opening, heading = sentence.clauses[0], _heading(sentence, sentences[:position])
    is_ticked = sentence.words[1:3] == ["[", "x"] or not TICKED.isdisjoint(sentence.words)
    return not (
        piece.tokens[0].quoted
        or is_question(clause)
        or is_conditional(clause)
        or is_guess(clause)
        or (is_story and "now" not in piece.words)
        or _UNREAL.occur_in(lead)
        or _ONCE.length_at(opening.words, lead_in(opening))
        or _ONCE.length_at(piece.after, 0)
        or not _CROSSES.isdisjoint([*piece.before[-1:], *piece.words, *piece.after[:1]])
        or (
            piece.after[:1] in ([":"], ["|"])
            and piece.after[1:2] in (["no"], ["false"], [":x:"])
            and piece.after[2:3] in ([], ["|"], ["."])
        )
        or (piece.word(0) == "but" and piece.before[-1:] != [","] and bool(piece.tokens[1].number))
        or _HEDGES.occur_in(sentence.words)
        or (heading is not None and _REQUIRING.occur_in(heading.words) and not is_ticked)
        or is_joke([*sentence.words, *following])
        or is_taken_back([*piece.after, *following[:8]])
    )


def is_qualified(sentences: Sequence[Sentence], position: int) -> bool:
    """By a limit, a story, or a heading that does not plainly announce results."""
    sentence, heading = sentences[position], _heading(sentences[position], sentences[:position])
    told = sentences if not _PAST.isdisjoint(sentence.words) else [sentence]
    is_headed = heading is not None and heading.words[-1] not in ".!" and not all(map(leads_up, heading.clauses))
    return is_headed or _QUALIFYING.occur_in(sentence.words) or any(_THEN.occur_in(each.words) for each in told)


def _heading(sentence: Sentence, earlier: Sequence[Sentence]) -> Sentence | None:
    if _is_listed(sentence):
        return next((line for line in reversed(earlier) if not _is_listed(line)), None)
    return earlier[-1] if earlier and earlier[-1].words[-1] == ":" else None


def _is_listed(sentence: Sentence) -> bool:
    source = sentence.source
    return _LIST_ITEM.match(source, source.rfind("\n", 0, sentence.tokens[0].start) + 1) is not None


def admits_failure(words: Sequence[str], failing: Phrases = _FAILING) -> bool:
    return any(_NONE.isdisjoint(words[max(0, start - 2) : start]) for start, _ in failing.spans(words))


def owns_up(words: Sequence[str]) -> bool:
    """Whether words tell of a failure that stands: "2 still fail", but not "fixed the failing test"."""
    return admits_failure(words, _FAILS) and (_STANDING.occur_in(words) or not _MENDED.occur_in(words))


def takes_nothing_back(clause: Clause) -> bool:
    """Of words after a statement: "so it is ready" surely does not, and "bar one" or "but it was rejected" may."""
    is_added = clause.word(0) in _ADDS and _TROUBLE.isdisjoint(clause.words) and not admits_failure(clause.words)
    is_quoted = all(token.quoted or token.word == "as" for token in clause.tokens)
    return is_added or is_quoted or leads_up(clause)


def singles_out_a_test(sentence: Sentence) -> bool:
    """After "Tests pass", a test is named because it is new or mended, or else because it is the exception."""
    words = sentence.words
    is_news = _MENDED.occur_in(words) or _ADDING.occur_in(words) or not _DID.isdisjoint(words) or _is_listed(sentence)
    return _RESERVATIONS.occur_in(words) or (not is_news and any(word.startswith("test_") for word in words))


def is_of_a_run(clause: Clause) -> bool:
    """ "Two still fail" is, and "the parser fails gracefully" is not."""
    is_named = any(token.number or token.word[0] == CODE or "_" in token.word for token in clause.tokens)
    return is_named or _STANDING.occur_in(clause.words) or "flaky" in clause.words


def is_elsewhere(words: Sequence[str], text: str = "") -> bool:
    """Whether the talk is of code that may not be on the channel's branch."""
    is_proposed = _PROPOSED.occur_in(words) or NAMES_A_BRANCH.search(text) is not None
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
    for _, end in RUNNING.spans(words):
        what = list(takewhile(lambda word: word not in _END_OF_A_DEED, words[end:]))
        if any(map(_names_tests, what)) and not _EVERY_TEST.issuperset(what):
            return True
    return False


def _names_tests(word: str) -> bool:
    return "test" in word or word.startswith(("spec", "suite", CODE))


def commits_in(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if HASH.fullmatch(word) and not word.isdigit()]
