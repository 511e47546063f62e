"""Named counts that expire, such as how many rated games two members have played today.

A name is stored only as its hash. So a count that outlasts /ttt forget holds no member's id.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from . import rows
from .rows import Transaction
from .tables import counters

NEVER_EXPIRES = 2**62

_PRUNED_AT_ONCE = 1000

_select_by_ids = select(counters).where(counters.c.id.in_(bindparam("ids", expanding=True)))


class Count(NamedTuple):
    """A counter's value, and the time at which it goes back to zero."""

    total: int = 0
    expires: int = 0


def get(tx: Transaction, name: str, now: int) -> Count:
    """Return a counter's value, which is zero if it has expired or was never stored."""
    (count,) = get_many(tx, [name], now)
    return count


def get_many(tx: Transaction, names: Sequence[str], now: int) -> list[Count]:
    """Return the values of several counters, in the order of their names, with one query."""
    ids = [_id_of(name) for name in names]
    stored = {
        row.id: Count(total=row.total, expires=row.expires)
        for row in tx.execute(_select_by_ids, {"ids": ids})
        if row.expires > now
    }
    return [stored.get(counter_id, Count()) for counter_id in ids]


def add(tx: Transaction, name: str, now: int, expires: int) -> int:
    """Add one to a counter, keep it until the time `expires`, and return its new total."""
    total = get(tx, name, now).total + 1
    put_many(tx, {name: Count(total, expires)})
    return total


def put_many(tx: Transaction, counts: Mapping[str, Count]) -> None:
    """Store the values of several counters, by their names."""
    values = [
        {"id": _id_of(name), "total": count.total, "expires": count.expires}
        for name, count in counts.items()
    ]
    rows.put(tx, counters, *values)


def delete(tx: Transaction, name: str) -> None:
    """Delete a counter."""
    rows.delete(tx, counters, id=_id_of(name))


def prune(tx: Transaction, now: int) -> None:
    """Delete a batch of the counters that have expired."""
    expired = select(counters.c.id).where(counters.c.expires <= now).limit(_PRUNED_AT_ONCE)
    not_in_use = expired.with_for_update(skip_locked=True)
    tx.execute(counters.delete().where(counters.c.id.in_(not_in_use)))


def next_expiry(tx: Transaction) -> int | None:
    """Return the earliest time at which a counter expires."""
    return tx.execute(select(func.min(counters.c.expires))).scalar()


def _id_of(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
