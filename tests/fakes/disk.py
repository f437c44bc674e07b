"""What someone who took the disk would find."""

from adapters.store.trail.reading import Trail
from tests.fakes.postgres import run_sql


def files_with(word, home, url=None):
    """The names of the files in the data folder, and of PostgreSQL's tables and indexes, whose bytes hold the word."""
    found = [path.name for path in home.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]
    if url:
        run_sql(url, "CHECKPOINT")
        relations = run_sql(
            url,
            "SELECT relname FROM pg_class WHERE relfilenode > 0 AND oid > 16383"
            f" AND position('{word}' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0",
        )
        found += [name for (name,) in relations]
    return found


async def faults_in_trail(store):
    return (await Trail(store.database).verify(lambda *_: None, [])).faults
