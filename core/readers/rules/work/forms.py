"""The forms in which work is said to be done."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from core.acts.work import BUILD, COMPILE, EVERY, FORMAT, LINT, PIPELINE, TEST, TOOLS, TYPES
from core.readers.context import Context
from core.readers.rules.grammar import Form, Grammar, Slot
from core.readers.rules.slots import number
from core.readers.rules.work.commands import name_words, steps_of
from core.text.mood import AUXILIARIES, INTERJECTIONS, NEGATIONS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.tokens import Shape

# The operator's checks, each with its names.
Named: TypeAlias = tuple[tuple[str, str], ...]

CODE = "ǂ"  # stands for each character of inline code, which makes one word of it
HASH = re.compile(r"(?=[a-f]*\d)[0-9a-f]{6,40}|[0-9a-f]{7,40}")
NAMES_A_BRANCH = re.compile(r"\b(?:feat(?:ure)?|fix|bugfix|hotfix|chore|release|refactor|pull|merge_requests)/\w")
TICKS = ":white_check_mark:|:heavy_check_mark:|:ballot_box_with_check:|:large_green_circle:|:green_circle:|:✅:|:✓:|:✔:"
LANGUAGES = {
    **{name: name for name in ("python", "go", "rust", "java", "ruby", "php", "js", "node", "gradle", "cargo", "npm")},
    "typescript": "js",
    "ts": "js",
    "javascript": "js",
    "maven": "mvn",
    "dotnet": "dotnet",
    "vite": "vite",
}

_HEADS = {
    TEST: Phrases(
        "tests|test|testing|specs|suite|suites|testsuite|examples|package|packages,"
        "test suite|suites|run|cases|results|status|files"
    ),
    LINT: Phrases("lint|lints|linter|linters|linting|vet, lint|linter|linting check|checks|step|run, static analysis"),
    TYPES: Phrases(
        "typecheck|typechecks|typechecking|type-check|type-checks|type-checking|typechecker|types|typescript,"
        "type check|checks|checking|checker"
    ),
    FORMAT: Phrases("formatting|formatter, format|formatting|formatter check|checks"),
    BUILD: Phrases("build|builds"),
    COMPILE: Phrases("compilation|compiler"),
    EVERY: Phrases("checks"),
    PIPELINE: Phrases("ci, pipeline, ci pipeline|build|checks|run"),
}
_NO_MODIFIER = AUXILIARIES | NEGATIONS | INTERJECTIONS | words_in("""
    most some few half only many several other any which whose that when while until i we you they it to of for with and
    or so but make makes making made get gets getting got keep keeps keeping see verify verifying confirm confirming
    check checking ensure ensuring run running the all in on a an if fewer more
    this these those my our every each both x by from at into against
""")  # fmt: skip
_NO_DETAIL = NEGATIONS | words_in("except but if unless when until before should will fail fails failed failing only")
_END_OF_A_DETAIL = _NO_DETAIL | words_in(", ; : -- and is are in for on with under after across about using via")
_NO_THING = _NO_DETAIL | AUXILIARIES | words_in("""
    back down into aside to on i we you he she they who ready be being get once yet for as
""")  # fmt: skip
_USUAL_BRANCHES = words_in("main master develop trunk")
_NAME = re.compile(r"`?(\w(?:[\w./-]*\w)?)`?")
_BARE_COMMAND = re.compile(
    r"[\w-]+(?: run)?(?: (?:test|check|build|vet|clippy|lint|typecheck|fmt|format)(?::\w+)?\b)?"
    r"(?: --?\w[\w-]*| \./\S+)*"
)
_A_TEST = re.compile(r"(?i)test_?[a-z]\w+|\S*(?:test|spec)\S*\.(?!sh)\w+(?:::\S+)?")
_SHARE = re.compile(r"\w+ ?(?:/|of|out of) ?(?:the )?\d")
_FRACTION = re.compile(r"(\d+) ?(?:/|of|out of) ?\1\b")

_PARTS = {
    "tick": TICKS,
    "sep": "[ :|-|--|=|,|->|... ]",
    "opener": "[ yes|yep|with | [ i|we ] [ can|have ] confirm|confirmed|verified [ that ] | i think | pretty sure"
    " | looks like ] [ {place} [ , ] ]",
    "det": "( all|every|each|both|full|whole|entire|complete =whole | 100 % =whole | the|of|our|existing|a|project|'s"
    " | my =own | these|those|this|that =narrow | {all:fraction} | {count}"
    " | unit [ , {other:modifier} [ , ] ] and {other:modifier} =whole =narrow )*",
    "one": "<det> ( | {part:modifier} ( | {part:modifier} [ {part:modifier} ] ) ) {subject} [ check|checks|run|hooks ]",
    "aside": "[ , ] ( {place} | [ of ] {count} [ tests|total ] | in|for|under|on|of|from|across {detail}"
    " | including {more:detail} | that were failing =own | {subject:command} ) [ , ]",
    "subjects": "<one> ( ( , | [ , ] and | + | / ) =next <one> )* [ <aside> ]",
    "is": "( is|are|'s|has|have|been|do|does|remain|remains|stay|stays | all|both =whole | continue|continues to )*",
    "well": "clean|green|cleanly|ok|successfully|fine | with <none> | without <faults>",
    "passes": "pass|passes|passing|passed|green|clean|ok|succeed|succeeds|succeeded|succeeding|successful|success|happy"
    " | all clear | was|were successful | back to green | <tick> | look|looks good | check|checks out"
    " | satisfied | went through | in good shape"
    " | run|runs|ran|came|comes|went|goes|finished|finishes|completed|completes|exits|exited [ back|through ]"
    " ( <well> | [ with ] [ code|status ] 0 )",
    "fault": "errors|error|issues|problems|violations|complaints|offenses|findings|regressions"
    " | failures|failure|failed|failing =none_failed | warnings =no_warnings",
    "faults": "[ any ] [ lint|linting|type|test|compiler|build ] <fault> [ or|and [ no|0 ] <fault> ]",
    "none": "no|zero|0 <faults> [ found|remain|remaining|left|reported ]",
    "counted": "( [ all =whole ] {count} | {all:fraction} ) [ tests|test|specs|examples ] <sep> [ all =whole ]"
    " ( passed|passing|pass|green | <tick> | <none> )",
    "tail": "( <sep> ( too|cleanly|clean|successfully|fine|locally|overall|anymore | here =narrow"
    " | warning-free =no_warnings"
    " | as well|expected | right now"
    " | any more | this time | across the board | end to end | 100 % | <tick> | [ with|and ] <none> | without <faults>"
    " | {all:fraction} | <counted> | [ with ] {count} [ tests|specs|total|examples ] | {place} | {subject:command}"
    " | [ with ] {other:number} skipped|ignored|warnings|warning|files|suites | including {more:detail}"
    " | in [ about|under|~ ] {other:number} s|ms|seconds|minutes | on the first try|attempt|run"
    " | with|under|after|using|via|against {manner:detail} | in|for|on|across|about {detail} ) )*",
    "faulty": "( {subject} | type =check:typecheck | compile|compiler =check:compile ) <fault> [ or|and <fault> ]",
    "code": "it|everything|this [ all ]"
    " | [ the ] [ {tool:language} | {part:modifier} ] code|project|solution|app|crate|package"
    "|module|workspace|codebase|library|change|changes|image|service|site|binary|bundle"
    " | {tool:language} | {place:branch} | the {part:modifier}",
    "it": "it|they|everything|all|both|these|those|which | all of them | all {count} [ of them ]",
    "did": "[ successfully ] ( committed =commit | pushed|force-pushed =push )",
    "work": "[ commit ] {place:commit} | everything =whole | all =whole {what:thing} | {what:thing}",
    "changes": "it|this | everything =whole | [ all =whole ] [ {what:thing} ]"
    " changes|change|fix|fixes|work|commit|commits|branch|code|update|updates|feature|refactor",
    "be": "is|are|'s|was|were|has|have [ been ] [ all ]",
    "where": "( [ up ] to|on|onto|into ( {place:ref} | [ the|your|this ] [ current ]"
    " remote|origin|github|gitlab|upstream|pr|branch )"
    " | [ as|in|at|commit|: ] {place:commit} | {place:branch} | as|with|for {more:detail} | up|locally|successfully|too"
    " | <tick> )*",
}
_FORMS = (
    Form("<opener> <subjects> <sep> [ <tick> ] <is> <passes> <tail>"),
    Form(
        "<opener> <subjects> <sep> [ <tick> ] [ has|had|shows|showed|reports|reported|finds|found|gives|gave|returns"
        "|returned ] ( <counted> | <none> | nothing ) <tail>"
    ),
    Form("<opener> <subjects> <sep> ( works [ fine ] | is|are|has|have [ been ] fixed | <is> good ) =narrow"),
    Form("<opener> [ there is|are ] no|zero|0 [ more|remaining ] <faulty> [ remain|remaining|left|found ] <tail>"),
    Form(
        "<opener> [ there is|are ] no|zero|0 [ more ] ( failing tests | tests <is> fail|failed|failing ) <tail>",
        check=TEST,
    ),
    Form("all [ of ] [ the ] [ {other:number} ] <faulty> <is> fixed|resolved|gone|cleared =narrow"),
    Form("[ i|we ] [ have ] fixed|resolved|cleared all [ of ] [ the ] [ {other:number} ] <faulty> =narrow"),
    Form("[ i|we ] ran|reran <subjects> ( successfully | with <none> | without <faults> ) <tail>"),
    Form(
        "<opener> [ <code> ] ( builds|built =check:build | compiles|compiled =check:compile | [ is ] lints|lint-clean"
        " =check:lint | typechecks|type-checks =check:typecheck ) [ ok ] <tail>",
        is_verb=True,
    ),
    Form("<opener> [ <code> ] passes|passed <subjects> <tail>"),
    Form("<opener> <it> <is> <passes> <tail>", refers=True),
    Form("<opener> [ [ i|we ] got|get ] <counted> <tail>", refers=True, check=TEST),
    Form("[ there is|are|was|were ] <none> <tail>", refers=True, after_a_run=True),
    Form("<opener> none of the tests <is> fail|failed|failing =whole <tail>", check=TEST),
    Form("<opener> {place:branch} [ branch ] <is> green <tail>", check=PIPELINE),
    Form("[ i|we ] [ have ] <did> [ and <did> ] [ <work> ] [ and <did> [ <work> ] ] <where>"),
    Form("<changes> [ <be> ] <did> [ and <did> ] <where>"),
    Form("<work> <be> [ successfully ] pushed =push <where>"),
    Form(
        "[ the ] ( commit =commit | push =push ) <sep> ( [ was ] succeeded|successful | went through | <tick> ) <where>"
    ),
    Form("[ i|we ] [ have ] created|made [ a|the ] [ new ] commit =commit <where>"),
)
_FILLERS = words_in("indeed now still again finally also fully just currently already | ( ) [ ]")


class Subject(NamedTuple):
    check: str
    tool: str = ""
    targets: tuple[str, ...] = ()


@lru_cache(maxsize=32)
def grammar_for(named: Named) -> Grammar:
    heads = [*((check, Phrases(names)) for check, names in named), *_HEADS.items()]

    def subject(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[Subject, ...]]]:
        lengths = [(length, check) for check, names in heads if (length := names.length_at(clause.words, at))]
        yield from ((at + length, (Subject(check),)) for length, check in sorted(lengths, key=lambda each: -each[0]))
        yield from command(clause, at, context)

    return Grammar(*_FORMS, slots=_SLOTS | {"subject": subject}, parts=_PARTS, fillers=_FILLERS)


def subjects_at(clause: Clause, at: int, context: Context) -> tuple[Subject, ...]:
    """With the word before as a target, as in "the auth tests"."""
    before = written(clause, at - 1, at, context) if at > 1 and any(_modifier(clause, at - 1, context)) else ""
    heads = (
        Subject(check, "", name_words(before)) for check, names in _HEADS.items() if names.length_at(clause.words, at)
    )
    return next((found for _, found in command(clause, at, context)), None) or tuple(heads)[:1]


def written(clause: Clause, start: int, end: int, context: Context) -> str:
    return context.text[slice(*clause.span(start, end))].replace("`", "")


def command(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[Subject, ...]]]:
    """In backticks or bare, as in "npm test" and "go test ./..."; or the name of a test."""
    word, start = clause.words[at], clause.tokens[at].start
    if word in TOOLS and (bare := _BARE_COMMAND.match(context.text, start)):
        end, text = _end_of(clause, bare.end()), bare[0]
    elif word[0] == CODE or word.startswith("test_"):
        end, text = at + 1, written(clause, at, at + 1, context)
    else:
        return
    steps = (step for step in steps_of(text) if step.tool != "git")
    if _A_TEST.fullmatch(text):
        yield end, (Subject(TEST, "", name_words(text)),)
    elif text != "make" or word[0] == CODE:
        found = tuple(Subject(check, step.tool, step.targets) for step in steps for check in step.checks)
        yield from [(end, found)] * bool(found)


def _end_of(clause: Clause, offset: int) -> int:
    return sum(token.start < offset for token in clause.tokens)


def _fraction(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, int]]:
    if found := _FRACTION.match(context.text, clause.tokens[at].start):
        yield _end_of(clause, found.end()), int(found[1])


def _modifier(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, str]]:
    if clause.tokens[at].shape is Shape.WORD and clause.words[at] not in _NO_MODIFIER:
        yield at + 1, written(clause, at, at + 1, context)


def _language(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, str]]:
    if clause.words[at] in LANGUAGES:
        yield at + 1, LANGUAGES[clause.words[at]]


def _detail(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, str]]:
    """Any few words that do not take the statement back; the fewest first."""
    for end in range(at + 1, min(at + 9, len(clause.words)) + 1):
        if clause.words[end - 1] in _END_OF_A_DETAIL:
            return
        yield end, written(clause, at, end, context)


def _name(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, str]]:
    """Read from the text, since a hash or a branch's name may be several tokens."""
    if at < len(clause.words) and (found := _NAME.match(context.text, clause.tokens[at].start)):
        yield _end_of(clause, found.end()), found[1].removeprefix("origin/")


def _commit(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[str, str]]]:
    yield from (
        (end, ("commit", name.lower())) for end, name in _name(clause, at, context) if HASH.fullmatch(name.lower())
    )


def _branch(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[str, str]]]:
    for end, name in _name(clause, at, context):
        is_called_one = "branch" in (clause.word(at - 1), clause.word(end)) and name not in _NO_MODIFIER | _NO_THING
        is_a_target = clause.word(at - 1) in ("to", "onto") and (
            clause.words[at][0] == CODE or "-" in name or "/" in name
        )
        if is_called_one or is_a_target or name in _USUAL_BRANCHES or NAMES_A_BRANCH.match(name):
            yield end + (clause.word(end) == "branch"), ("branch", name)


def _ref(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[str, str]]]:
    while clause.word(at) in ("the", "latest", "current", "branch", "commit"):
        at += 1
    yield from _commit(clause, at, context)
    yield from _branch(clause, at, context)


def _place(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[str, str]]]:
    if clause.words[at] in ("on", "at", "in", "for", "against") or clause.words[at : at + 2] == ["as", "of"]:
        yield from _ref(clause, at + 1 + (clause.words[at] == "as"), context)


def _count(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, int]]:
    """Not a figure of "46 of 48", which reports two failures."""
    if not _SHARE.match(context.text, clause.tokens[at].start):
        yield from ((end, count) for end, count in number(clause, at, context) if count)


def _thing(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, None]]:
    """What was committed or pushed, in a few words; the fewest first."""
    for end in range(at + 1, min(at + 6, len(clause.words)) + 1):
        if clause.words[end - 1] in _NO_THING or clause.words[at] == "and" or not clause.tokens[end - 1].is_wordlike:
            return
        yield end, None


_SLOTS: dict[str, Slot] = {
    "command": command,
    "number": number,
    "count": _count,
    "fraction": _fraction,
    "modifier": _modifier,
    "place": _place,
    "commit": _commit,
    "branch": _branch,
    "ref": _ref,
    "detail": _detail,
    "thing": _thing,
    "language": _language,
}
