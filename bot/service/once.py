"""Keeps two copies of the bot from both acting on an interaction."""

from ..game.clock import MINUTE
from ..store import counters, locks
from ..store.rows import Transaction


def is_first(tx: Transaction, interaction_id: int, member: int, now: int) -> bool:
    """Tell whether this copy is the first to ask about an interaction."""
    locks.members(tx, member)
    return counters.add(tx, f"interaction {interaction_id}", now, expires=now + MINUTE) == 1
