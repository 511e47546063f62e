"""Gives each result the cursor by which hosts read it.

The last cursor is one row, which stays locked until the commit. So results become visible in the
order of their cursors, and a reader who has seen one has been able to see every earlier one.

A cursor is never less than the time. So cursors still rise after an older backup is restored.
"""

from functools import cache
from typing import Any

from sqlalchemy import case, select

from . import rows
from .rows import Transaction
from .tables import last_cursor

_last = last_cursor.c.result_cursor


def take_next(tx: Transaction, now: int) -> int:
    """Return a cursor above all others. Other endings wait from now on, so call this last."""
    row = {"id": 1, "result_cursor": now}
    advance = _advance(tx.dialect.name)
    if tx.dialect.name == "postgresql":
        return int(tx.execute(advance.returning(_last), row).scalar_one())
    tx.execute(advance, row)  # SQLite has RETURNING only from 3.35
    return int(tx.execute(select(_last)).scalar_one())


@cache
def _advance(dialect: str) -> Any:
    insert = rows.insert_for(dialect, last_cursor)
    now = insert.excluded.result_cursor
    following = case((now > _last, now), else_=_last + 1)
    return insert.on_conflict_do_update(index_elements=["id"], set_={_last: following})
