"""Alembic's entry point. It runs inside the transaction that schema.py opened."""

from alembic import context

given = context.config.attributes
context.configure(
    connection=given["connection"],
    version_table=given["version_table"],
    transactional_ddl=True,
)
context.run_migrations()
