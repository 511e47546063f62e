"""The next game on the same message."""

from ..core.board import other
from ..core.levels import next_level
from .clock import Clock
from .ending import Reason
from .game import Game, Series
from .refusals import Refused, Why
from .seats import COMPUTER, FORGOTTEN, Seats


def is_possible(game: Game) -> bool:
    """Tell whether the same two could play again."""
    agreed = game.both_moved or game.is_rematch
    return bool(game.ending) and agreed and not game.seats.has(FORGOTTEN)


def score(game: Game) -> tuple[int, int, int]:
    """Return the games won by X's member, won by O's, and tied, this one included."""
    x_wins, o_wins, ties, *_ = game.series
    tied = game.ending is not None and game.ending.reason is Reason.TIE
    return x_wins + (game.winner == 1), o_wins + (game.winner == 2), ties + tied


def press(game: Game, member: int, game_id: int, clock: Clock, now: int) -> Game:
    """Offer a rematch or, if it is then agreed, return it: a new game with the sides swapped."""
    seats, offer = game.seats, game.series.offer
    player = seats.player_of(member)
    if not is_possible(game):
        raise Refused(Why.NO_REMATCH)
    if offer == player:
        raise Refused(Why.ALREADY_OFFERED, member=seats.of(other(player)))
    if not (offer or seats.level):
        return game._replace(series=game.series._replace(offer=player)).with_new_turn(now)
    x_wins, o_wins, ties = score(game)
    seats = Seats(seats.o, seats.x, other(offer or player), seats.level)
    clock, series = clock.at_pace(game.clock.pace), Series(o_wins, x_wins, ties)
    return Game(game_id, game.mode, seats, clock, game.message, series, version=game.version).begun(
        now
    )


def step_up(game: Game, member: int, game_id: int, now: int) -> Game:
    """Return a fresh game against the computer's next level."""
    game.seats.player_of(member)
    if not (game.ending and (level := next_level(game.seats.level))):
        raise Refused(Why.UNKNOWN_BUTTON)
    seats = Seats(member, COMPUTER, 1, level)
    return Game(game_id, game.mode, seats, game.clock, game.message, version=game.version).begun(
        now
    )


def handed_over(game: Game, next_id: int) -> Game:
    """Return a game whose message now belongs to the next."""
    series = game.series._replace(offer=0, next_id=next_id)
    game = game._replace(series=series, version=game.version + 1).with_clock(deadline=None)
    return game.with_message(token=None, shown_version=game.version, due_at=game.discard_at)
