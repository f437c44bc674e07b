"""Read claims of work, as people and coding agents write them: in prose, lists, checklists and tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from core.acts.work import COMMIT, EVERY, NEW, PUSH, TEST, TOOLS, Worked, claim_label
from core.readers.context import Context
from core.readers.rules.grammar import Grammar, Match
from core.readers.rules.work import framing
from core.readers.rules.work.commands import name_words
from core.readers.rules.work.forms import CODE, LANGUAGES, Named, Subject, grammar_for
from core.readers.rules.work.surroundings import Surroundings
from core.text.phrases import words_in
from core.text.sentences import Sentence, sentences_of
from core.text.tokens import Shape
from core.text.words import trigger_words

# What is past these limits is not judged.
_LONGEST_MESSAGE = 20_000
_MOST_CLAIMS = 30
_LONGEST_CLAIM = 30  # in tokens

_TRIGGERS = words_in("""
    pass passes passing passed green clean cleanly succeed succeeds succeeded succeeding successful successfully success
    builds compiles compiled typechecks errors violations failures failing warnings committed pushed commit push check
    checks circle
""")
# These need a word for a check beside them.
_WEAK_TRIGGERS = words_in("""
    ok happy fine works good fixed resolved gone clear cleared nothing exits exited finished completes completed
    issues failed complaints offenses problems findings satisfied through shape fail
""")
_CHECK_WORDS = words_in("test tests specs suite lint linter linting build typecheck types vet golangci").union(
    tool for tool, (_, check) in TOOLS.items() if check
)
_TICK = re.compile("[✅✔✓☑🟢]")
_INLINE_CODE = re.compile(r"```.*?(?:```|\Z)|(`[^`\n]+`)", re.DOTALL)
_JOINTS = words_in("and + /")
# In "on the new code" or "for every package", these narrow nothing.
_IDLE = name_words("""
    every each whole entire full code codebase package project repo repository module file directory folder workspace
    crate solution change board this that these fix patch place applied our a both now existing mode strict total ran
    reran running automated again local latest final current production release debug prod
""")
_OWN = name_words("my added targeted focused relevant related affected previously failing failed broken updated")
_NO_LIMIT = re.compile(r"[\d.]+ ?(?:m?s|sec|min)\w*|(?:both|all|every|each) .*|my (?:machine|end|side)")
_LEAVES_OUT = re.compile(r"(?i)skip|disabl|exclud|ignor|mock|comment|deselect|stash|revert")
_EXCEPTS = re.compile(r"(?i)\A(?:one|two|a few|some|minor|\d+)\b|exception|caveat")
_WELL = words_in("successfully cleanly clean fine errors warnings now again still")


def may_claim_work(text: str, words: frozenset[str] | None = None) -> bool:
    words = words or frozenset(trigger_words(text))
    is_weak = not (_WEAK_TRIGGERS.isdisjoint(words) or _CHECK_WORDS.isdisjoint(words))
    return is_weak or not _TRIGGERS.isdisjoint(words) or (not text.isascii() and bool(_TICK.search(text)))


def claims_in(context: Context, named: Named = ()) -> list[Worked]:
    """`named` gives the operator's own names for checks."""
    if len(context.text) > _LONGEST_MESSAGE or not may_claim_work(context.text, context.words):
        return []
    return list(islice(_claims_in(context, grammar_for(named)), _MOST_CLAIMS))


def _claims_in(context: Context, grammar: Grammar) -> Iterator[Worked]:
    masked = _INLINE_CODE.sub(lambda code: CODE * len(code[0]) if code[1] else code[0], context.text)
    sentences = [each for each in sentences_of(masked) if not each.is_cut and each.tokens]
    for position, sentence in enumerate(sentences):
        is_likely = may_claim_work(context.text[sentence.start : sentence.end])
        matches = list(_matches(sentence, grammar, context)) if is_likely else []
        for match in (each for each in matches if framing.is_reported(each.clause, sentences, position)):
            around = Surroundings(match.clause, sentences, context)
            yield from (_placed(claim, match, matches, around) for claim in _claims(match, around, context.text))


def _matches(sentence: Sentence, grammar: Grammar, context: Context) -> Iterator[Match]:
    """From left to right, the longest runs of clauses that a form accounts for."""
    starts = {each.offset for each in sentence.clauses}
    ends = {each.offset + len(each.words) for each in sentence.clauses}
    for at, token in enumerate(sentence.tokens):
        is_joint = token.word in _JOINTS and sentence.source[token.start - 1] == " "
        if is_joint or token.word in framing.TICKED:
            ends |= {at, at + 1}
        if is_joint or token.word in ("]", "with") or token.shape in (Shape.EMOJI, Shape.MENTION):
            starts.add(at + 1)
    done = 0
    for start in sorted(at for at in starts if at < len(sentence.tokens) and sentence.tokens[at].is_wordlike)[
        :_MOST_CLAIMS
    ]:
        fitting = sorted((end for end in ends if done <= start < end <= start + _LONGEST_CLAIM), reverse=True)
        pieces = (piece for end in fitting if (piece := sentence.part(start, end)).tokens)
        found = (match for piece in pieces for match in grammar.matches(piece, context))
        if match := next(filter(_says_enough, found), None):
            done = match.clause.offset + len(match.clause.words)
            yield match


def _says_enough(match: Match) -> bool:
    """ "Built with Vite", "this builds on the old design" and "all happy" claim no check."""
    words = match.clause.words
    if match["is_verb"] and (match["detail"] or match["manner"] or {"built", "compiled"}.intersection(words)):
        return not _WELL.isdisjoint(words)
    return not (match["refers"] and {"happy", "satisfied", "good", "clear"}.intersection(words))


def _claims(match: Match, around: Surroundings, text: str) -> Iterator[Worked]:
    """One for each check that the words name."""
    places, count = dict(match.every("place")), match["all"] or match["count"]
    shared = Worked(
        span=_with_its_marks(*match.span, text),
        check=match["check"] or "",
        tool=match["tool"] or "",
        whole=bool(match["whole"] or match["all"] or "suite" in match.clause.words or (count and match["none_failed"])),
        no_warnings=bool(match["no_warnings"]),
        commit=places.get("commit"),
        branch=places.get("branch"),
    )
    yield from (replace(shared, check=check) for check in (COMMIT, PUSH) if match[check])
    groups: list[tuple[list[str], list[Subject]]] = [([], [])]
    for name, value, start, end in match.kept:
        if name == "next":
            groups.append(([], []))
        elif name == "part":
            groups[-1][0].append(value)
        elif name == "subject":
            groups[-1][1][:] = value
            if count and {"files", "suites", "packages"}.intersection(match.clause.words[start:end]):
                count, shared = None, replace(shared, part=() if shared.whole else ("some",))
    if match["refers"] and (not match["after_a_run"] or framing.RUNNING.occur_in(around.earlier[-15:])):
        referred, counted = around.antecedent(shared.check)
        groups, count = [([], referred)], count or counted
    details = [*match.every("detail"), *filter(_LEAVES_OUT.search, match.every("manner"))]
    narrowing = [word for each in details if not _NO_LIMIT.fullmatch(each) for word in name_words(each) if word != NEW]
    for modifiers, subjects in groups:
        for check, tool, targets in subjects or [Subject(shared.check)] * bool(shared.check):
            claim = replace(shared, check=check, tool=tool or shared.tool, count=count if check == TEST else None)
            yield _modified(replace(claim, part=(*claim.part, *targets, *narrowing)), modifiers)


def _with_its_marks(start: int, end: int, text: str) -> tuple[int, int]:
    """A bracket or a bold mark that the words leave open."""
    end += text.count("(", start, end) > text.count(")", start, end) and text.startswith(")", end)
    if text.count("**", start, end) % 2 and text.endswith("**", 0, start):
        return start - 2, end
    return start, end


def _modified(claim: Worked, modifiers: list[str]) -> Worked:
    for word in modifiers:
        lower = word.lower()
        own_check = TOOLS.get(lower, ("", ""))[1]
        if own_check or lower in LANGUAGES:
            check = own_check if own_check and claim.check == EVERY else claim.check  # "the ruff checks pass"
            claim = replace(claim, check=check, tool=claim.tool or LANGUAGES.get(lower, lower))
        elif lower in ("main", "master"):
            claim = replace(claim, branch=lower)
        else:
            claim = replace(claim, part=(*claim.part, *name_words(word)))
    return claim


def _placed(claim: Worked, match: Match, matches: list[Match], around: Surroundings) -> Worked:
    is_git, words = claim.check in (COMMIT, PUSH), match.clause.words
    is_added = claim.check == TEST and framing.adds_tests(around.earlier) and not {"suite", "everything"} & {*words}
    is_those = is_added and (match["refers"] or match["narrow"] or str(claim.count) in around.earlier)
    is_one = match["own"] or (claim.check == TEST and not claim.whole and framing.ONE_TEST.occur_in(words))
    named = claim.part or ((NEW,) if (is_those and not claim.tool) or is_one else around.scope(claim.check))
    part = tuple(dict.fromkeys(NEW if word in _OWN else word for word in named if word not in _IDLE and not is_git))
    if not (claim.commit or claim.branch):  # "On main, tests pass and lint is clean"
        places = dict(place for each in matches if not (each[COMMIT] or each[PUSH]) for place in each.every("place"))
        claim = replace(claim, commit=places.get("commit"), branch=places.get("branch"))
    is_partial = part or (is_added and claim.count) or ((is_added or claim.count) and not claim.whole)
    is_qualified = is_partial or match["narrow"] or match["manner"] or match["detail"]
    pieces = [each.clause for each in matches]
    is_excepted = any(map(_EXCEPTS.search, match.every("manner"))) or around.may_make_an_exception(claim.check, pieces)
    return replace(
        claim,
        part=part,
        caveat=is_excepted or (not is_git and around.owns_up_to(claim.check)),
        off_branch=bool(is_qualified) or around.may_be_off_branch(claim, pieces),
        # It tells apart two claims in the same words.
        claimed=": ".join(filter(None, (claim_label(claim.check), " ".join([claim.tool, *part]).strip()))),
    )
