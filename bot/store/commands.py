"""Stores the ids of the commands that the standalone bot has registered with Discord."""

from collections.abc import Iterable

from sqlalchemy import select

from .rows import Transaction
from .tables import commands


def registered_ids(tx: Transaction) -> set[int]:
    """Return the ids of the commands that the bot has registered."""
    return set(tx.scalars(select(commands.c.id)))


def save(tx: Transaction, ids: Iterable[int]) -> None:
    """Store the ids of the registered commands, in place of those stored before."""
    tx.execute(commands.delete())
    for command_id in ids:
        tx.execute(commands.insert().values(id=command_id))
