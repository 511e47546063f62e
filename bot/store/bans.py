"""Reads and writes the members whom a server's moderators have banned from playing."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from . import erasures, rows
from .rows import Transaction
from .tables import bans

_select_among = select(bans.c.user_id).where(
    bans.c.guild_id == bindparam("guild_id"),
    bans.c.user_id.in_(bindparam("members", expanding=True)),
)


def among(tx: Transaction, guild_id: int, members: Sequence[int]) -> set[int]:
    """Return those of `members` who are banned in a server. Outside servers, nobody is."""
    if not guild_id:
        return set()
    return set(tx.scalars(_select_among, {"guild_id": guild_id, "members": members}))


def in_server(tx: Transaction, guild_id: int) -> list[int]:
    """Return every member who is banned in a server."""
    return list(tx.scalars(select(bans.c.user_id).filter_by(guild_id=guild_id)))


def set_banned(tx: Transaction, guild_id: int, member: int, banned: bool) -> None:
    """Ban a member from playing in a server, or lift the ban."""
    if banned:
        rows.put(tx, bans, {"guild_id": guild_id, "user_id": member})
    elif rows.delete(tx, bans, guild_id=guild_id, user_id=member):
        erasures.mark(tx, bans)
