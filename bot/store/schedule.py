"""Finds the games and posts that are due, and adjusts their times when the clock jumps."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Table, Update, case, literal, select

from ..game.clock import GRACE, LONG_AGO, RETRY, end_of_day
from ..game.game import IDLE_LIMIT
from ..game.post import HOLD, PostKind
from ..game.timers import MIN_OUT_OF_REACH_WAIT
from .rows import Transaction
from .tables import games, posts

_IDS_PER_MILLISECOND = 2**22  # Discord picks a server's shard by the time in its id

_board_is_stale = games.c.shown_version != games.c.version
_against_computer = games.c.level != ""
_both_moved = games.c.moves.contains(" ")
_turn_length = case(
    (_against_computer, IDLE_LIMIT),
    (games.c.ended_at.is_(None) & _both_moved, games.c.move_clock),
    else_=games.c.invite_clock,
)


class Shards(NamedTuple):
    """Some shards, and how many there are in all processes together."""

    ids: Collection[int]
    total: int

    def shard_of(self, guild_id: int) -> int:
        """Return the shard that serves a server."""
        return guild_id // _IDS_PER_MILLISECOND % self.total


class DueGame(NamedTuple):
    """A game that has come due, and how its board can be reached."""

    id: int
    guild_id: int
    channel_id: int
    token_expires: int | None


def next_due(tx: Transaction, shards: Shards) -> int | None:
    """Return the earliest time at which a game in these shards is due."""
    query = select(games.c.due_at).where(_scheduled_in(shards)).order_by(games.c.due_at).limit(1)
    return tx.execute(query).scalar()


def due_games(
    tx: Transaction, shards: Shards, connected: Shards, now: int, limit: int
) -> list[DueGame]:
    """Return the games that are due, latest first, so that a backlog delays no fresh deadline.

    In a shard that is not `connected` no clock may run out, so only stale boards are returned.
    """
    may_visit = _scheduled_in(connected) | (_scheduled_in(shards) & _board_is_stale)
    query = (
        select(games.c.id, games.c.guild_id, games.c.channel_id, games.c.token_expires)
        .where(games.c.due_at <= now, may_visit)
        .order_by(games.c.due_at.desc())
        .limit(limit)
    )
    return [DueGame(**row) for row in tx.execute(query).mappings()]


def next_post_due(tx: Transaction, kind: PostKind, shards: Shards) -> int | None:
    """Return the earliest time at which a post of one kind is due in these shards."""
    query = select(posts.c.due_at).filter_by(kind=kind).where(_in_shards(posts, shards))
    return tx.execute(query.order_by(posts.c.due_at).limit(1)).scalar()


def due_posts(tx: Transaction, kind: PostKind, shards: Shards, now: int, limit: int) -> list[int]:
    """Return the ids of the posts of one kind that are due and not held, earliest first."""
    query = (
        select(posts.c.id)
        .filter_by(kind=kind)
        .where(posts.c.due_at <= now, posts.c.held_until <= now, _in_shards(posts, shards))
        .order_by(posts.c.due_at)
        .limit(limit)
    )
    return list(tx.scalars(query))


def unschedule(tx: Transaction, game_id: int) -> None:
    """Stop the loop from visiting a game again. The game itself stays as it is."""
    tx.execute(games.update().filter_by(id=game_id).values(due_at=None, token=None))


def adjust_to_clock(tx: Transaction, shards: Shards, now: int, forward: int, back: int) -> None:
    """Correct the times that were stored by a clock other than the current one.

    `forward` and `back` are how far the clock is known to have jumped. Locked rows are skipped.
    """
    start = literal(now, BigInteger)

    # A stale board keeps what was left of its wait, but waits no longer than it would from now.
    longest_wait = case(
        (~games.c.out_of_reach, RETRY),
        (_turn_length < MIN_OUT_OF_REACH_WAIT, MIN_OUT_OF_REACH_WAIT),
        else_=_turn_length,
    )
    latest = start + longest_wait
    # A time that was stored since the jump must not move back, or a late edit could outlast it.
    is_from_before_jump_back = games.c.due_at > latest + GRACE
    shifted = case(
        (is_from_before_jump_back, games.c.due_at - literal(back, BigInteger)),
        else_=games.c.due_at + literal(forward, BigInteger),
    )
    due_at = case((shifted < start, start), (shifted < latest, shifted), else_=latest)
    is_waiting = _scheduled_in(shards) & _board_is_stale & (games.c.due_at != LONG_AGO)
    tx.execute(_update_unlocked(games, is_waiting).values(due_at=due_at))

    # A board that shows more time than a whole turn is made stale, and so gets a new deadline.
    shows_too_long = games.c.deadline > start + _turn_length + GRACE
    is_wrong = _scheduled_in(shards) & ~_board_is_stale & ~_against_computer & shows_too_long
    tx.execute(
        _update_unlocked(games, is_wrong).values(version=games.c.version + 1, due_at=LONG_AGO)
    )

    # A post is held for no longer than it would be from now.
    for kind, hold in HOLD.items():
        is_ours = _in_shards(posts, shards) & (posts.c.kind == kind)
        too_long = _update_unlocked(posts, is_ours & (posts.c.held_until > now + hold + GRACE))
        tx.execute(too_long.values(held_until=now + hold, due_at=now + hold))

    # A daily post waits no longer than until midnight.
    is_daily = _in_shards(posts, shards) & (posts.c.kind == "daily")
    too_late = _update_unlocked(posts, is_daily & (posts.c.due_at > end_of_day(now)))
    tx.execute(too_late.values(due_at=end_of_day(now)))


def _scheduled_in(shards: Shards) -> ColumnElement[bool]:
    """Return the condition that a game has a due time, and is in one of these shards."""
    return games.c.due_at.is_not(None) & _in_shards(games, shards)


def _in_shards(table: Table, shards: Shards) -> ColumnElement[bool]:
    """Return the condition that a row's server is in one of these shards."""
    shard = table.c.guild_id // _IDS_PER_MILLISECOND % shards.total
    return shard.in_(shards.ids)


def _update_unlocked(table: Table, condition: ColumnElement[bool]) -> Update:
    """Return an UPDATE of the rows that meet a condition, and that nobody else has locked."""
    unlocked = select(table.c.id).where(condition).with_for_update(skip_locked=True)
    return table.update().where(table.c.id.in_(unlocked))
