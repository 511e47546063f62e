"""One open transaction: a SQLAlchemy connection, and a fast path for single rows.

A press reads and writes a few rows by their keys. Those statements are compiled once and run on
the driver's cursor, which takes a third of the CPU. Everything else goes through SQLAlchemy.
"""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from sqlalchemy import (
    ClauseElement,
    Connection,
    CursorResult,
    Dialect,
    Executable,
    Table,
    bindparam,
    delete,
    select,
    update,
)

from .engine import LOCK_SECONDS, roll_back

Row = dict[str, Any]
T = TypeVar("T")


class Transaction:
    """What a service function is given to reach the database. This one is SQLite's.

    It holds the one write lock from its start, so transactions run one at a time.
    """

    is_sqlite = True

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._cursor: Any = connection.connection.cursor()
        self.games_read: dict[int, Row] = {}  # Only what differs from these is written.
        self.committing = False

    def run(self, work: Callable[["Transaction"], T]) -> T:
        """Run `work` and commit, or roll back if it raises."""
        try:
            self._begin()
            result = work(self)
            self.committing = True
            self._commit()
        except BaseException:
            roll_back(self._connection)
            raise
        return result

    def lock(self, *ids: int, shared: int = 0) -> None:
        """Keep other transactions away from these members, channels or servers until this ends."""

    def execute(self, statement: Executable, **values: Any) -> CursorResult[Any]:
        """Run any SQLAlchemy statement."""
        return self._connection.execute(statement, values)

    def execute_many(self, statement: Executable, rows: list[Row]) -> None:
        """Run a statement once for each row."""
        self._send()
        self._connection.execute(statement, rows)

    def rows(self, query: Executable, **values: Any) -> list[Row]:
        """Run a query, and return its rows as dictionaries."""
        return [dict(row) for row in self.execute(query, **values).mappings()]

    def find(self, table: Table, **where: Any) -> list[Row]:
        """Return the rows whose columns equal `where`."""
        return self.rows(select(table).filter_by(**where))

    def delete(self, table: Table, **where: Any) -> None:
        """Delete the rows whose columns equal `where`."""
        self.execute(delete(table).filter_by(**where))

    def get(self, table: Table, **key: Any) -> Row | None:
        """Return the row with this key, if there is one."""
        found = self.fetch(_select, table, **key)
        return found[0] if found else None

    def fetch(self, build: "Builder", table: Table, **values: Any) -> list[Row]:
        """Return whole rows of `table`, by a query whose parameters are named for its columns."""
        rows = self._read(*self._prepare(build, table, values))
        names, readers = _readers(table, self._connection.dialect)
        return [_convert(dict(zip(names, row, strict=True)), readers) for row in rows]

    def put(self, table: Table, row: Row) -> None:
        """Write a whole row, over the one with the same key if there is one."""
        self._write(*self._prepare(_replace, table, row))

    def add(self, table: Table, row: Row) -> None:
        """Write a whole row of counts, or add them to the one with the same key."""
        self._write(*self._prepare(_increase, table, row))

    def update(self, table: Table, changes: Row, **key: Any) -> None:
        """Change some columns of the row with this key."""
        self._write(*self._prepare(_update, table, changes | key))

    def _prepare(self, build: "Builder", table: Table, values: Row) -> tuple[str, Row]:
        sql, writers = _compile(build, table, tuple(values), self._connection.dialect)
        return sql, _convert(dict(values), writers) if writers else values

    def _begin(self) -> None:
        self._cursor.execute("BEGIN IMMEDIATE")

    def _read(self, sql: str, values: Row) -> Any:
        return self._cursor.execute(sql, values).fetchall()

    def _write(self, sql: str, values: Row) -> None:
        self._cursor.execute(sql, values)

    def _commit(self) -> None:
        self._cursor.execute("COMMIT")

    def _send(self) -> None:
        pass


class PostgresTransaction(Transaction):
    """Transactions run side by side, and lock what they are about to change.

    The server may be far away, so a statement whose result nobody needs is held back, and
    travels with the next one. A move then takes three round trips.
    """

    is_sqlite = False

    def lock(self, *ids: int, shared: int = 0) -> None:
        """Take advisory locks, in a fixed order so that deadlocks are rare."""
        self._held_back += [f"SELECT pg_advisory_xact_lock({each:d})" for each in sorted(ids)]
        if shared:
            self._held_back.append(f"SELECT pg_advisory_xact_lock_shared({shared:d})")

    def execute(self, statement: Executable, **values: Any) -> CursorResult[Any]:
        """Run any SQLAlchemy statement, after those that were held back."""
        self._send()
        return super().execute(statement, **values)

    def _begin(self) -> None:
        self._held_back = [
            "BEGIN ISOLATION LEVEL READ COMMITTED",
            f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'",
            "SET LOCAL idle_in_transaction_session_timeout = '10s'",
        ]

    def _read(self, sql: str, values: Row) -> Any:
        self._write(sql, values)
        self._send()
        while self._cursor.nextset():
            pass
        return self._cursor.fetchall()

    def _write(self, sql: str, values: Row) -> None:
        self._held_back.append(self._cursor.mogrify(sql, values))

    def _commit(self) -> None:
        self._held_back.append("COMMIT")
        self._send()

    def _send(self) -> None:
        if statements := ";".join(self._held_back):
            self._held_back = []
            self._cursor.execute(statements)


Builder = Callable[[Table, tuple[str, ...], Dialect], ClauseElement]
_Converters = dict[str, Callable[[Any], Any]]


def _select(table: Table, _names: tuple[str, ...], _dialect: Dialect) -> ClauseElement:
    return select(table).where(*(key == bindparam(key.name) for key in table.primary_key))


def _update(table: Table, names: tuple[str, ...], _dialect: Dialect) -> ClauseElement:
    changes: Row = {name: bindparam(name) for name in names if name not in table.primary_key}
    where = (key == bindparam(key.name) for key in table.primary_key)
    return update(table).where(*where).values(changes)


def _replace(table: Table, names: tuple[str, ...], dialect: Dialect) -> ClauseElement:
    return _upsert(table, dialect, lambda new: {name: new[name] for name in names})


def _increase(table: Table, _names: tuple[str, ...], dialect: Dialect) -> ClauseElement:
    counts = [column for column in table.c if not column.primary_key]
    return _upsert(table, dialect, lambda new: {old.name: old + new[old.name] for old in counts})


def _upsert(table: Table, dialect: Dialect, changes: Callable[[Any], Row]) -> ClauseElement:
    insert = import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table).inline()
    statement: ClauseElement = insert.on_conflict_do_update(
        index_elements=list(table.primary_key), set_=changes(insert.excluded)
    )
    return statement


@lru_cache(maxsize=256)
def _compile(
    build: Builder, table: Table, names: tuple[str, ...], dialect: Dialect
) -> tuple[str, _Converters]:
    writers = {
        name: table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names
    }
    sql = str(build(table, names, dialect).compile(dialect=dialect))
    return sql, {name: writer for name, writer in writers.items() if writer}


@lru_cache(maxsize=64)
def _readers(table: Table, dialect: Dialect) -> tuple[list[str], _Converters]:
    readers = {column.name: column.type.result_processor(dialect, None) for column in table.c}
    return list(readers), {name: reader for name, reader in readers.items() if reader}


def _convert(row: Row, converters: _Converters) -> Row:
    for name, convert in converters.items():
        row[name] = convert(row[name])
    return row
