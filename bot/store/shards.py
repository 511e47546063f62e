"""When each shard was last known to be up, and what an outage does to its games as a whole."""

from typing import Any

from sqlalchemy import ColumnElement, case, func, select, update

from ..core.clock import HOUR, LEAST_AFTER_TROUBLE, MINUTE, SECOND
from ..core.game import PLAYER_TURN
from .tables import games, shards
from .transaction import Transaction

Shard = tuple[int, int]  # These are its id, and the number of shards over all processes.

_c = games.c


def owns(shard: Shard) -> ColumnElement[bool]:
    """Return the condition that a game belongs to `shard`."""
    return _c.guild_id // 2**22 % shard[1] == shard[0]


def last_seen(tx: Transaction, shard: Shard) -> tuple[int, bool]:
    """Return when a shard was last seen, and whether it had then finished all its work."""
    row = tx.get(shards, id=shard[0])
    return (row["seen_at"], bool(row["stopped"])) if row else (0, False)


def mark_seen(tx: Transaction, shard: Shard, now: int, stopped: bool) -> None:
    """Record that a shard is up."""
    tx.put(shards, {"id": shard[0], "seen_at": now, "stopped": stopped})


def last_token_expiry(tx: Transaction, shard: Shard, latest: int) -> int | None:
    """Return the last time before `latest` at which one of the shard's tokens expires."""
    live = _c.due_at.is_not(None), _c.token_expires < latest
    query = select(func.max(_c.token_expires)).where(*live, owns(shard))
    return tx.execute(query).scalar()


def doubt_unconfirmed(tx: Transaction, shard: Shard, now: int, until: int) -> None:
    """Pause and repaint the games that are behind, or whose last answer was not confirmed."""
    paused_at = func.coalesce(_c.paused_at, case((_c.ended_at.is_(None), _c.moved_at)))
    changes = {"paused_at": paused_at, "repaint_at": now, "doubt_until": until}
    for which in (_c.repaint_at.is_not(None), _c.due_at.is_not(None) & _c.assumed_shown):
        tx.execute(update(games).where(which, owns(shard)).values(changes))


def restart_waits(tx: Transaction, shard: Shard, now: int, doubt_until: int) -> None:
    """Have every retry go now, and every wait for a late edit last until `doubt_until`."""
    behind = update(games).where(_c.repaint_at.is_not(None), owns(shard))
    tx.execute(behind.where(_c.repaint_at > now).values(repaint_at=now))
    tx.execute(behind.where(_c.doubt_until.is_not(None)).values(doubt_until=doubt_until))


def extend_deadlines(tx: Transaction, shard: Shard, began: int, ended: int) -> None:
    """Apply `deadline_after_trouble` to every running clock, in one statement however many.

    A board is repainted unless its deadline is far off and has hardly moved. That repaint is
    backdated, so that boards which lack a move go before it.
    """
    least, greatest = (func.min, func.max) if tx.is_sqlite else (func.least, func.greatest)
    under_way = _c.ended_at.is_(None) & _c.moves.contains(" ")
    turn = case((_c.level != "", PLAYER_TURN), (under_way, _c.move_clock), else_=_c.invite_clock)
    deadline = ended + least(
        turn, greatest(_c.deadline - began, LEAST_AFTER_TROUBLE, ended - began)
    )
    noticeable = case((deadline - ended > HOUR, MINUTE), else_=SECOND)
    shows = (func.abs(deadline - _c.deadline) >= noticeable) & (_c.level == "")
    changes: dict[str, Any] = {
        "deadline": deadline,
        "due_at": least(_c.due_at, deadline),
        "repaint_at": case((shows, ended - MINUTE), else_=_c.repaint_at),
        "version": case((shows, _c.version + 1), else_=_c.version),
    }
    running = _c.due_at.is_not(None), _c.deadline.is_not(None), _c.paused_at.is_(None)
    tx.execute(update(games).where(*running, owns(shard)).values(changes))
