"""Counts that expire, such as the rated games of one pair today."""

from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import delete, func, select

from .tables import counters
from .transaction import Transaction


class Counter(NamedTuple):
    """A count, and when it goes back to zero."""

    total: int = 0
    expires: int = 0


def get(tx: Transaction, name: str, now: int) -> Counter:
    """Return the count under `name`."""
    row = tx.get(counters, id=_key(name))
    return Counter(row["total"], row["expires"]) if row and row["expires"] > now else Counter()


def add(tx: Transaction, name: str, now: int, expires: int) -> int:
    """Add one to the count under `name`, keep it until `expires`, and return it."""
    total = get(tx, name, now).total + 1
    put(tx, name, Counter(total, expires))
    return total


def put(tx: Transaction, name: str, counter: Counter) -> None:
    """Store the count under `name`."""
    tx.put(counters, {"id": _key(name), "total": counter.total, "expires": counter.expires})


def prune(tx: Transaction, now: int) -> None:
    """Delete the counts that have expired."""
    tx.execute(delete(counters).where(counters.c.expires <= now))


def next_expiry(tx: Transaction) -> int | None:
    """Return when a count next expires."""
    return tx.execute(select(func.min(counters.c.expires))).scalar()


def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
