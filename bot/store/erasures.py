"""Removes every trace of erased rows from SQLite's files.

A DELETE leaves the old rows in the WAL. Even with `secure_delete`, it also leaves the copies
that SQLite made when it moved rows between pages. So a transaction that erases something calls
`mark` for its tables, and `finish` later rewrites those tables and empties the WAL. The marks are
stored as counters in the database, so killing the bot only delays the clean-up.

VACUUM can't be used instead, since it may renumber the rows of a host's own tables.
"""

from sqlalchemy import Engine, Table
from sqlalchemy.exc import DBAPIError

from . import counters
from .engine import transaction
from .rows import Transaction
from .tables import metadata

_WAL = "the WAL"  # marks the WAL, as a table's name marks that table
_CHECKPOINT_WAIT_MS = 100  # short, since games wait behind it and the next `finish` tries again


def mark(tx: Transaction, *tables: Table) -> None:
    """Record that this transaction erases something from these tables."""
    if tx.dialect.name == "sqlite":
        for table in tables:
            _add_mark(tx, table.name)


def finish(engine: Engine) -> bool:
    """Rewrite the marked tables, and empty the WAL. Return whether that is all done.

    It is not while another process is still reading the WAL.
    """
    if engine.name != "sqlite":
        return True
    _rewrite_marked_tables(engine)
    return _empty_wal_if_marked(engine)


def _counter_name(target: str) -> str:
    """Return the name of the counter that holds the marks on `target`: a table's name, or _WAL."""
    return f"erased from {target}"


def _add_mark(tx: Transaction, target: str) -> None:
    counters.add(tx, _counter_name(target), now=0, expires=counters.NEVER_EXPIRES)


def _count_marks(tx: Transaction, target: str) -> int:
    return counters.get(tx, _counter_name(target), now=0).total


def _clear_marks(tx: Transaction, target: str) -> None:
    counters.delete(tx, _counter_name(target))


def _rewrite_marked_tables(engine: Engine) -> None:
    """Rewrite each marked table in a transaction of its own, and move its mark to the WAL."""
    with engine.connect() as connection:
        marked_tables = [
            table for table in metadata.tables.values() if _count_marks(connection, table.name)
        ]
    try:
        for table in marked_tables:
            with transaction(engine) as tx:
                tx.detach()  # so the connection is closed, which frees its temporary table
                _clear_marks(tx, table.name)
                _add_mark(tx, _WAL)
                _rewrite_table(tx, table)  # last, since its temporary table hides the real one
    except DBAPIError:
        _empty_wal(engine)  # the failed rewrite may have filled the disk
        raise


def _empty_wal_if_marked(engine: Engine) -> bool:
    """Empty the WAL if it is marked. Return whether it is left with no marks."""
    with engine.connect() as connection:
        marks_before = _count_marks(connection, _WAL)
    if not marks_before:
        return True
    if not _empty_wal(engine):
        return False
    with transaction(engine) as tx:
        if _count_marks(tx, _WAL) != marks_before:  # another process has rewritten a table since
            return False
        _clear_marks(tx, _WAL)
    return True


def _rewrite_table(tx: Transaction, table: Table) -> None:
    """Move a table's rows to a temporary table and back, which zeroes all their old pages.

    The temporary table gets the same columns and indexes, since SQLite then copies several times
    faster. They are read from the file, as the order of the columns depends on its migrations.
    """
    definitions = tx.exec_driver_sql(
        "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND type IN ('table', 'index') "
        "AND sql IS NOT NULL ORDER BY type = 'index'",
        (table.name,),
    )
    for definition in definitions.scalars().all():
        tx.exec_driver_sql(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    tx.exec_driver_sql(f"INSERT INTO temp.{table.name} SELECT * FROM main.{table.name}")
    tx.exec_driver_sql(f"DELETE FROM main.{table.name}")
    tx.exec_driver_sql(f"INSERT INTO main.{table.name} SELECT * FROM temp.{table.name}")


def _empty_wal(engine: Engine) -> bool:
    """Move the WAL's pages into the database file and truncate it. Return whether that worked."""
    with engine.connect() as connection:
        previous_timeout = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
        try:
            checkpoint = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {previous_timeout}")
    return not checkpoint.busy
