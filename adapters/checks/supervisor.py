"""A program that runs one command and, when that ends or its own input closes, kills all that the command started.

    python -IS supervisor.py UID:GID|- COMMAND...

A process group would not do, since a daemon leaves it. On Linux, orphans are handed to this process instead.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 36, 38
_POLL = 0.02


def keep(who: str, command: list[str]) -> int:
    user, group = (None, None) if who == "-" else map(int, who.split(":"))
    if sys.platform == "linux":
        for option in (_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS)[: 1 if user is None else 2]:
            ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    child = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        user=user,
        group=group,
        extra_groups=None if user is None else [],
        start_new_session=True,
    )
    try:
        while child.poll() is None and not select.select([sys.stdin], [], [], _POLL)[0]:
            pass
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        status = child.wait()
        _end_orphans()
    return status if status >= 0 else 128 - status


def _end_orphans() -> None:
    with suppress(ChildProcessError, PermissionError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once none is left
            for pid in _children():
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _children() -> list[int]:
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int((entry / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(entry.name))
    return found


if __name__ == "__main__":
    sys.exit(keep(sys.argv[1], sys.argv[2:]))
