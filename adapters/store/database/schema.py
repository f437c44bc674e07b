"""Bring a database's schema up to date."""

import pkgutil
from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, MetaData, inspect, text

from adapters.store.database.tables import metadata
from core.errors import InputError

# The newest migration. Knowing it spares most starts the import of Alembic.
REVISION = "0011"
MIGRATIONS = Path(__file__).parents[1] / "migrations"


def every_table() -> MetaData:
    """A table that one feature uses is declared beside that feature's queries."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.endswith("_tables"):
            import_module(f"{__package__}.{module.name}")
    return metadata


def is_current(db: Connection, name: str) -> bool:
    """Whether there is nothing to migrate. A database that is not ours to migrate is refused."""
    tables = inspect(db).get_table_names()
    if not tables:
        return False
    revision = db.scalar(text("SELECT version_num FROM alembic_version")) if "alembic_version" in tables else None
    if not (isinstance(revision, str) and revision.isdigit()):
        way_out = "ONRECORD_HOME to a different folder"
        if db.dialect.name != "sqlite":
            way_out = "ONRECORD_DATABASE_URL to an empty one"
        raise InputError(f"{name} is another program's database: set {way_out}")
    if revision > REVISION:
        raise InputError(f"{name} was written by a newer OnRecord (schema {revision}): upgrade OnRecord to open it")
    return revision == REVISION


def migrate(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
