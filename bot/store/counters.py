"""Counts that expire, such as the rated games of one pair today."""

from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import func, select

from . import rows
from .rows import Transaction
from .tables import counters

NEVER_EXPIRES = 2**62

_c = counters.c
_PRUNED_AT_ONCE = 1000


class Counter(NamedTuple):
    """A count, and when it goes back to zero."""

    total: int = 0
    expires: int = 0


def get(tx: Transaction, name: str, now: int) -> Counter:
    """Return the count under `name`."""
    row = rows.get(tx, counters, id=_key(name))
    return Counter(row["total"], row["expires"]) if row and row["expires"] > now else Counter()


def add(tx: Transaction, name: str, now: int, expires: int) -> int:
    """Add one to the count under `name`, keep it until `expires`, and return it."""
    total = get(tx, name, now).total + 1
    put(tx, name, Counter(total, expires))
    return total


def put(tx: Transaction, name: str, counter: Counter) -> None:
    """Store the count under `name`."""
    rows.put(tx, counters, {"id": _key(name), **counter._asdict()})


def delete(tx: Transaction, name: str) -> None:
    """Delete the count under `name`."""
    tx.execute(counters.delete().filter_by(id=_key(name)))


def prune(tx: Transaction, now: int) -> None:
    """Delete some of the counts that have expired."""
    expired = select(_c.id).where(_c.expires <= now).limit(_PRUNED_AT_ONCE)
    tx.execute(counters.delete().where(_c.id.in_(expired.with_for_update(skip_locked=True))))


def next_expiry(tx: Transaction) -> int | None:
    """Return when a count next expires."""
    return tx.execute(select(func.min(_c.expires))).scalar()


def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
