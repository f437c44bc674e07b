"""What a shell command does: which checks it runs, on what, and whether it changes code."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.acts.work import BUILD, COMMIT, EVERY, FORMAT, LINT, PUSH, TEST, TOOLS, TYPES
from core.text.phrases import words_in
from core.text.words import stem

_LONGEST = 4000
_HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:^\s*\1\b|\Z)", re.DOTALL | re.MULTILINE)
_IN_A_SHELL = re.compile(r"""\A\S*sh -\w*c (["'])(.*)\1\Z""", re.DOTALL)
_PIECE = re.compile(r"""\d?>&\d|[\d&]?>>?|&&|\|\||[;|&\n]|(?:"[^"]*"|'[^']*'|[^\s;|&>()])+""")
_JOINTS = ("&&", "||", ";", "|", "&", "\n")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*(?:2e)?|\d+")
_SPELLINGS = {"mvnw": "mvn", "gradlew": "gradle", "python3": "python", "py.test": "pytest", "gmake": "make"}
_TASKS = {
    TEST: "test tests spec e2e integration coverage verify",
    LINT: "lint vet analyze",
    TYPES: "typecheck type types typing",
    FORMAT: "fmt format",
    BUILD: "build compile package assemble",
    EVERY: "check ci validate",
}
_TASK_CHECKS = {task: check for check, tasks in _TASKS.items() for task in tasks.split()}
_LOOKS = words_in("""
    cd pushd popd ls cat head tail grep egrep rg find fd wc echo printf pwd which type tree stat file diff sort uniq cut
    awk sed jq nl less tee true false sleep date export set source . test [ read view open gh git mkdir ps du curl glob
""")
_CHANGES = words_in("edit write patch apply_patch")
_GIT_CHANGES = words_in("apply am merge rebase pull cherry-pick revert restore")
_GIT_MAY_CHANGE = words_in("stash checkout switch reset clean rm mv")
_NO_RUN = words_in("install add uninstall --version --help --collect-only --co --list --listTests --dry-run --no-run")
_REWRITES = words_in("--fix --write -w")
_FILTERS = re.compile(
    r"-[kmtgp]|-run|--?(?:grep|filter|package|tests?|test\w*Pattern|lib|doc|lf|last-failed|Dtest|pl|short)"
)
_LEAVES_OUT = re.compile(r"""--(?:ignore|deselect|exclude|skip)(?:=|\Z)|--\w+IgnorePatterns|["']not """)
_TAKES_A_VALUE = re.compile(
    r"-[ncjoWfC]|--?(?:config|reporter|tb|cov|timeout|tags|features|target|project|count|\w+-format)"
)
_NO_SCOPE = frozenset(
    map(stem, words_in("test spec src lib app py js ts tsx go rs rb run check discover all ci cov coverage the"))
)


class Step(NamedTuple):
    """One simple command."""

    words: Sequence[str]
    joint: str = ""  # what follows it
    checks: tuple[str, ...] = ()
    tool: str = ""
    targets: tuple[str, ...] = ()
    changes: bool | None = False  # None where it may


def name_words(text: str) -> tuple[str, ...]:
    """The telling words of paths and tests' names: "tests/test_cart.py::TestTotals" gives "cart" and "total"."""
    words = (stem(word.lower()) for word in _NAME_WORD.findall(text))
    return tuple(dict.fromkeys(word for word in words if word not in _NO_SCOPE))


def steps_of(command: str) -> Iterator[Step]:
    command = _HEREDOC.sub(r"\2", command[:_LONGEST]).replace("\\\n", " ").strip()
    words: list[str] = []
    for piece in [*_PIECE.findall(_IN_A_SHELL.sub(r"\2", command)), ""]:
        if piece and piece not in _JOINTS:
            words.append(piece)
        elif words:
            yield _step(words)._replace(joint=piece)
            words = []


def _step(words: list[str]) -> Step:
    written = [after for word, after in pairwise(words) if word.endswith(">")]
    words = [word for word in words if word not in written and not re.fullmatch(r"[\d&]?>.*|[A-Z_]+=.*", word)] or [
        "true"
    ]
    names = [_SPELLINGS.get(name, name) for word in words for name in [word.rpartition("/")[2].lower()]]
    first = names[0]
    if first == "git":
        action = next((word for before, word in pairwise(words) if word[0] != "-" and before not in ("-C", "-c")), "")
        checks: tuple[str, ...] = (action,) if action in (COMMIT, PUSH) and "--dry-run" not in words else ()
        return Step(
            words, checks=checks, tool="git", changes=None if action in _GIT_MAY_CHANGE else action in _GIT_CHANGES
        )
    if first in _CHANGES or (first in ("sed", "perl") and any(re.match(r"-p?i", word) for word in words)):
        return Step(words, changes=is_code(words[-1]))
    if first in _LOOKS:
        return Step(
            words, changes=any(is_code(path) for path in (*written, *words[1:] * (first == "tee")) if path[0] != "-")
        )
    known = [
        at for at, name in enumerate(names) if name in TOOLS and ("/" not in words[at] or not at or "bin/" in words[at])
    ]
    at = next((at for at in known if TOOLS[names[at]][1]), known[-1] if known else 0)
    tool = names[at] if known else "script"
    check, rest = TOOLS[tool][1], words[at + bool(known) :]
    if tool in ("ruff", "biome") and rest[:1] == ["format"]:
        check, rest = FORMAT, rest[1:]
    tasks = {} if check else {word: task for word in rest if (task := _task(word, tool, rest))}
    if tool in ("go", "cargo", "dotnet", "script", "python"):  # these take one task, and then its arguments
        tasks = dict([*tasks.items()][:1])
    is_bare = tool == "make" and all(word[0] == "-" or word == "all" or word.isdigit() for word in rest)
    checks = tuple(dict.fromkeys([check] if check else [BUILD] if is_bare else tasks.values()))
    checks = checks or (TEST,) * (tool in ("tox", "nox") and not known[1:] and len(rest) < 3)
    if not _NO_RUN.isdisjoint(words) or words[:2] == ["npm", "ci"]:
        return Step(words, changes=None)
    rewrites = not _REWRITES.isdisjoint(words) or (
        checks == (FORMAT,) and not re.search("check|-l|diff", " ".join(words))
    )
    return Step(words, "", checks, tool, _targets(rest, tasks), None if rewrites or checks in ((), (EVERY,)) else False)


def _task(word: str, tool: str, rest: list[str]) -> str | None:
    if (tool, word) in (("cargo", "check"), ("cmake", "--build")):
        return BUILD
    if word[0] in "-\"'" or (tool in ("script", "python", "node") and word not in rest[:2]):
        return None
    parts = re.findall(r"[a-z2]+", re.sub("[A-Z]", lambda letter: "-" + letter[0].lower(), word.rpartition("/")[2]))
    if tool in ("script", "python", "node"):  # "run_tests.sh" is a test, and "make_test_data.py" is not
        parts = parts[parts[:1] == ["run"] :][:1]
    return next((_TASK_CHECKS[part] for part in parts if part in _TASK_CHECKS), None)


def _targets(arguments: list[str], tasks: dict[str, str]) -> tuple[str, ...]:
    found = []
    for before, word in pairwise(["", *arguments]):
        flag, _, value = word.partition("=")
        if word in tasks:  # "test:unit" is a part of the tests
            found += [re.sub(r"\b(?:lint|vet|build|compile|type\w*|fmt|format|verify|package|sh|scripts?)\b", "", word)]
        elif _LEAVES_OUT.match(word):
            return (*name_words(" ".join(found)), "except")
        elif _FILTERS.fullmatch(flag):
            found.append(value or (flag + "only") * (flag in ("--lib", "--doc", "--lf", "--last-failed", "-short")))
        elif word[0] != "-" and not (word.isdigit() or word == "clean" or _TAKES_A_VALUE.fullmatch(before)):
            found.append(word)
    return name_words(" ".join(found))


def is_code(path: str) -> bool:
    """Whether a change to that file can change what a check finds."""
    return not re.search(
        r"\.(?:md|rst|adoc|log|out|png)\W?\Z|\A\W?/(?:tmp|dev)/[^/]*\Z|CHANGELOG|LICENSE|\.gitignore", path
    )
