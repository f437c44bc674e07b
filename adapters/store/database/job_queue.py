"""Procrastinate, in a PostgreSQL schema of its own. Every job can be worked out again from the store."""

from collections.abc import Awaitable, Callable
from hashlib import blake2s
from typing import Any
from urllib.parse import quote, unquote

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.jobs import Job
from procrastinate.schema import SchemaManager
from psycopg import AsyncConnection, sql
from psycopg_pool import AsyncConnectionPool

from adapters.store.database.postgres_address import address_of

_TASK = "job"
_SETTING_UP = int.from_bytes(b"OnRecJob")
_LAYOUT = (
    SchemaManager.get_schema()
    + """
CREATE UNLOGGED TABLE processes (
    id bigint PRIMARY KEY, seen_at timestamptz NOT NULL, standing jsonb NOT NULL
);
"""
)


async def prepare(connection: AsyncConnection[Any]) -> None:
    await connection.set_autocommit(True)
    # Nothing here is worth a flush of the disk.
    await connection.execute("SET search_path = onrecord_jobs; SET synchronous_commit = off; SET jit = off")


async def set_up(connection: AsyncConnection[Any]) -> None:
    """Tables that another version of Procrastinate laid out are replaced, which spares us its migrations."""
    version = blake2s(_LAYOUT.encode(), digest_size=8).hexdigest()
    async with connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock(%s)", [_SETTING_UP])
        found = await connection.execute(
            "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = 'onrecord_jobs'"
        )
        if await found.fetchone() != (version,):
            await connection.execute("DROP SCHEMA IF EXISTS onrecord_jobs CASCADE; CREATE SCHEMA onrecord_jobs")
            await connection.execute(_LAYOUT.encode())
            await connection.execute(sql.SQL("COMMENT ON SCHEMA onrecord_jobs IS {}").format(version))


def queue_of(worker: int, queue: str) -> str:
    """Each worker has queues of its own, so that a channel goes back to the one that has it in memory."""
    return f"{queue}-{worker}"


def job_for(queue: str, name: str, channel_key: str) -> Job:
    channel = quote(channel_key, safe=":", errors="surrogatepass")  # JSONB does not take every string
    lock = f"{name}:{blake2s(channel.encode(), digest_size=12).hexdigest()}"
    arguments: dict[str, Any] = {"name": name, "channel": channel}
    return Job(queue=queue, lock=lock, queueing_lock=None, task_name=_TASK, task_kwargs=arguments)


def app_for(url: str, do: Callable[[int, str, str], Awaitable[None]] | None = None) -> App:
    """A worker gives `do`, which is called with each job's id, its name and its channel's key."""

    def pool(**options: Any) -> AsyncConnectionPool[Any]:
        # Testing a connection before each use would double the round trips. A worker that loses one starts afresh.
        options["check"] = None
        return AsyncConnectionPool(**options)

    parameters = address_of(url).parameters
    connector = PsycopgConnector(pool_factory=pool, kwargs=parameters, configure=prepare, min_size=1, max_size=3)
    app = App(connector=connector)

    @app.task(name=_TASK, pass_context=True)
    async def _(context: JobContext, name: str, channel: str) -> None:
        assert do
        await do(context.job.id or 0, name, unquote(channel, errors="surrogatepass"))

    return app
