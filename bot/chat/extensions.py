"""What the host and its extensions are told."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core.board import other
from ..game.ending import Ending, Remark
from ..game.game import Game
from ..service.results import Change
from . import metrics


@dataclass(frozen=True)
class Result:
    """The argument of the `tictactoe_end` event. The computer's id is None."""

    game_id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    mode: str
    level: str | None  # None between people
    x_id: int | None
    o_id: int | None
    winner: int | None  # 1 for X, 2 for O, and None for a tie
    winner_id: int | None
    loser_id: int | None
    reason: str  # "line", "tie", "time" or "resigned"
    rated: bool
    moves: tuple[int, ...]


def announce(dispatch: Callable[[str, Result], None], change: Change) -> None:
    """Count a game that began or ended, and send `tictactoe_end` if it has a result."""
    game = change.game
    if change.began:
        metrics.GAMES_STARTED.labels(game.mode).inc()
    if change.ended and game.ending:
        metrics.GAMES_ENDED.labels(game.mode, game.ending.reason).inc()
        if game.has_result:
            dispatch("tictactoe_end", _result(game, game.ending))


def _result(game: Game, ending: Ending) -> Result:
    ids = {game.seats.player_of(member): member for member in game.seats.members}
    return Result(
        game_id=game.id,
        guild_id=game.message.guild_id or None,
        channel_id=game.message.channel_id,
        message_id=game.message.id,
        mode=game.mode,
        level=game.seats.level or None,
        x_id=ids.get(1),
        o_id=ids.get(2),
        winner=ending.winner or None,
        winner_id=ids.get(ending.winner),
        loser_id=ids.get(other(ending.winner)),
        reason=str(ending.reason),
        rated=ending.x_change is not None and ending.remark != Remark.PAIR_LIMIT,
        moves=game.moves,
    )
