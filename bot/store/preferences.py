"""Servers' settings and bans, and members' opt-outs."""

from collections.abc import Sequence

from sqlalchemy import Table, bindparam, select

from ..game.preferences import SETTINGS, Preferences
from . import erasures, rows
from .rows import Transaction
from .tables import bans, opt_outs, servers

_DEFAULTS = Preferences()
_banned_among = select(bans.c.user_id).where(
    bans.c.guild_id == bindparam("guild_id"),
    bans.c.user_id.in_(bindparam("members", expanding=True)),
)


def of_server(tx: Transaction, guild_id: int) -> Preferences:
    """Return a server's settings."""
    row = rows.get(tx, servers, guild_id=guild_id)
    if row is None:
        return _DEFAULTS
    return Preferences(**{name: row[name] for name in SETTINGS})


def save(tx: Transaction, guild_id: int, chosen: Preferences) -> None:
    """Store a server's settings. One with only defaults has no row."""
    if chosen == _DEFAULTS:
        _erase(tx, servers, guild_id=guild_id)
    else:
        rows.put(tx, servers, {"guild_id": guild_id, **vars(chosen)})


def opted_out(tx: Transaction, member: int) -> bool:
    """Tell whether `member` has turned challenges off."""
    return rows.get(tx, opt_outs, user_id=member) is not None


def set_opted_out(tx: Transaction, member: int, out: bool) -> None:
    """Turn challenges to `member` off or on."""
    if out:
        rows.put(tx, opt_outs, {"user_id": member})
    else:
        _erase(tx, opt_outs, user_id=member)


def banned_among(tx: Transaction, guild_id: int, members: Sequence[int]) -> set[int]:
    """Return those of `members` who may not play in a server. Outside servers, all may."""
    if not guild_id:
        return set()
    return set(tx.scalars(_banned_among, {"guild_id": guild_id, "members": members}))


def banned(tx: Transaction, guild_id: int) -> list[int]:
    """Return everyone who may not play in a server."""
    return list(tx.scalars(select(bans.c.user_id).filter_by(guild_id=guild_id)))


def set_banned(tx: Transaction, guild_id: int, member: int, banned: bool) -> None:
    """Ban `member` from playing in a server, or lift that."""
    if banned:
        rows.put(tx, bans, {"guild_id": guild_id, "user_id": member})
    else:
        _erase(tx, bans, guild_id=guild_id, user_id=member)


def _erase(tx: Transaction, table: Table, **key: int) -> None:
    if tx.execute(table.delete().filter_by(**key)).rowcount:
        erasures.mark(tx, table)
