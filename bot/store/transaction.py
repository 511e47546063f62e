"""Runs SQLAlchemy Core statements straight on the driver.

Each statement is compiled once. Executing it through a SQLAlchemy connection would
cost several times the CPU, and no column needs its conversions.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import ClauseElement, Dialect, Table, bindparam, delete, insert, select, update
from sqlalchemy.engine.interfaces import DBAPICursor

Row = dict[str, Any]


class Transaction:
    """One open transaction. Statements must be built once, not for each call."""

    def __init__(self, cursor: DBAPICursor, dialect: Dialect) -> None:
        self._cursor = cursor
        self._dialect = dialect
        self.loaded: dict[
            int, Row
        ] = {}  # games as they were read, so that only changes are written

    def execute(self, statement: ClauseElement, **values: Any) -> int:
        """Run `statement`, and return the number of rows that it changed."""
        sql, constants = _compile(statement, self._dialect)
        self._cursor.execute(sql, constants | values)
        return self._cursor.rowcount

    def rows(self, statement: ClauseElement, **values: Any) -> list[Row]:
        """Run a query."""
        self.execute(statement, **values)
        rows = self._cursor.fetchall()
        names = [column[0] for column in self._cursor.description] if rows else []
        return [dict(zip(names, row, strict=True)) for row in rows]

    def find(self, table: Table, **where: Any) -> list[Row]:
        """Return the rows whose columns equal `where`."""
        return self.rows(_select(table, *where), **_old(where))

    def get(self, table: Table, **key: Any) -> Row | None:
        """Return the row with this key, if there is one."""
        return next(iter(self.find(table, **key)), None)

    def insert(self, table: Table, row: Mapping[str, Any]) -> None:
        """Add a whole row."""
        self.execute(_insert(table), **row)

    def update(self, table: Table, changes: Mapping[str, Any], **where: Any) -> int:
        """Change the rows whose columns equal `where`, and return how many there were."""
        return self.execute(_update(table, tuple(changes), *where), **changes, **_old(where))

    def put(self, table: Table, row: Mapping[str, Any]) -> None:
        """Write a whole row, over the one with the same key if there is one."""
        changes = dict(row)
        key = {column.name: changes.pop(column.name) for column in table.primary_key}
        if not self.update(table, changes, **key):
            self.insert(table, row)

    def delete(self, table: Table, **where: Any) -> None:
        """Delete the rows whose columns equal `where`."""
        self.execute(_delete(table, *where), **_old(where))


@cache
def _compile(statement: ClauseElement, dialect: Dialect) -> tuple[str, Row]:
    compiled = statement.compile(dialect=dialect)
    constants = {name: value for name, value in compiled.params.items() if value is not None}
    return str(compiled), constants


def _old(where: Row) -> Row:
    return {f"old_{name}": value for name, value in where.items()}


def _equal(table: Table, names: tuple[str, ...]) -> list[Any]:
    return [table.c[name] == bindparam(f"old_{name}") for name in names]


@cache
def _select(table: Table, *where: str) -> ClauseElement:
    return select(table).where(*_equal(table, where))


@cache
def _insert(table: Table) -> ClauseElement:
    return insert(table).inline()


@cache
def _update(table: Table, changed: tuple[str, ...], *where: str) -> ClauseElement:
    values: Row = {name: bindparam(name) for name in changed}
    return update(table).where(*_equal(table, where)).values(values)


@cache
def _delete(table: Table, *where: str) -> ClauseElement:
    return delete(table).where(*_equal(table, where))
