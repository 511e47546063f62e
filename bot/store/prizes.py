"""Remembers to whom the bot has given a role, so that it takes a role from nobody else."""

from typing import NamedTuple

from sqlalchemy import select

from . import erasures, locks, rows
from .rows import Transaction
from .tables import prizes


class Prize(NamedTuple):
    """A role that the bot has given to a member."""

    guild_id: int
    role_id: int
    user_id: int


def add(tx: Transaction, prize: Prize) -> list[Prize]:
    """Remember a prize. Return the earlier ones of the same role, which other members hold."""
    locks.server(tx, prize.guild_id)  # or two new winners could each take it from the other
    rows.put(tx, prizes, prize._asdict())
    same_role = select(prizes).filter_by(guild_id=prize.guild_id, role_id=prize.role_id)
    others = tx.execute(same_role.where(prizes.c.user_id != prize.user_id))
    return [Prize(**row) for row in others.mappings()]


def delete(tx: Transaction, prize: Prize) -> None:
    """Forget a prize that its member no longer holds."""
    rows.delete(tx, prizes, **prize._asdict())


def erase_member(tx: Transaction, member: int) -> list[Prize]:
    """Delete all of a member's prizes, and return them."""
    held = [Prize(**row) for row in tx.execute(select(prizes).filter_by(user_id=member)).mappings()]
    rows.delete(tx, prizes, user_id=member)
    erasures.mark(tx, prizes)
    return held
