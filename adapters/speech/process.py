"""Starts the engine's process when it is needed, again after a crash, and ends it when it has long been idle."""

import asyncio
import logging
import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from adapters.speech.options import EngineOptions, require_speech

log = logging.getLogger(__name__)

_IDLE = 20 * 60  # seconds
_STUCK = 300
# NumPy's idle threads spin, on the cores that the model needs.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


class EngineProcess:
    def __init__(self, options: EngineOptions) -> None:
        self._options = options
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._retirement: asyncio.TimerHandle | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def start(self) -> None:
        """Raises InputError where the model cannot be had."""
        async with self._turn:
            await self._started()

    async def ask(self, job: str, *arguments: object) -> Any:
        async with self._turn:
            process = await self._started()
            async with asyncio.timeout(_STUCK):
                return await self._exchange(process, job, *arguments)

    async def close(self) -> None:
        if process := self._process:
            self._kill()
            await process.wait()

    async def _started(self) -> asyncio.subprocess.Process:
        if self._process and self._process.returncode is None:
            return self._process
        require_speech()
        pipe = asyncio.subprocess.PIPE
        # In a session of its own, so that Ctrl-C reaches only the parent, which may have a last utterance for it.
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "adapters.speech.worker"),
            stdin=pipe,
            stdout=pipe,
            env=_ENVIRONMENT | os.environ,
            start_new_session=True,
        )
        try:
            device = await self._exchange(process, "load", self._options)
        except Exception:
            await self.close()
            raise
        log.info("transcribing with %s on %s", self._options.model, device)
        return process

    async def _exchange(self, process: asyncio.subprocess.Process, job: str, *arguments: object) -> Any:
        assert process.stdin
        assert process.stdout
        if self._retirement:
            self._retirement.cancel()
        try:
            process.stdin.write(pickle.dumps((job, arguments)))
            await process.stdin.drain()
            size = int.from_bytes(await process.stdout.readexactly(8))
            answer = pickle.loads(await process.stdout.readexactly(size))
        except (EOFError, ConnectionError):
            self._kill()
            raise RuntimeError("the speech engine's process ended") from None
        except asyncio.CancelledError:
            self._kill()  # its answer would be taken for the next job's
            raise
        self._retirement = asyncio.get_running_loop().call_later(_IDLE, self._kill)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _kill(self) -> None:
        if self._retirement:
            self._retirement.cancel()
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process = None
