"""Remembers to whom the bot has given a role, so that it takes a role from nobody else."""

from typing import NamedTuple

from sqlalchemy import select

from . import erasures, rows
from .rows import Transaction
from .tables import prizes


class Prize(NamedTuple):
    """A role that the bot has given to a member."""

    guild_id: int
    role_id: int
    user_id: int


def add(tx: Transaction, prize: Prize) -> None:
    """Remember a prize."""
    rows.put(tx, prizes, prize._asdict())


def holders(tx: Transaction, guild_id: int, role_id: int) -> set[int]:
    """Return the members to whom the bot has given a role."""
    return set(tx.scalars(select(prizes.c.user_id).filter_by(guild_id=guild_id, role_id=role_id)))


def delete(tx: Transaction, prize: Prize) -> None:
    """Forget a prize that its member no longer holds."""
    rows.delete(tx, prizes, **prize._asdict())


def erase_member(tx: Transaction, member: int) -> list[Prize]:
    """Delete all of a member's prizes, and return them."""
    held = [Prize(**row) for row in tx.execute(select(prizes).filter_by(user_id=member)).mappings()]
    rows.delete(tx, prizes, user_id=member)
    erasures.mark(tx, prizes)
    return held
