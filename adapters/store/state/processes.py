"""Which processes are alive, and which of them leads each platform.

A process is alive for as long as its connection holds the advisory lock on its id. PostgreSQL lets go of that lock, and
of the process's leads, at once if the process is killed, and after `absence` seconds of silence if it hangs.
"""

import secrets
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from hashlib import blake2s
from typing import Any, NamedTuple

from procrastinate import App
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job, Status
from psycopg import AsyncConnection, Error
from psycopg.types.json import Jsonb

from adapters.store.database import job_queue
from adapters.store.database.postgres_address import address_of
from core.errors import InputError

UNDER_WAY = Status.TODO, Status.DOING

_OLDEST_SERVER = 140000  # the first with idle_session_timeout
_LEADS = int.from_bytes(b"Lead")

_BEAT = """
WITH own AS (
    INSERT INTO processes VALUES (%(id)s, clock_timestamp(), %(standing)s)
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, standing = excluded.standing
)
SELECT id, extract(epoch FROM clock_timestamp() - seen_at)::float8, standing FROM processes
WHERE id <> %(id)s AND NOT pg_try_advisory_xact_lock_shared(id)
"""
_CLEAR_THE_DEAD = "DELETE FROM processes WHERE id <> %(id)s AND pg_try_advisory_xact_lock_shared(id)"
# A job's lock goes with its row.
_CLEAR_ORPHANS = """
DELETE FROM procrastinate_jobs WHERE pg_try_advisory_xact_lock_shared(split_part(queue_name, '-', 2)::bigint)
"""
_PROGRESS = "SELECT id, status::text FROM procrastinate_jobs WHERE id = ANY(%s::bigint[])"
_BEGUN = "SELECT id FROM procrastinate_jobs WHERE status = 'doing' AND split_part(queue_name, '-', 2) = %s"
_FAIL = "UPDATE procrastinate_jobs SET status = 'failed' WHERE id = ANY(%s::bigint[])"
_DELETE = "DELETE FROM procrastinate_jobs WHERE id = ANY(%s::bigint[])"


class Entry(NamedTuple):
    id: int
    silence: float  # seconds since its last beat, by the server's clock
    standing: dict[str, Any]


@asynccontextmanager
async def join(url: str, *, absence: float) -> AsyncIterator["Register"]:
    """Under a new id. Trouble with the server is an InputError."""
    address = address_of(url)
    try:
        async with await AsyncConnection.connect(**address.parameters) as connection:
            if connection.info.server_version < _OLDEST_SERVER:
                raise InputError(f"{address.name} is on a server that is too old: OnRecord needs PostgreSQL 14")
            await job_queue.prepare(connection)
            await job_queue.set_up(connection)
            register = Register(connection, job_queue.app_for(url))
            await connection.execute("SELECT pg_advisory_lock(%s)", [register.id])
            await connection.execute("SELECT set_config('idle_session_timeout', %s, false)", [f"{absence * 1000:.0f}"])
            await connection.execute(_CLEAR_THE_DEAD, {"id": register.id})
            yield register
    except (Error, ConnectorException) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise InputError(f"{address.name} cannot be used to share the work ({cause})") from None


class Register:
    def __init__(self, connection: AsyncConnection[Any], app: App) -> None:
        self.id = secrets.randbits(62)
        self._connection = connection
        self._app = app

    async def beat(self, standing: Mapping[str, object]) -> list[Entry]:
        """Say how this process stands. Returns the others that are alive."""
        return [Entry(*row) for row in await self._rows(_BEAT, {"id": self.id, "standing": Jsonb(standing)})]

    async def take_lead(self, platform: str) -> bool:
        return await self._rows("SELECT pg_try_advisory_lock(%s, %s)", _lock_on(platform)) == [(True,)]

    async def give_up_lead(self, platform: str) -> None:
        await self._connection.execute("SELECT pg_advisory_unlock(%s, %s)", _lock_on(platform))

    async def defer(self, jobs: Sequence[Job]) -> list[int]:
        deferred = await self._app.job_manager.batch_defer_jobs_async(list(jobs), connection=self._connection)
        return [job.id or 0 for job in deferred]

    async def progress(self, job_ids: Collection[int]) -> dict[int, Status]:
        """A job that is over is told of once, and then deleted. The worker deletes those that succeeded."""
        found = {id_: Status(status) for id_, status in await self._rows(_PROGRESS, [[*job_ids]])}
        if over := [id_ for id_, status in found.items() if status not in UNDER_WAY]:
            await self._connection.execute(_DELETE, [over])
        return dict.fromkeys(job_ids, Status.SUCCEEDED) | found

    async def clear_orphans(self) -> None:
        """Delete the jobs of dead workers. Not for a worker to call: it does not see its own lock."""
        await self._connection.execute(_CLEAR_ORPHANS)

    async def begun(self) -> set[int]:
        """The jobs that this worker is supposed to be doing."""
        return {id_ for (id_,) in await self._rows(_BEGUN, [str(self.id)])}

    async def fail(self, job_ids: Collection[int]) -> None:
        await self._connection.execute(_FAIL, [[*job_ids]])

    async def _rows(self, query: str, values: Sequence[object] | Mapping[str, object]) -> list[Any]:
        return await (await self._connection.execute(query, values)).fetchall()


def _lock_on(platform: str) -> list[int]:
    return [_LEADS, int.from_bytes(blake2s(platform.encode(), digest_size=3).digest())]
