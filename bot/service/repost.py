"""Reposts a game on a new message: for /ttt board, or because its own can't be edited."""

from ..game import turns
from ..game.clock import MINUTE
from ..game.game import Game
from ..game.message import SentMessage
from ..game.refusals import Refused, Why
from ..store import counters, games
from ..store.rows import Transaction
from .changes import Change, store_change

COOLDOWN = MINUTE  # between two reposts of the same board


def games_in_channel(tx: Transaction, member: int, channel_id: int) -> list[Game]:
    """Return a member's open games in a channel, newest first. Refuse if there are none."""
    here = [game for game in games.open_of(tx, member) if game.message.channel_id == channel_id]
    if not here:
        raise Refused(Why.NO_GAME_HERE)
    return sorted(here, key=lambda game: game.id, reverse=True)


def game_to_repost(tx: Transaction, game_id: int, member: int, now: int) -> Game:
    """Return a game, and refuse if `member` may not repost its board now."""
    game = games.get(tx, game_id)
    if game is None:
        raise Refused(Why.GAME_OVER)
    _check_may_repost(tx, game, member, now)
    return game


def repost_for_member(
    tx: Transaction, game: Game, now: int, member: int, to: SentMessage, board_was_lost: bool
) -> Change:
    """Repost a game on a new message, for one of its players.

    A new warning gives the player to move more time. So they get one only if they did not cause
    the repost: their opponent made it before the deadline, or the old board could not be pressed.
    """
    _check_may_repost(tx, game, member, now)
    counters.add(tx, f"moved {game.id}", now, expires=now + COOLDOWN)
    reposted = _on_new_message(game, to)
    by_opponent = member != game.seat_to_move and now < (game.clock.deadline or 0)
    if by_opponent or board_was_lost:
        reposted = reposted.with_clock(warned=False)
    return store_change(tx, game, reposted, now)


def replace_unreachable_board(tx: Transaction, game: Game, now: int, to: SentMessage) -> Change:
    """Repost a game whose board is out of reach, on a message that the bot can edit."""
    turns.check_open(game)
    return store_change(tx, game, _on_new_message(game, to), now)


def _check_may_repost(tx: Transaction, game: Game, member: int, now: int) -> None:
    turns.check_open(game)
    game.seats.check_seated(member)
    recent_reposts = counters.get(tx, f"moved {game.id}", now)
    if recent_reposts.total:
        raise Refused(Why.MOVED_LATELY, when=recent_reposts.expires, boards=[game.message])


def _on_new_message(game: Game, message: SentMessage) -> Game:
    # Ids rise with time, so every message that the game has been on has a lower one.
    return game.with_message(id=message.id, earlier_id=message.id - 1, token=message.token)
