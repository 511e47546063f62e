"""Stores a changed game, together with everything that follows from the change."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ..game import rematch
from ..game.clock import DAY, RETRY
from ..game.ending import Reason
from ..game.game import Game
from ..store import bans, cursors, games, games_channels, posts
from ..store.rows import Transaction
from . import limits, pings, results

T = TypeVar("T")

# A service function that is given a transaction, a locked game and the time. It returns a Change
# if there is something to show.
Action = Callable[[Transaction, Game, int], T]


class Change(NamedTuple):
    """What a transaction did to a game: all that is needed to show it and announce it."""

    before: Game | None  # the game that the message showed before, if there was one
    game: Game  # as it is now stored
    pings: tuple[int, ...] = ()  # the members to ping, as they have probably looked away
    outdated_ping: int | None = None  # the id of a ping to delete
    others: tuple["Change", ...] = ()  # other games that ended in the same transaction
    seat_taken_in: Game | None = None  # if a member took a seat: the game, for the seat checks

    @property
    def began(self) -> bool:
        """Whether the game is new."""
        return self.before is None or self.before.id != self.game.id

    @property
    def ended(self) -> bool:
        """Whether the game has just ended."""
        return bool(self.game.ending and self.before and not self.before.ending)

    @property
    def changed_cup_id(self) -> int | None:
        """The id of the game's cup, if its bracket has to show this change."""
        has_moved = self.before is not None and self.before.message.id != self.game.message.id
        if self.game.cup and (self.ended or has_moved):
            return self.game.cup.cup_id
        return None

    @property
    def changes_daily_post(self) -> bool:
        """Whether the server has a daily post, whose standings have to show this change."""
        settings = self.game.settings
        ending = self.game.ending
        is_counted_in_month = self.ended and ending is not None and ending.x_change is not None
        return (
            is_counted_in_month and bool(settings.channel) and self.game.mode == settings.main_mode
        )


def store_change(
    tx: Transaction, before: Game | None, game: Game, now: int, actor: int = 0
) -> Change:
    """Store a changed game. `actor` is the member who made the change, if one did.

    Every ending passes through here, in the transaction that made it, so it counts exactly once.
    The game is stored as stale and due after RETRY, so the loop shows it if nothing else does.
    """
    change = Change(before, game)
    if cup_id := change.changed_cup_id:
        posts.make_due(tx, cup_id)
    if change.ended:
        game = _count_ending(tx, game, now)
    if Change(before, game).changes_daily_post:
        games_channels.make_due(tx, game.message.guild_id)
    if before and game.settings.channel and _is_first_move_today(before, game, now):
        games_channels.mark_played(tx, game.message.guild_id)

    if before:
        change = change._replace(
            pings=pings.recipients(tx, before, game, actor, now),
            outdated_ping=pings.outdated(before, game),
        )
    if change.outdated_ping:
        game = game._replace(ping_id=None)

    if before and change.ended:
        previous = _game_to_restore(tx, game)
        if previous:
            restored = _restore(tx, previous, before, game, now)
            return restored._replace(others=(change,))

    if rematch.is_possible(game) and bans.among(tx, game.message.guild_id, game.seats.members):
        game = game._replace(host_options=game.host_options._replace(rematch=False))
    if before and before.board_is_stale and game.clock.deadline:
        # The player may not have seen their turn yet, so it starts again.
        game = game.with_clock(deadline=now + game.turn_length, warned=False)
    game = game.with_next_version().with_message(out_of_reach=False, due_at=now + RETRY)

    if change.ended and game.ending and game.has_result:
        cursor = cursors.take_next(tx, now)
        game = game._replace(ending=game.ending._replace(cursor=cursor))
    if change.began:
        games.insert(tx, game)
    else:
        games.save(tx, game)
    return change._replace(game=game)


def refresh(tx: Transaction, game: Game, now: int) -> Change | None:
    """Have a game shown again as it is, unless a rematch has taken over its message."""
    if game.series.next_id:
        return None
    return store_change(tx, game, game, now)


def _count_ending(tx: Transaction, game: Game, now: int) -> Game:
    """Count a game that has just ended: in the standings, or as a challenge that went unplayed."""
    assert game.ending
    if game.has_result:
        return game._replace(ending=results.count(tx, game, game.ending, now))
    if game.ending.reason is not Reason.VOID:
        limits.count_unplayed(tx, game, game.ending.reason, now)
    return game


def _is_first_move_today(before: Game, game: Game, now: int) -> bool:
    """Return whether a change is a game's first move of this UTC day."""
    if len(game.moves) <= len(before.moves):
        return False
    return not before.moves or before.clock.moved_at // DAY != now // DAY


def _game_to_restore(tx: Transaction, ended: Game) -> Game | None:
    """Return the game before a rematch that has ended unplayed, locked. Otherwise return None."""
    if ended.is_binding or not ended.series.previous_id:
        return None
    return games.lock(tx, ended.series.previous_id, wait=False)


def _restore(tx: Transaction, previous: Game, before: Game, unplayed: Game, now: int) -> Change:
    """Store an unplayed rematch, and give its message back to the `previous` game.

    `before` is the rematch before it ended, and so says what the message shows now.
    """
    games.save(tx, rematch.replaced_by(unplayed, previous.id))
    on_message = previous._replace(message=before.message, version=before.version)
    restored = on_message._replace(message=unplayed.message)
    restored = restored.with_series(next_id=None, called_off=True)
    return store_change(tx, on_message, restored, now)
