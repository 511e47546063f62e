"""What a host is told. An id is None for the computer, an open seat or a forgotten member."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..core.board import other
from ..game.ending import Ending, Remark
from ..game.game import Game
from ..service.results import Change
from . import metrics

State = Literal["waiting", "playing", "finished", "cancelled"]


@dataclass(frozen=True)
class Result:
    """How a game was won or tied."""

    game_id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    mode: str
    level: str | None  # None between people
    x_id: int | None
    o_id: int | None
    winner: int | None  # 1 for X, 2 for O, None for a tie
    winner_id: int | None
    loser_id: int | None
    reason: str  # "line", "tie", "time" or "resigned"
    rated: bool
    moves: tuple[int, ...]


@dataclass(frozen=True)
class GameInfo:
    """A game, as it stood when it was read."""

    id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    mode: str
    level: str | None  # None between people
    x_id: int | None
    o_id: int | None
    note: str | None
    state: State
    result: Result | None


@dataclass(frozen=True)
class ModeStats:
    """A member's results in one mode, against people or against one level of the computer."""

    mode: str
    level: str | None
    wins: int
    losses: int
    ties: int
    streak: int
    rating: int | None  # None before the first rated game


@dataclass(frozen=True)
class Standing:
    """A line of a leaderboard."""

    place: int
    user_id: int
    rating: int
    wins: int
    losses: int
    ties: int
    gain: int | None = None  # in a month's leaderboard


def info(game: Game) -> GameInfo:
    """Return what a host may know of a game."""
    ids = {game.seats.player_of(member): member for member in game.seats.members}
    where = game.id, game.message.guild_id or None, game.message.channel_id, game.message.id
    shared = *where, game.mode, game.seats.level or None, ids.get(1), ids.get(2)
    if game.ending and game.has_result:
        result = Result(*shared, *_outcome(game.ending, ids), game.moves)
        return GameInfo(*shared, game.terms.note, "finished", result)
    state: State = "cancelled" if game.ending else "playing" if game.accepted else "waiting"
    return GameInfo(*shared, game.terms.note, state, None)


def announce(dispatch: Callable[[str, object], None], change: Change) -> None:
    """Count a game that began or ended, and send the host its event."""
    before, game = change.before, change.game
    if change.began:
        metrics.GAMES_STARTED.labels(game.mode).inc()
    if game.accepted and (change.began or (before and not before.accepted)):
        dispatch("tictactoe_start", info(game))
    if change.ended and game.ending:
        metrics.GAMES_ENDED.labels(game.mode, game.ending.reason).inc()
        ended = info(game)
        dispatch("tictactoe_end" if ended.result else "tictactoe_cancel", ended.result or ended)


def _outcome(
    ending: Ending, ids: dict[int, int]
) -> tuple[int | None, int | None, int | None, str, bool]:
    rated = ending.x_change is not None and ending.remark != Remark.PAIR_LIMIT
    winner = ending.winner
    return winner or None, ids.get(winner), ids.get(other(winner)), str(ending.reason), rated
