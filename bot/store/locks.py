"""Locks that keep PostgreSQL's transactions apart. SQLite runs one at a time, and needs none.

A transaction takes its locks in this order, so that none can deadlock:

1. games' rows, by id
2. the rows of cups' posts, by id
3. members, by id
4. a channel
5. servers, by id
6. the rows of daily posts, and then of games channels, by server
7. the last cursor

A row that is needed out of this order is taken with SKIP LOCKED, which never waits.
"""

from collections.abc import Iterable

from sqlalchemy import func, select

from ..game.seats import is_member
from .rows import Transaction


def members(tx: Transaction, *seats: int, in_servers: Iterable[int] = ()) -> None:
    """Lock the limits and standings of the members in these seats.

    Also keep the standings of `in_servers` from being erased until the transaction ends.
    """
    _take(tx, [seat for seat in seats if is_member(seat)], shared=in_servers)


def channel(tx: Transaction, channel_id: int) -> None:
    """Lock a channel's limits on games and cups."""
    _take(tx, [channel_id])


def server(tx: Transaction, guild_id: int) -> None:
    """Lock a server's settings and standings."""
    _take(tx, [guild_id])


def _take(tx: Transaction, exclusive: Iterable[int], shared: Iterable[int] = ()) -> None:
    """Take an advisory lock on each Discord id, until the end of the transaction."""
    if tx.dialect.name == "postgresql":
        locks = [func.pg_advisory_xact_lock(key) for key in sorted(exclusive)]
        locks += [func.pg_advisory_xact_lock_shared(key) for key in sorted(shared)]
        tx.execute(select(*locks))
