"""What keeps PostgreSQL's transactions apart. SQLite runs one at a time, and needs none of it.

A transaction takes its locks in this order, and so none can deadlock:

1. games' rows, by id;  2. members, by id;  3. a channel;  4. servers, by id;
5. the last cursor.

A row that is wanted out of order is taken with SKIP LOCKED, which never waits.
"""

from collections.abc import Iterable

from sqlalchemy import func, select

from .rows import Transaction


def members(tx: Transaction, *ids: int, in_servers: Iterable[int] = ()) -> None:
    """Lock members' limits and standings, and keep these servers' from being erased meanwhile."""
    _take(tx, [each for each in ids if each > 0], shared=in_servers)


def place(tx: Transaction, channel_or_server: int) -> None:
    """Lock a channel's limit on games, or a server's settings and standings."""
    _take(tx, [channel_or_server])


def _take(tx: Transaction, ids: Iterable[int], shared: Iterable[int] = ()) -> None:
    if tx.dialect.name == "postgresql":
        locks = [func.pg_advisory_xact_lock(each) for each in sorted(ids)]
        locks += [func.pg_advisory_xact_lock_shared(each) for each in sorted(shared)]
        tx.execute(select(*locks))
