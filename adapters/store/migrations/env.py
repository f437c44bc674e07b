"""Run Alembic inside the caller's transaction, so that a migration happens wholly or not at all."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
