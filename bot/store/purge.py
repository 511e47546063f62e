"""Erases what is stored about one server, in batches, so that other servers play on meanwhile."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Engine, Table, func, select

from ..game.ratings import Record
from . import erasures, formats, locks, readonly, standings
from .engine import make_engine, transaction
from .failures import explained
from .rows import Transaction
from .schema import as_if_migrated, prepare
from .tables import bans, games, metadata, months, rating_buckets, records, rivals, servers

BATCH = 200
STANDINGS = rivals, months, records

_LOCK_SECONDS = 30  # the bot may be rewriting a large table
_TITLES = {
    games: "games",
    records: "records in the standings",
    rating_buckets: "counts of ranked members",
    months: "monthly records",
    rivals: "head-to-head totals",
    bans: "bans",
    servers: "settings",
}


class Batch(NamedTuple):
    """A server's rows in one table, between two values of its first key."""

    table: Table
    guild_id: int
    after: Any = None  # None is before every key
    through: Any = None


def next_batch(tx: Transaction, last: Batch) -> Batch | None:
    """Return the batch that follows `last`, if any rows do."""
    rest = last._replace(after=last.through, through=None)
    key = _key(last.table)
    keys = select(key).where(*_rows_of(rest)).order_by(key).limit(BATCH)
    through = tx.scalar(select(func.max(*keys.subquery().c)))
    return None if through is None else rest._replace(through=through)


def erase_batch(tx: Transaction, batch: Batch) -> None:
    """Delete a batch, and keep the count of ranked members right."""
    table, key = batch.table, _key(batch.table)
    rows = _rows_of(batch)
    if table is games:
        tx.execute(select(key).where(*rows).order_by(key).with_for_update()).all()
    else:
        locks.server(tx, batch.guild_id)
    if table is records:
        standings.unrank(tx, [Record(*row) for row in tx.execute(select(table).where(*rows))])
    tx.execute(table.delete().where(*rows))
    erasures.mark(tx, table)


def count(url: str, guild_id: int) -> dict[str, int]:
    """Return how many of each kind of thing `erase` would delete, for the kinds that have any."""
    with readonly.connect(url) as connection:
        stored = formats.stored(connection)
        if stored is None:
            return {}
        if stored == formats.known()[-1]:
            return _count(connection, guild_id)
    with as_if_migrated(url) as connection:
        return _count(connection, guild_id)


def erase(url: str, guild_id: int) -> None:
    """Delete the server's rows from every table. The bot may be running."""
    with _writing(url) as engine:
        prepare(engine)
        with engine.connect() as reader:
            for table in _tables():
                batch: Batch | None = Batch(table, guild_id)
                while batch and (batch := next_batch(reader, batch)):
                    began = time.monotonic()
                    with transaction(engine, patient=True) as tx:
                        erase_batch(tx, batch)
                    time.sleep(time.monotonic() - began)  # SQLite's lock has no queue
        erasures.finish(engine)


def finish(url: str) -> None:
    """Clear SQLite's files of what an `erase` deleted, if that was stopped after its last batch."""
    with readonly.connect(url) as connection:
        is_current = formats.stored(connection) == formats.known()[-1]
    if is_current:  # `erase` migrates before it deletes
        with _writing(url) as engine:
            erasures.finish(engine)


def _count(tx: Transaction, guild_id: int) -> dict[str, int]:
    found = {}
    for table in _tables():
        if total := tx.scalar(select(func.count()).where(table.c.guild_id == guild_id)):
            found[_TITLES[table]] = total
    return found


@contextmanager
def _writing(url: str) -> Iterator[Engine]:
    engine = make_engine(url, pool_size=2, lock_seconds=_LOCK_SECONDS)
    try:
        with explained(engine):
            yield engine
    finally:
        engine.dispose()  # the last connection to close deletes the -wal and -shm files


def _tables() -> list[Table]:
    """Return the tables that name a server. Deleting records changes buckets, so those go last."""
    found = [table for table in metadata.tables.values() if "guild_id" in table.c]
    return sorted(found, key=lambda table: table is rating_buckets)


def _rows_of(batch: Batch) -> list[ColumnElement[bool]]:
    conditions = [batch.table.c.guild_id == batch.guild_id]
    if batch.after is not None:
        conditions.append(_key(batch.table) > batch.after)
    if batch.through is not None:
        conditions.append(_key(batch.table) <= batch.through)
    return conditions


def _key(table: Table) -> Any:
    return table.primary_key.columns[0]
