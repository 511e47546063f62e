"""Reads and writes the members who have turned challenges off."""

from . import erasures, rows
from .rows import Transaction
from .tables import opt_outs


def exists(tx: Transaction, member: int) -> bool:
    """Return whether a member has turned challenges off."""
    return rows.get(tx, opt_outs, user_id=member) is not None


def set_opted_out(tx: Transaction, member: int, opted_out: bool) -> None:
    """Turn challenges to a member off, or on again."""
    if opted_out:
        rows.put(tx, opt_outs, {"user_id": member})
    elif rows.delete(tx, opt_outs, user_id=member):
        erasures.mark(tx, opt_outs)
