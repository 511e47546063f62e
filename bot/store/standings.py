"""Members' records, monthly records and head-to-head totals.

All are running totals, so that no query has to go through the games.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor

from sqlalchemy import bindparam, select

from ..core.geometry import other
from ..game.ratings import RANKED_AFTER, Record
from . import erasures, games_channels, locks, rows
from .rows import Transaction
from .tables import cup_wins, months, rating_buckets, records, rivals

_select_for_members = select(records).where(
    records.c.user_id.in_(bindparam("members", expanding=True)),
    records.c.guild_id == bindparam("guild_id"),
    records.c.mode == bindparam("mode"),
    records.c.level == bindparam("level"),
)


def records_for(
    tx: Transaction, members: Sequence[int], guild_id: int, mode: str, level: str = ""
) -> list[Record]:
    """Return each member's record in one server, mode and level. A newcomer gets a blank one."""
    key = {"members": members, "guild_id": guild_id, "mode": mode, "level": level}
    stored = {
        row["user_id"]: Record(**row) for row in tx.execute(_select_for_members, key).mappings()
    }
    return [
        stored.get(member) or Record(user_id=member, guild_id=guild_id, mode=mode, level=level)
        for member in members
    ]


def records_of(tx: Transaction, member: int, guild_id: int | None = None) -> list[Record]:
    """Return all of a member's records in one server or, with None, in every server."""
    query = select(records).filter_by(user_id=member, **_in_server(guild_id))
    return [Record(**row) for row in tx.execute(query).mappings()]


def save(tx: Transaction, changed: Sequence[Record], before: Sequence[Record] = ()) -> None:
    """Store records, given how they were `before`. The caller has locked their members."""
    rows.put(tx, records, *[vars(record) for record in changed])
    _update_buckets(tx, leaving=before, joining=changed)


def unrank(tx: Transaction, leaving: Iterable[Record]) -> None:
    """Take records that are about to be deleted out of the counts of ranked members."""
    _update_buckets(tx, leaving, joining=())


def head_to_head(tx: Transaction, member: int, rival: int, guild_id: int) -> tuple[int, int, int]:
    """Return a member's wins, losses and ties against a rival in one server."""
    low_id, high_id = sorted((member, rival))
    row = rows.get(tx, rivals, low_id=low_id, high_id=high_id, guild_id=guild_id)
    if row is None:
        return 0, 0, 0
    if member == low_id:
        return row["low_wins"], row["high_wins"], row["ties"]
    return row["high_wins"], row["low_wins"], row["ties"]


def count_head_to_head(tx: Transaction, x: int, o: int, guild_id: int, winner: int) -> None:
    """Add a game to two members' head-to-head totals. `winner` is a player, or 0 for a tie."""
    low_player = 1 if x < o else 2
    row = {
        "low_id": min(x, o),
        "high_id": max(x, o),
        "guild_id": guild_id,
        "low_wins": int(winner == low_player),
        "high_wins": int(winner == other(low_player)),
        "ties": int(winner == 0),
    }
    rows.add(tx, rivals, row)


def count_month(
    tx: Transaction, month: int, players: Sequence[Record], gains: Sequence[int], winner: int
) -> None:
    """Add a rated game to both members' monthly records. X comes first in `players` and `gains`."""
    totals = [
        {
            "user_id": record.user_id,
            "guild_id": record.guild_id,
            "mode": record.mode,
            "month": month,
            "gain": gain,
            "wins": int(winner == player),
            "losses": int(winner == other(player)),
            "ties": int(winner == 0),
        }
        for player, record, gain in zip((1, 2), players, gains, strict=True)
    ]
    rows.add(tx, months, *totals)


def erase_member(tx: Transaction, member: int, guild_id: int | None = None) -> None:
    """Delete a member's standings in one server or, with None, in every server."""
    locks.members(tx, member)
    servers = {record.guild_id for record in records_of(tx, member, guild_id)}
    locks.members(tx, member, in_servers=servers)
    unrank(tx, records_of(tx, member, guild_id))  # read again: a reset may have had that lock

    in_server = _in_server(guild_id)
    involves_member = (rivals.c.low_id == member) | (rivals.c.high_id == member)
    tx.execute(rivals.delete().where(involves_member).filter_by(**in_server))
    tx.execute(months.delete().filter_by(user_id=member, **in_server))
    tx.execute(records.delete().filter_by(user_id=member, **in_server))
    tx.execute(cup_wins.delete().filter_by(user_id=member, **in_server))
    erasures.mark(tx, rivals, months, records, cup_wins)
    for server in sorted(servers):
        games_channels.make_due(tx, server)


def _in_server(guild_id: int | None) -> dict[str, int]:
    """Return the arguments for `filter_by` that pick one server or, for None, every server."""
    return {} if guild_id is None else {"guild_id": guild_id}


def _update_buckets(tx: Transaction, leaving: Iterable[Record], joining: Iterable[Record]) -> None:
    """Keep the number of ranked members in each bucket right, as records move between them."""
    changes = _count_by_bucket(joining)
    changes.subtract(_count_by_bucket(leaving))
    changed_rows = [
        {"guild_id": guild_id, "mode": mode, "rung": bucket, "members": change}
        for (guild_id, mode, bucket), change in sorted(changes.items())
        if change
    ]
    if changed_rows:
        rows.add(tx, rating_buckets, *changed_rows)


def _count_by_bucket(members: Iterable[Record]) -> Counter[tuple[int, str, int]]:
    return Counter(
        (record.guild_id, record.mode, floor(record.mu))
        for record in members
        if record.rated >= RANKED_AFTER
    )
