"""Records and head-to-head totals: running sums, so that no query walks the games."""

from sqlalchemy import Integer, bindparam, func, select, tuple_

from bot.core.ratings import Record
from bot.store.tables import RANKED, records, rivals
from bot.store.transaction import Row, Transaction

_c = records.c
_ladder = (_c.guild_id == bindparam("guild_id"), _c.mode == bindparam("mode"), RANKED)
_LEADERS = (
    select(records)
    .where(*_ladder)
    .order_by(_c.mu.desc(), _c.user_id.desc())
    .limit(bindparam("limit", type_=Integer))
    .offset(bindparam("offset", type_=Integer))
)
_AHEAD = select(func.count().label("ahead")).where(
    *_ladder, tuple_(_c.mu, _c.user_id) > tuple_(bindparam("mu"), bindparam("user_id"))
)


def record(tx: Transaction, member: int, guild_id: int, mode: str, level: str = "") -> Record:
    """Return one record, which is blank if the member has none."""
    row = tx.get(records, user_id=member, guild_id=guild_id, mode=mode, level=level)
    return Record(**row) if row else Record(member, guild_id, mode, level)


def records_of(tx: Transaction, member: int, guild_id: int) -> list[Record]:
    """Return all of a member's records in one server."""
    return [Record(**row) for row in tx.find(records, user_id=member, guild_id=guild_id)]


def save(tx: Transaction, record: Record) -> None:
    """Store a record."""
    tx.put(records, vars(record))


def leaders(tx: Transaction, guild_id: int, mode: str, offset: int, limit: int) -> list[Record]:
    """Return a stretch of the leaderboard."""
    rows = tx.rows(_LEADERS, guild_id=guild_id, mode=mode, offset=offset, limit=limit)
    return [Record(**row) for row in rows]


def place(tx: Transaction, record: Record) -> int:
    """Return a ranked record's place on its leaderboard, from 1."""
    return int(tx.rows(_AHEAD, **vars(record))[0]["ahead"]) + 1


def head_to_head(tx: Transaction, member: int, rival: int, guild_id: int) -> tuple[int, int, int]:
    """Return `member`'s wins, losses and ties against `rival`."""
    row = _rivalry(tx, member, rival, guild_id)
    mine, theirs = ("low_wins", "high_wins") if member < rival else ("high_wins", "low_wins")
    return row[mine], row[theirs], row["ties"]


def count_meeting(tx: Transaction, x_id: int, o_id: int, guild_id: int, winner: int | None) -> None:
    """Add a game that the member `winner`, or nobody, won to a pair's head-to-head."""
    row = _rivalry(tx, x_id, o_id, guild_id)
    row[{row["low_id"]: "low_wins", row["high_id"]: "high_wins", None: "ties"}[winner]] += 1
    tx.put(rivals, row)


def erase_member(tx: Transaction, member: int) -> None:
    """Delete a member's standings in every server."""
    tx.delete(records, user_id=member)
    tx.delete(rivals, low_id=member)
    tx.delete(rivals, high_id=member)


def erase_server(tx: Transaction, guild_id: int) -> None:
    """Delete a server's standings."""
    tx.delete(records, guild_id=guild_id)
    tx.delete(rivals, guild_id=guild_id)


def _rivalry(tx: Transaction, one: int, two: int, guild_id: int) -> Row:
    key = {"low_id": min(one, two), "high_id": max(one, two), "guild_id": guild_id}
    return tx.get(rivals, **key) or key | {"low_wins": 0, "high_wins": 0, "ties": 0}
