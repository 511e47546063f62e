"""What the loop does with a game that has come due: warn, remind, time out, show or delete it."""

from typing import NamedTuple

from ..game import turns
from ..game.clock import DAY, LastOutage
from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.post import PostKind
from ..game.timers import (
    clock_due_at,
    reminder_due_at,
    warning_time,
    with_board_out_of_reach,
    with_next_due_time,
)
from ..store import counters, games, schedule
from ..store.rows import Transaction
from ..store.schedule import DueGame, Shards
from .changes import Change, refresh, store_change

MAX_OVERTIME = 7 * DAY  # a turn that outages have stretched by this much ends with no result

# A cup's visit begins at once, and makes a call or two. The daily posts wait in a queue, which
# must not run out before the next poll.
POSTS_PER_POLL: dict[PostKind, int] = {"cup": 10, "daily": 40}


class NeedsBoardCheck(NamedTuple):
    """The game is about to end, but the caller first has to ask Discord if it can be played."""

    game: Game


class Poll(NamedTuple):
    """The games and posts that are due now, and the time at which anything is next due."""

    due_games: list[DueGame]
    due_post_ids: dict[PostKind, list[int]]
    next_at: int | None


def poll(tx: Transaction, shards: Shards, connected: Shards, now: int, limit: int) -> Poll:
    """Return what is due in these shards, and delete the counters that have expired."""
    next_expiry = counters.next_expiry(tx)
    if next_expiry and next_expiry <= now:
        counters.prune(tx, now)
    times = [next_expiry, schedule.next_due(tx, shards)]
    due_post_ids = {}
    for kind, post_limit in POSTS_PER_POLL.items():
        next_post = schedule.next_post_due(tx, kind, shards)
        times.append(next_post)
        if next_post is not None and next_post <= now:
            due_post_ids[kind] = schedule.due_posts(tx, kind, connected, now, post_limit)
    return Poll(
        due_games=schedule.due_games(tx, shards, connected, now, limit),
        due_post_ids=due_post_ids,
        next_at=min((time for time in times if time is not None), default=None),
    )


def step(
    tx: Transaction, game: Game, now: int, outage: LastOutage, playable: bool | None = None
) -> Change | NeedsBoardCheck | None:
    """Do the first thing that a game is due for.

    After NeedsBoardCheck, call this again with `playable`: whether the board can be pressed.
    """
    if game.message.due_at is None or game.message.due_at > now:
        return None
    if game.delete_at and game.delete_at <= now:
        games.delete(tx, game.id)
        return None
    deadline = game.clock.deadline
    if deadline is None:
        return refresh(tx, game, now)

    fair_deadline = outage.fair_deadline(game.turn_length)
    if game.message.out_of_reach and fair_deadline <= now:
        return NeedsBoardCheck(game)

    waits_for_bot = game.board_is_stale or game.computer_to_move
    needs_more_time = fair_deadline > deadline
    is_overdue = deadline > game.clock.moved_at + game.turn_length + MAX_OVERTIME
    if is_overdue and (waits_for_bot or needs_more_time):
        return store_change(tx, game, _abandoned(game, now, Remark.OVERDUE), now)
    if waits_for_bot:
        return store_change(tx, game, game.with_clock(deadline=now + game.turn_length), now)

    remind_at = reminder_due_at(game)
    if remind_at and remind_at <= now < deadline:
        return _remind(tx, game)
    if clock_due_at(game) > now:  # so it came due because its token has expired
        games.save(tx, with_next_due_time(game.with_message(token=None)))
        return None
    if needs_more_time or (game.can_lose_on_time and not game.clock.warned):
        extended = _extended_or_warned(game, max(deadline, fair_deadline), now)
        return store_change(tx, game, extended, now)

    if game.can_lose_on_time and playable is None:
        return NeedsBoardCheck(game)
    if game.can_lose_on_time and not playable:
        games.save(tx, with_board_out_of_reach(game.with_next_version(), now))
        return None
    return store_change(tx, game, turns.time_out(game, now), now)


def end_if_out_of_reach(tx: Transaction, game: Game, now: int) -> Change | None:
    """End a game with no result, if its board is still out of reach."""
    if not game.message.out_of_reach:
        return None
    return store_change(tx, game, _abandoned(game, now, Remark.NO_BOARD), now)


def _extended_or_warned(game: Game, deadline: int, now: int) -> Game:
    """Return a game with a deadline that leaves time for a warning, and warned if that is due."""
    deadline = max(deadline, now + warning_time(game))
    extended = game.with_clock(deadline=deadline, warned=False)
    warns_now = game.can_lose_on_time and clock_due_at(extended) <= now
    return extended.with_clock(warned=warns_now)


def _abandoned(game: Game, now: int, remark: Remark) -> Game:
    """Return a game ended with no result or, if it had already ended, with its offer withdrawn."""
    if game.ending:
        return game.without_offer()
    return game.ended(Reason.VOID, now, remark=remark)


def _remind(tx: Transaction, game: Game) -> Change:
    """Ping the player to move. The board looks the same afterwards, so it is not made stale."""
    reminded = with_next_due_time(game.with_clock(reminded=True))
    games.save(tx, reminded)
    return Change(game, reminded, pings=(game.seat_to_move,))
