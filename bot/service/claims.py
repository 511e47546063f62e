"""Keeps two copies of the bot from both acting on one interaction."""

from ..game.clock import MINUTE
from ..store import counters, locks
from ..store.rows import Transaction


def claim(tx: Transaction, interaction_id: int, member: int, now: int) -> bool:
    """Claim an interaction for this copy of the bot. Return False if another already has."""
    locks.members(tx, member)
    return counters.add(tx, f"interaction {interaction_id}", now, expires=now + MINUTE) == 1
