"""Erases what is stored about one server, in batches, so that other servers play on meanwhile."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Table, func, inspect, select

from ..game.ratings import Record
from . import locks, standings
from .engine import SQLITE, existing_path, make_engine, transaction
from .rows import Transaction
from .schema import explained, look_at, prepare
from .tables import bans, games, metadata, months, rating_buckets, records, rivals, servers

BATCH = 200
STANDINGS = rivals, months, records

_SHOWN = {"games": games, "records in the standings": records, "bans": bans, "settings": servers}


class Batch(NamedTuple):
    """A server's rows in one table, between two values of its first key."""

    table: Table
    guild_id: int
    after: int = 0
    through: int = 0


def next_batch(tx: Transaction, last: Batch) -> Batch | None:
    """Return the batch that follows `last`, if any rows do."""
    key, guild_id = _key(last.table), last.table.c.guild_id
    keys = select(key).where(guild_id == last.guild_id, key > last.through).order_by(key)
    through = tx.scalar(select(func.max(*keys.limit(BATCH).subquery().c)))
    return last._replace(after=last.through, through=through) if through else None


def erase_batch(tx: Transaction, batch: Batch) -> None:
    """Delete a batch, and keep the count of ranked members right."""
    table, key = batch.table, _key(batch.table)
    rows = table.c.guild_id == batch.guild_id, key > batch.after, key <= batch.through
    if table is games:
        tx.execute(select(key).where(*rows).order_by(key).with_for_update()).all()
    else:
        locks.place(tx, batch.guild_id)
    if table is records:
        standings.unrank(tx, [Record(*row) for row in tx.execute(select(table).where(*rows))])
    tx.execute(table.delete().where(*rows))


def count(url: str, guild_id: int) -> dict[str, int]:
    """Return how many of each kind of thing `erase` would delete."""
    if url.startswith(SQLITE):
        existing_path(url)
    look_at(url)  # but no migration, before the owner has said yes
    with explained(engine := make_engine(url)), engine.connect() as connection:
        return {
            kind: connection.scalar(select(func.count()).where(table.c.guild_id == guild_id)) or 0
            for kind, table in _SHOWN.items()
            if inspect(connection).has_table(table.name)
        }


def erase(url: str, guild_id: int) -> None:
    """Delete the server's rows from every table. The bot may be running."""
    tables = [table for table in metadata.tables.values() if "guild_id" in table.c]
    prepare(engine := make_engine(url, pool_size=2))
    with explained(engine), engine.connect() as reader:
        for table in sorted(tables, key=lambda table: table is rating_buckets):
            batch: Batch | None = Batch(table, guild_id)
            while batch and (batch := next_batch(reader, batch)):
                began = time.monotonic()
                with transaction(engine, patient=True) as tx:
                    erase_batch(tx, batch)
                time.sleep(time.monotonic() - began)  # SQLite's lock has no queue
    engine.dispose()


def _key(table: Table) -> Any:
    return table.primary_key.columns[0]
