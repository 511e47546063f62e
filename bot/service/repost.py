"""/ttt board: bringing a game down to a new message."""

from ..game import turns
from ..game.clock import MINUTE
from ..game.game import Game
from ..game.message import Token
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


def claim(tx: Transaction, game_id: int, member: int, now: int) -> Game:
    """Return a game that `member` may repost now, and start the wait before the next time."""
    if (game := games.lock(tx, game_id)) is None or game.ending:
        raise Refused(Why.GAME_OVER)
    game.seats.player_of(member)
    if (last := counters.get(tx, f"moved {game.id}", now)).total:
        raise Refused(Why.MOVED_LATELY, when=last.expires, boards=[game.message])
    counters.add(tx, f"moved {game.id}", now, expires=now + COOLDOWN)
    return game


def move(tx: Transaction, game: Game, now: int, message_id: int, token: Token) -> Change:
    """Hand a game to the new message that is the response to `token`."""
    turns.check_open(game)
    moved = game.with_message(id=message_id, earlier_id=message_id - 1, token=token)
    return store_change(tx, game, moved.with_clock(warned=False), now)
