"""Reads and writes the rows of any table by their keys. Each statement is built only once."""

from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Executable, RowMapping, Table, bindparam, select

Transaction = Connection  # a connection on which a transaction has begun


def get(tx: Transaction, table: Table, **key: Any) -> RowMapping | None:
    """Return the row with this key, if there is one."""
    return tx.execute(_select_by_key(table), key).mappings().first()


def put(tx: Transaction, table: Table, *rows: dict[str, Any]) -> None:
    """Insert whole rows, replacing any that have the same keys."""
    tx.execute(_replacing_insert(tx.dialect.name, table), rows)


def add(tx: Transaction, table: Table, *rows: dict[str, Any]) -> None:
    """Insert whole rows of totals. Where a row with the same key exists, add to its totals."""
    tx.execute(_adding_insert(tx.dialect.name, table), rows)


def delete(tx: Transaction, table: Table, **key: Any) -> bool:
    """Delete the row with this key, and return whether there was one."""
    return tx.execute(table.delete().filter_by(**key)).rowcount > 0


def insert_for(dialect: str, table: Table) -> Any:
    """Return the dialect's own INSERT, which can say what to do on a conflict."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


@cache
def _select_by_key(table: Table) -> Executable:
    conditions = [column == bindparam(column.name) for column in table.primary_key]
    return select(table).where(*conditions)


@cache
def _replacing_insert(dialect: str, table: Table) -> Any:
    insert = insert_for(dialect, table)
    new_values = {column: insert.excluded[column.name] for column in table.c}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=new_values)


@cache
def _adding_insert(dialect: str, table: Table) -> Any:
    insert = insert_for(dialect, table)
    totals = [column for column in table.c if not column.primary_key]
    new_values = {column: column + insert.excluded[column.name] for column in totals}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=new_values)
