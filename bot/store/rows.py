"""Reading and writing one row by its key. Each statement is built once."""

from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Executable, RowMapping, Table, bindparam, select

Transaction = Connection  # what a service function is handed


def get(tx: Transaction, table: Table, **key: Any) -> RowMapping | None:
    """Return the row with this key, if there is one."""
    return tx.execute(_by_key(table), key).mappings().first()


def put(tx: Transaction, table: Table, *rows: dict[str, Any]) -> None:
    """Write whole rows, over those with the same keys."""
    tx.execute(_upsert(tx.dialect.name, table, add=False), rows)


def add(tx: Transaction, table: Table, *rows: dict[str, Any]) -> None:
    """Write whole rows of counts, or add them to those with the same keys."""
    tx.execute(_upsert(tx.dialect.name, table, add=True), rows)


def delete(tx: Transaction, table: Table, **key: Any) -> bool:
    """Delete the row with this key, and return whether there was one."""
    return tx.execute(table.delete().filter_by(**key)).rowcount > 0


def insert_for(dialect: str, table: Table) -> Any:
    """Return the dialect's own INSERT, which can say what to do on a conflict."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


@cache
def _by_key(table: Table) -> Executable:
    return select(table).where(*(key == bindparam(key.name) for key in table.primary_key))


@cache
def _upsert(dialect: str, table: Table, add: bool) -> Any:
    insert = insert_for(dialect, table)
    columns = [column for column in table.c if not (add and column.primary_key)]
    new = {
        old: old + insert.excluded[old.name] if add else insert.excluded[old.name]
        for old in columns
    }
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=new)
