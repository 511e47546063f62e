"""Erases what is stored about one server, in batches, so that other servers can keep playing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Engine, Table, and_, func, select

from ..game.ratings import Record
from . import erasures, formats, locks, readonly, schema, standings
from .engine import make_engine, transaction
from .failures import explain_errors
from .rows import Transaction
from .tables import (
    bans,
    cup_wins,
    cups,
    games,
    games_channels,
    metadata,
    months,
    posts,
    prizes,
    rating_buckets,
    records,
    rivals,
    servers,
)

BATCH_SIZE = 200  # the rows in a batch; more, if further rows share the last one's key
STANDINGS_TABLES = (rivals, months, records, cup_wins)  # a reset of the standings erases from these

_LOCK_SECONDS = 30  # long, since the bot may be rewriting a large table

# The tables whose rows have locks of their own, each with the order that locks.py gives.
_LOCK_ORDERS = {games: [games.c.id], posts: [posts.c.kind, posts.c.id]}

# What the owner is told that each table's rows are.
_TITLES = {
    games: "games",
    records: "records in the standings",
    rating_buckets: "counts of ranked members",
    months: "monthly records",
    rivals: "head-to-head totals",
    bans: "bans",
    servers: "settings",
    games_channels: "games channels",
    posts: "posts",
    cups: "cups",
    cup_wins: "totals of cups won",
    prizes: "holders of prizes",
}


class Batch(NamedTuple):
    """A range of one server's rows in one table, by the first column of the primary key.

    To begin on a table, pass `Batch(table, guild_id)` to `next_batch`.
    """

    table: Table
    guild_id: int
    after: Any = None  # the range starts above this key; None for no lower bound
    through: Any = None  # the last key in the range; None for no upper bound


def next_batch(tx: Transaction, previous: Batch) -> Batch | None:
    """Return the batch that follows `previous`, or None if no rows are left."""
    remaining = Batch(previous.table, previous.guild_id, after=previous.through)
    key = _first_key_column(previous.table)
    next_keys = select(key).where(_in_batch(remaining)).order_by(key).limit(BATCH_SIZE).subquery()
    last_key = tx.scalar(select(func.max(next_keys.c[key.name])))
    if last_key is None:
        return None
    return remaining._replace(through=last_key)


def erase_batch(tx: Transaction, batch: Batch) -> None:
    """Delete a batch's rows, and keep the counts of ranked members correct."""
    table = batch.table
    in_batch = _in_batch(batch)
    if table in _LOCK_ORDERS:
        in_order = select(table.c.id).where(in_batch).order_by(*_LOCK_ORDERS[table])
        tx.execute(in_order.with_for_update()).all()
    else:
        locks.server(tx, batch.guild_id)
    if table is records:
        rows = tx.execute(select(records).where(in_batch)).mappings()
        standings.unrank(tx, [Record(**row) for row in rows])
    tx.execute(table.delete().where(in_batch))
    erasures.mark(tx, table)


def count(url: str, guild_id: int) -> dict[str, int]:
    """Return how many rows `erase` would delete, by the title of each table that has any."""
    with readonly.connect(url) as connection:
        stored_format = formats.read(connection)
        if stored_format is None:
            return {}
        if stored_format == formats.latest():
            return _count_rows(connection, guild_id)
    with schema.as_if_migrated(url) as connection:
        return _count_rows(connection, guild_id)


def erase(url: str, guild_id: int) -> None:
    """Delete the server's rows from every table. The bot may be running."""
    with _open_for_writing(url) as engine:
        schema.prepare(engine)
        with engine.connect() as reader:
            for table in _tables_with_guild_id():
                _erase_from_table(engine, reader, table, guild_id)
        erasures.finish(engine)


def finish_erasures(url: str) -> None:
    """Remove deleted rows from SQLite's files, in case `erase` was stopped after its last batch."""
    with readonly.connect(url) as connection:
        stored_format = formats.read(connection)
    if stored_format != formats.latest():
        return  # `erase` migrates first, so it has deleted nothing from this database
    with _open_for_writing(url) as engine:
        erasures.finish(engine)


def _erase_from_table(engine: Engine, reader: Connection, table: Table, guild_id: int) -> None:
    """Delete the server's rows from one table, with one transaction for each batch."""
    batch = next_batch(reader, Batch(table, guild_id))
    while batch is not None:
        started = time.monotonic()
        with transaction(engine, patient=True) as tx:
            erase_batch(tx, batch)
        # SQLite has no queue for its lock, so leave the lock free for as long as it was held.
        time.sleep(time.monotonic() - started)
        batch = next_batch(reader, batch)


def _count_rows(tx: Transaction, guild_id: int) -> dict[str, int]:
    """Count the server's rows in a database of the latest format, by the title of each table."""
    counts = {}
    for table in _tables_with_guild_id():
        if total := tx.scalar(select(func.count()).where(table.c.guild_id == guild_id)):
            counts[_TITLES[table]] = total
    return counts


@contextmanager
def _open_for_writing(url: str) -> Iterator[Engine]:
    """Yield an engine with room for a reader and a writer, and turn its errors into SetupError."""
    engine = make_engine(url, pool_size=2, lock_seconds=_LOCK_SECONDS)
    try:
        with explain_errors(engine):
            yield engine
    finally:
        engine.dispose()  # the last connection to close deletes the -wal and -shm files


def _tables_with_guild_id() -> list[Table]:
    """Return the tables that hold a server's rows, in the order in which to erase them."""
    tables = [table for table in metadata.tables.values() if "guild_id" in table.c]
    # A cup begins new games for as long as it has its post, so the posts go first.
    tables.remove(posts)
    tables.insert(0, posts)
    # Deleting records writes to the rating buckets, so the buckets go last.
    tables.remove(rating_buckets)
    tables.append(rating_buckets)
    return tables


def _in_batch(batch: Batch) -> ColumnElement[bool]:
    """Return the condition that selects a batch's rows."""
    key = _first_key_column(batch.table)
    conditions = [batch.table.c.guild_id == batch.guild_id]
    if batch.after is not None:
        conditions.append(key > batch.after)
    if batch.through is not None:
        conditions.append(key <= batch.through)
    return and_(*conditions)


def _first_key_column(table: Table) -> Column[Any]:
    return table.primary_key.columns[0]
