"""Which games the loop is due to visit."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Update, case, literal, select

from ..game.clock import GRACE, MINUTE, RETRY
from ..game.game import IDLE_LIFE
from .rows import Transaction
from .tables import games

_c = games.c
_behind = _c.shown_version != _c.version


class Shards(NamedTuple):
    """Some shards, and how many there are over all processes."""

    ids: Collection[int]
    total: int


class Due(NamedTuple):
    """A game that has come due, and how its board can be reached."""

    id: int
    guild_id: int
    channel_id: int
    token_expires: int | None


def next_due(tx: Transaction, shards: Shards) -> int | None:
    """Return when one of these shards' games is next due."""
    return tx.execute(select(_c.due_at).where(_of(shards)).order_by(_c.due_at).limit(1)).scalar()


def due(tx: Transaction, shards: Shards, up: Shards, now: int, limit: int) -> list[Due]:
    """Return the games that have come due: the latest first, ahead of any backlog.

    On a shard that is not `up`, only a board that is behind comes due.
    """
    query = select(_c.id, _c.guild_id, _c.channel_id, _c.token_expires).limit(limit)
    wanted = _c.due_at <= now, _of(up) | _of(shards) & _behind
    return [Due._make(row) for row in tx.execute(query.where(*wanted).order_by(_c.due_at.desc()))]


def set_aside(tx: Transaction, game_id: int) -> None:
    """Take a row out of the loop's sight, and leave the game in it as it is."""
    tx.execute(games.update().filter_by(id=game_id).values(due_at=None, token=None))


def fit_to_clock(tx: Transaction, shards: Shards, now: int, jumped: int) -> None:
    """Mend the times that were stored by a clock which has since `jumped` forward, or by another.

    A row that is locked is passed over.
    """
    start = literal(now, BigInteger)
    under_way = _c.ended_at.is_(None) & _c.moves.contains(" ")
    turn = case((_c.level != "", IDLE_LIFE), (under_way, _c.move_clock), else_=_c.invite_clock)

    # A board that is behind keeps what was left of its wait, but no more than a whole one.
    whole_wait = case((~_c.out_of_reach, RETRY), (turn < MINUTE, MINUTE), else_=turn)
    latest = start + whole_wait
    shifted = _c.due_at + literal(jumped, BigInteger)
    due_at = case((shifted < start, start), (shifted < latest, shifted), else_=latest)
    tx.execute(_update(_of(shards), _behind).values(due_at=due_at))

    # A board that shows more than a whole turn is shown again.
    too_late = ~_behind, _c.level == "", _c.deadline > start + turn + GRACE
    tx.execute(_update(_of(shards), *too_late).values(version=_c.version + 1, due_at=now))


def _of(shards: Shards) -> ColumnElement[bool]:
    return _c.due_at.is_not(None) & (_c.guild_id // 2**22 % shards.total).in_(shards.ids)


def _update(*where: ColumnElement[bool]) -> Update:
    free = select(_c.id).where(*where).with_for_update(skip_locked=True)
    return games.update().where(_c.id.in_(free))
