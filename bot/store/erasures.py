"""Takes erased rows out of SQLite's files.

A DELETE leaves the old rows in the WAL. It also leaves, in spite of `secure_delete`, the copies
that SQLite made when it moved rows between pages. So a transaction that erases something marks
its tables, and `finish` later writes those tables afresh and empties the WAL. VACUUM is no use
here, since it may renumber the rows of a host's own tables.
"""

from sqlalchemy import Engine, Table

from . import counters
from .engine import transaction
from .rows import Transaction
from .tables import metadata

_MARK = counters.Counter(total=1, expires=2**62)
_CHECKPOINT_WAIT_MS = 100  # games wait behind this, and the next call tries again


def mark(tx: Transaction, *tables: Table) -> None:
    """Record that this transaction erases something from these tables."""
    if tx.dialect.name == "sqlite":
        for table in tables:
            counters.put(tx, _mark_name(table), _MARK)


def finish(engine: Engine) -> None:
    """Rewrite the marked tables, and empty the WAL unless another process is still reading it."""
    if engine.name != "sqlite":
        return
    with engine.connect() as connection:
        marked = [table for table in metadata.tables.values() if _is_marked(connection, table)]
    try:
        for table in marked:
            with transaction(engine) as tx:
                tx.detach()  # closing the connection frees its temporary tables
                _rewrite(tx, table)
                counters.delete(tx, _mark_name(table))
    finally:
        _empty_wal(engine)


def _mark_name(table: Table) -> str:
    return f"erased from {table.name}"


def _is_marked(tx: Transaction, table: Table) -> bool:
    return counters.get(tx, _mark_name(table), now=0) == _MARK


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


def _empty_wal(engine: Engine) -> None:
    with engine.connect() as connection:
        usual_wait = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual_wait}")
