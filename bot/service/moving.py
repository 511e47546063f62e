"""/ttt board: bringing a game down to a new message."""

from ..core.clock import MINUTE
from ..core.game import Game
from ..core.post import Token
from ..core.refusals import Refused, Why
from ..store import counters, games
from ..store.transaction import Transaction
from .results import Update, store_change

COOLDOWN = MINUTE


def candidates(tx: Transaction, member: int, channel_id: int) -> list[Game]:
    """Return the member's open games in a channel, newest first."""
    here = [game for game in games.open_of(tx, member) if game.post.channel_id == channel_id]
    if not here:
        raise Refused(Why.NO_GAME_HERE)
    return sorted(here, key=lambda game: game.id, reverse=True)


def claim(tx: Transaction, game_id: int, member: int, now: int) -> Game:
    """Return a game that `member` may move now, and start the wait before its next move."""
    game = _open(games.get(tx, game_id))
    game.player_of(member)
    if (last := counters.get(tx, f"moved {game.id}", now)).total:
        raise Refused(Why.MOVED_LATELY, when=last.expires, boards=[game.post])
    counters.add(tx, f"moved {game.id}", now, expires=now + COOLDOWN)
    return game


def move(tx: Transaction, game: Game, now: int, message_id: int, token: Token) -> Update:
    """Hand a game to the new message that is the response to `token`."""
    post = _open(game).post.with_token(token)
    post = post._replace(
        message_id=message_id, earlier_message_id=post.message_id or message_id - 1
    )
    return store_change(tx, game, game._replace(post=post, warned=False), now)


def _open(game: Game | None) -> Game:
    if game is None or game.ending:
        raise Refused(Why.GAME_OVER)
    return game
