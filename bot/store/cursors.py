"""Gives each result a cursor: the number by which hosts page through results.

The last cursor is kept in one row, which a transaction locks until it commits. So results become
visible in the order of their cursors, and a host can't skip one that is still to appear.

A cursor is never less than the current time, so cursors still rise after a backup is restored.
"""

from functools import cache
from typing import Any

from sqlalchemy import case, select

from . import rows
from .rows import Transaction
from .tables import last_cursor

_last = last_cursor.c.result_cursor


def take_next(tx: Transaction, now: int) -> int:
    """Return a cursor above all earlier ones. Other endings now have to wait, so call this last."""
    row = {"id": 1, "result_cursor": now}
    advance = _advance_statement(tx.dialect.name)
    if tx.dialect.name == "postgresql":
        return int(tx.execute(advance.returning(_last), row).scalar_one())
    tx.execute(advance, row)  # SQLite has RETURNING only from 3.35
    return int(tx.execute(select(_last)).scalar_one())


@cache
def _advance_statement(dialect: str) -> Any:
    """Return the statement that moves the last cursor up to the given time, or else up by one."""
    insert = rows.insert_for(dialect, last_cursor)
    now = insert.excluded.result_cursor
    next_cursor = case((now > _last, now), else_=_last + 1)
    return insert.on_conflict_do_update(index_elements=["id"], set_={_last: next_cursor})
