"""Run one command within its limits, and say how it ended."""

import asyncio
import re
import sys
from asyncio.subprocess import PIPE, STDOUT
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.work.checks import Ending, Run

MOST_OUTPUT = 64_000_000

_KEPT = 64_000
_LAST_LINES = 20
_LONGEST_LINE = 200
_TIME_TO_DIE = 10
_SUPERVISOR = Path(__file__).with_name("supervisor.py")
# Printed from inside, so that the sandbox's failure to start is not taken for the check's.
_STARTED = b"onrecord:started\n"
_SHELL = ("/bin/sh", "-c", f'echo {_STARTED.decode().strip()}; exec /bin/sh -c "$0"')
_NOT_RUN = (126, 127)
_SIGNALLED = range(129, 160)
# These say that the command cannot run, with the exit status of any other failure.
_NO_SUCH_TOOL = re.compile(
    r"""python[\d.]*:\ No\ module\ named\ \S+\Z
      | ^make:\ \*\*\*\ (?:No\ rule\ to\ make\ target\ \S+\ \ Stop\.|.{1,200}\ Error\ 127)\Z
      | ^npm\ \S+\ Missing\ script:""",
    re.VERBOSE | re.MULTILINE,
)
_WARNING = re.compile(r"(?i:\b[1-9]\d* warnings?\b|\bwarning(?:\[\w+\]| \w*\d)?:)|[a-z]Warning:|\bWARN(?:ING)?\b")
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Launch:
    folder: Path
    env: Mapping[str, str]
    wrapper: Sequence[str] = ()
    who: str = "-"


async def run_command(command: str, launch: Launch, seconds: float) -> Run:
    supervisor = await asyncio.create_subprocess_exec(
        *(sys.executable, "-IS", str(_SUPERVISOR), launch.who, *launch.wrapper, *_SHELL, command),
        cwd=launch.folder,
        env=launch.env,
        stdin=PIPE,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,
    )
    assert supervisor.stdin
    assert supervisor.stdout
    head, tail, size, trouble = b"", b"", 0, ""
    try:
        async with asyncio.timeout(seconds):
            while size <= MOST_OUTPUT and (chunk := await supervisor.stdout.read(_KEPT)):
                head, tail, size = head + chunk[: _KEPT - len(head)], (tail + chunk)[-_KEPT:], size + len(chunk)
        if size > MOST_OUTPUT:
            trouble = f"it printed over {MOST_OUTPUT // 1_000_000} MB"
    except TimeoutError:
        trouble = f"it was stopped at its limit of {seconds:g} s"
    finally:
        supervisor.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_TIME_TO_DIE):
                while await supervisor.stdout.read(_KEPT):
                    pass
                await supervisor.wait()
    printed = _plain(tail.replace(_STARTED, b"", 1))
    if trouble or supervisor.returncode is None:
        return Run(ending=Ending.CRASHED, output=_end_of(printed), trouble=trouble or "it would not stop")
    if _STARTED not in head:
        cause = printed.rpartition("\n")[2][:_LONGEST_LINE]
        return Run(ending=Ending.NOT_CHECKED, trouble=f"the sandbox did not start ({cause})")
    return _ended(supervisor.returncode, printed, opening=_plain(head))


def _ended(status: int, printed: str, *, opening: str) -> Run:
    ending, trouble = Ending.ERRORS, ""
    if status == 0:
        ending = Ending.WARNINGS if _WARNING.search(printed) or _WARNING.search(opening) else Ending.CLEAN
    elif status in _NOT_RUN or _NO_SUCH_TOOL.search(printed):
        ending, trouble = Ending.NOT_CHECKED, "a program that it needs is missing, or not in check_paths"
    elif status < 0 or status in _SIGNALLED:
        ending, trouble = Ending.CRASHED, f"it was killed by signal {abs(status) % 128}"
    return Run(ending=ending, exit_status=status, output=_end_of(printed), trouble=trouble)


def _plain(printed: bytes) -> str:
    """As a terminal would leave it: a progress bar redraws its line."""
    lines = _ESCAPES.sub("", printed.decode(errors="replace")).split("\n")
    return _UNPRINTABLE.sub("", "\n".join(line.rstrip().rpartition("\r")[2].expandtabs(4) for line in lines)).rstrip()


def _end_of(printed: str) -> str:
    lines = [line for line in printed.split("\n") if line.strip()][-_LAST_LINES:]
    return "\n".join(line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…" for line in lines)
