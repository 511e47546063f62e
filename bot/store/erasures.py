"""Takes erased rows out of SQLite's files.

A DELETE leaves the old rows in the WAL. It also leaves, in spite of `secure_delete`, the copies
that SQLite made when it moved rows between pages. So a transaction that erases something marks
its tables, and `finish` later writes those tables afresh and empties the WAL. The marks are
rows, so a kill only delays that.

VACUUM is no use here, since it may renumber the rows of a host's own tables.
"""

from sqlalchemy import Engine, Table
from sqlalchemy.exc import DBAPIError

from . import counters
from .engine import transaction
from .rows import Transaction
from .tables import metadata

_WAL = "the WAL"
_CHECKPOINT_WAIT_MS = 100  # games wait behind this, and the next call tries again


def mark(tx: Transaction, *tables: Table) -> None:
    """Record that this transaction erases something from these tables."""
    if tx.dialect.name == "sqlite":
        for table in tables:
            _add_mark(tx, table.name)


def finish(engine: Engine) -> None:
    """Rewrite the marked tables, and empty the WAL unless another process is still reading it."""
    if engine.name == "sqlite":
        _rewrite_marked_tables(engine)
        _empty_marked_wal(engine)


def _add_mark(tx: Transaction, place: str) -> None:
    counters.add(tx, f"erased from {place}", now=0, expires=counters.NEVER_EXPIRES)


def _marks(tx: Transaction, place: str) -> int:
    return counters.get(tx, f"erased from {place}", now=0).total


def _clear_marks(tx: Transaction, place: str) -> None:
    counters.delete(tx, f"erased from {place}")


def _rewrite_marked_tables(engine: Engine) -> None:
    with engine.connect() as connection:
        marked = [table for table in metadata.tables.values() if _marks(connection, table.name)]
    try:
        for table in marked:
            with transaction(engine) as tx:
                tx.detach()  # closing the connection frees its temporary tables
                _clear_marks(tx, table.name)
                _add_mark(tx, _WAL)
                _rewrite(tx, table)  # last, since its temporary table hides the real one
    except DBAPIError:
        _truncate_wal(engine)  # the attempt may have filled the disk
        raise


def _empty_marked_wal(engine: Engine) -> None:
    with engine.connect() as connection:
        marks = _marks(connection, _WAL)
    if marks and _truncate_wal(engine):
        with transaction(engine) as tx:
            if _marks(tx, _WAL) == marks:  # or another process has rewritten a table meanwhile
                _clear_marks(tx, _WAL)


def _rewrite(tx: Transaction, table: Table) -> None:
    """Move the rows to a temporary table and back, which zeroes all their old pages.

    SQLite copies several times faster between tables whose columns and indexes are the same.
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


def _truncate_wal(engine: Engine) -> bool:
    """Move the WAL's pages into the database and empty it. Tell whether that could be done."""
    with engine.connect() as connection:
        usual_wait = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
        try:
            is_busy, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual_wait}")
    return not is_busy
