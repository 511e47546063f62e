"""Records and head-to-head totals: running sums, so that no query walks the games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor

from sqlalchemy import bindparam, select

from ..core.geometry import other
from ..game.ratings import RANKED_AFTER, Record
from . import erasures, locks, rows
from .rows import Transaction
from .tables import months, rating_buckets, records, rivals

_c = records.c
_of_members = select(records).where(
    _c.user_id.in_(bindparam("members", expanding=True)),
    *(_c[name] == bindparam(name) for name in ("guild_id", "mode", "level")),
)


def records_for(
    tx: Transaction, members: Sequence[int], guild_id: int, mode: str, level: str = ""
) -> list[Record]:
    """Return each member's record, which is blank if they have none."""
    key = {"members": members, "guild_id": guild_id, "mode": mode, "level": level}
    found = {row.user_id: Record(*row) for row in tx.execute(_of_members, key)}
    return [found.get(member) or Record(member, guild_id, mode, level) for member in members]


def records_of(tx: Transaction, /, member: int, **where: int) -> list[Record]:
    """Return all of a member's records, or those in the server that `guild_id` names."""
    return [Record(*row) for row in tx.execute(select(records).filter_by(user_id=member, **where))]


def save(tx: Transaction, changed: Sequence[Record], before: Sequence[Record] = ()) -> None:
    """Store records, given how they were `before`. The caller has locked their members."""
    rows.put(tx, records, *map(vars, changed))
    _move_between_buckets(tx, leaving=before, joining=changed)


def unrank(tx: Transaction, leaving: Iterable[Record]) -> None:
    """Stop counting records that are about to be deleted."""
    _move_between_buckets(tx, leaving, joining=())


def head_to_head(tx: Transaction, member: int, rival: int, guild_id: int) -> tuple[int, int, int]:
    """Return `member`'s wins, losses and ties against `rival`."""
    low, high = sorted((member, rival))
    row = rows.get(tx, rivals, low_id=low, high_id=high, guild_id=guild_id)
    mine, theirs = ("low_wins", "high_wins") if member < rival else ("high_wins", "low_wins")
    return (row[mine], row[theirs], row["ties"]) if row else (0, 0, 0)


def count_meeting(tx: Transaction, x: int, o: int, guild_id: int, winner: int) -> None:
    """Add a game that player `winner`, or nobody, won to a pair's head-to-head."""
    (low, low_player), (high, high_player) = sorted([(x, 1), (o, 2)])
    counts = {"low_wins": low_player, "high_wins": high_player, "ties": 0}
    row = {name: int(player == winner) for name, player in counts.items()}
    rows.add(tx, rivals, row | {"low_id": low, "high_id": high, "guild_id": guild_id})


def count_month(
    tx: Transaction, month: int, pair: Sequence[Record], gains: Sequence[int], winner: int
) -> None:
    """Add a rated game to its month. X comes first."""
    counts = [
        {"user_id": each.user_id, "guild_id": each.guild_id, "mode": each.mode, "month": month}
        | {"gain": gain, "wins": int(winner == player), "losses": int(winner == other(player))}
        | {"ties": int(not winner)}
        for player, each, gain in zip((1, 2), pair, gains, strict=True)
    ]
    rows.add(tx, months, *counts)


def erase_member(tx: Transaction, member: int, **where: int) -> None:
    """Delete a member's standings in every server, or in the one that `guild_id` names."""
    locks.members(tx, member)
    locks.members(
        tx, member, in_servers={each.guild_id for each in records_of(tx, member, **where)}
    )
    unrank(tx, records_of(tx, member, **where))
    theirs = (rivals.c.low_id == member) | (rivals.c.high_id == member)
    tx.execute(rivals.delete().where(theirs).filter_by(**where))
    for table in months, records:
        tx.execute(table.delete().filter_by(user_id=member, **where))
    erasures.mark(tx, rivals, months, records)


def _move_between_buckets(
    tx: Transaction, leaving: Iterable[Record], joining: Iterable[Record]
) -> None:
    changes: Counter[tuple[int, str, int]] = Counter()
    for step, group in ((-1, leaving), (1, joining)):
        for each in group:
            if each.rated >= RANKED_AFTER:
                changes[each.guild_id, each.mode, floor(each.mu)] += step
    if moved := [
        {"guild_id": guild_id, "mode": mode, "rung": bucket, "members": change}
        for (guild_id, mode, bucket), change in sorted(changes.items())
        if change
    ]:
        rows.add(tx, rating_buckets, *moved)
