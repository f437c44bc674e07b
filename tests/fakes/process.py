"""The real `onrecord` command, run in a folder of its own with none of the developer's settings."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from adapters.store.store import open_store
from tests.fakes.waiting import until

COMMAND = str(Path(sys.executable).with_name("onrecord"))
# Several tests share each core, so a numerical library's idle threads must sleep.
NO_SPINNING = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_NUM_THREADS": "1"}
_CONNECTED = re.compile(rb"connected to (slack|discord)\b|another process leads on (discord)")
_LISTENING = re.compile(r"listening on (http://[^\s\"]+)")


def isolated_environment(folder, **settings):
    inherited = {name: os.environ[name] for name in ("PATH", "LANG", "TMPDIR") if name in os.environ}
    inherited |= NO_SPINNING
    return {**inherited, "HOME": str(folder), "ONRECORD_HOME": str(folder / "data"), "ONRECORD_PORT": "0", **settings}


def run_command(folder, *arguments, **settings):
    environment = isolated_environment(folder, **settings)
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


class RunningBot:
    """`onrecord run` against loopback workspaces. As a context manager it starts the process, and ends it."""

    arguments = ("run",)

    def __init__(self, folder, *workspaces, **settings):
        self.folder = folder
        self.home = folder / "data"
        self.workspaces = workspaces
        self.settings = settings
        self.process = None
        self._log = folder / "stderr.log"

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()
        sys.stderr.write(self.log)  # pytest shows it if the test failed

    @property
    def environment(self):
        pointers = {name: value for space in self.workspaces for name, value in space.environment.items()}
        return pointers | self.settings

    @property
    def log(self):
        """Standard error, of every start so far."""
        return self._log.read_text()

    @property
    def address(self):
        """Of its HTTP server."""
        return _LISTENING.findall(self.log)[-1]

    async def launch(self):
        """Returns a function that gives what it has logged since."""
        self.folder.mkdir(exist_ok=True)
        before = self._log.stat().st_size if self._log.exists() else 0
        with self._log.open("ab") as log:
            environment = isolated_environment(self.folder, **self.environment)
            self.process = await asyncio.create_subprocess_exec(
                COMMAND,
                *self.arguments,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )

        def logged():
            assert self.process.returncode is None, self.log
            return self._log.read_bytes()[before:]

        return logged

    async def start(self):
        """Return once it listens, and every workspace is connected."""
        logged = await self.launch()
        await until(lambda: b"listening on " in logged())
        await until(lambda: len(set(map(b"".join, _CONNECTED.findall(logged())))) >= len(self.workspaces))
        for workspace in self.workspaces:
            await workspace.connected()

    async def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return await self.process.wait()

    async def kill(self):
        if self.process and self.process.returncode is None:
            await self.stop(signal.SIGKILL)

    async def until_quiet(self):
        """Return once all that is recorded is judged, and no reply is due. Later looks for doubles may remain."""
        async with open_store(self.home, url=self.settings.get("ONRECORD_DATABASE_URL")) as store:

            async def is_quiet():
                if await store.channels.behind():
                    return False
                waiting = [await store.outbox.next(channel) for channel in await store.channels.with_events()]
                return all(
                    delivery.due_at > time.time() and not delivery.failures for delivery in filter(None, waiting)
                )

            await until(is_quiet)


class RunningWorker(RunningBot):
    """`onrecord worker`. The workspaces give it their tokens."""

    def __init__(self, folder, *workspaces, queues=(), **settings):
        super().__init__(folder, *workspaces, **settings)
        self.arguments = ("worker", *(f"--queue={queue}" for queue in queues))

    async def start(self):
        logged = await self.launch()
        await until(lambda: b"taking jobs from" in logged())
