"""Moving a game to a new message: for /ttt board, or because its own can't be shown."""

from ..game import turns
from ..game.clock import MINUTE
from ..game.game import Game
from ..game.message import SentMessage
from ..game.refusals import Refused, Why
from ..store import counters, games
from ..store.rows import Transaction
from .results import Change, store_change

COOLDOWN = MINUTE


def candidates(tx: Transaction, member: int, channel_id: int) -> list[Game]:
    """Return the member's open games in a channel, newest first."""
    here = [game for game in games.open_of(tx, member) if game.message.channel_id == channel_id]
    if not here:
        raise Refused(Why.NO_GAME_HERE)
    return sorted(here, key=lambda game: game.id, reverse=True)


def movable(tx: Transaction, game_id: int, member: int, now: int) -> Game:
    """Return a game, and refuse if `member` may not move it now."""
    if (game := games.get(tx, game_id)) is None:
        raise Refused(Why.GAME_OVER)
    _check_movable(tx, game, member, now)
    return game


def bring_down(
    tx: Transaction, game: Game, now: int, member: int, to: SentMessage, board_was_lost: bool
) -> Change:
    """Move a game to a new message, for one of its players.

    The player to move is warned again, and so has more time, only if the board was taken from them.
    """
    _check_movable(tx, game, member, now)
    counters.add(tx, f"moved {game.id}", now, expires=now + COOLDOWN)
    by_opponent = member != game.seats.of(game.turn) and now < (game.clock.deadline or 0)
    moved = _moved(game, to)
    if by_opponent or board_was_lost:
        moved = moved.with_clock(warned=False)
    return store_change(tx, game, moved, now)


def rescue(tx: Transaction, game: Game, now: int, to: SentMessage) -> Change:
    """Move a game whose board could not be edited to a message that can be."""
    turns.check_open(game)
    return store_change(tx, game, _moved(game, to), now)


def _check_movable(tx: Transaction, game: Game, member: int, now: int) -> None:
    turns.check_open(game)
    game.seats.player_of(member)
    if (last := counters.get(tx, f"moved {game.id}", now)).total:
        raise Refused(Why.MOVED_LATELY, when=last.expires, boards=[game.message])


def _moved(game: Game, to: SentMessage) -> Game:
    return game.with_message(id=to.id, earlier_id=to.id - 1, token=to.token)
