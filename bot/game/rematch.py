"""The next game on the same message."""

from ..core.geometry import other
from ..core.levels import next_level
from .clock import GameClock
from .ending import Reason
from .game import Game, Series
from .refusals import Refused, Why
from .seats import COMPUTER, FORGOTTEN, Seats


def is_possible(game: Game) -> bool:
    """Tell whether the same two could play again."""
    agreed = (game.is_binding or game.is_rematch) and game.host_options.rematch
    return bool(game.ending) and agreed and not game.seats.has(FORGOTTEN)


def score(game: Game) -> tuple[int, int, int]:
    """Return the games won by X's member, won by O's, and tied, this one included."""
    x_wins, o_wins, ties, *_ = game.series
    tied = game.ending is not None and game.ending.reason is Reason.TIE
    return x_wins + (game.winner == 1), o_wins + (game.winner == 2), ties + tied


def other_mode(game: Game) -> str | None:
    """Return the mode to offer beside a rematch. In classic, good players always tie."""
    return "vanishing" if game.mode == "classic" and _tie_run(game) >= 2 else None


def press(
    game: Game, member: int, mode: str | None, game_id: int, clock: GameClock, now: int
) -> Game:
    """Offer a rematch, with None in the same mode, or if it is then agreed, return it."""
    player = game.seats.player_of(member)
    if not is_possible(game) or mode not in (None, other_mode(game)):
        raise Refused(Why.NO_REMATCH)
    offer = game.series.offer if game.series.offer_mode == mode else 0
    if offer == player:
        raise Refused(Why.ALREADY_OFFERED, member=game.seats.of(other(player)))
    offered = game.with_series(offer=offer or player, offer_mode=mode, called_off=False)
    if offer or game.seats.level:
        return following(offered, game_id, clock, now)
    return offered.with_new_turn(now)


def following(game: Game, game_id: int, clock: GameClock, now: int) -> Game:
    """Return the rematch that is on offer: a new game, with the sides swapped."""
    x_wins, o_wins, ties = score(game)
    seats = Seats(game.seats.o, game.seats.x, other(game.series.offer), game.seats.level)
    series = Series(o_wins, x_wins, ties, previous_id=game.id, tie_run=_tie_run(game))
    mode, clock = game.series.offer_mode or game.mode, clock.at_pace(game.clock.pace)
    return Game(
        game_id,
        mode,
        seats,
        clock,
        game.message,
        series,
        version=game.version,
        settings=game.settings,
    ).begun(now)


def step_up(game: Game, member: int, game_id: int, now: int) -> Game:
    """Return a fresh game against the computer's next level."""
    game.seats.player_of(member)
    if not (is_possible(game) and (level := next_level(game.seats.level))):
        raise Refused(Why.UNKNOWN_BUTTON)
    seats, series = Seats(member, COMPUTER, 1, level), Series(previous_id=game.id)
    harder = Game(
        game_id,
        game.mode,
        seats,
        game.clock,
        game.message,
        series,
        version=game.version,
        settings=game.settings,
    )
    return harder.begun(now)


def handed_over(game: Game, next_id: int) -> Game:
    """Return a game whose message now belongs to another."""
    game = game.without_offer().with_series(next_id=next_id)
    game = game._replace(version=game.version + 1, ping_id=None)
    return game.with_message(token=None, shown_version=game.version, due_at=game.discard_at)


def _tie_run(game: Game) -> int:
    return game.series.tie_run + 1 if game.has_result and not game.winner else 0
