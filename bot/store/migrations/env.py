"""Alembic's entry point. It runs inside the transaction that schema.py opened."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
