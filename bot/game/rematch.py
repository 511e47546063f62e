"""Rematches: the next game on the same message, and the score between the two."""

from ..core.geometry import other
from ..core.levels import next_level
from .clock import GameClock
from .game import Game, Series
from .refusals import Refused, Why
from .seats import COMPUTER, FORGOTTEN, Seats

TIES_BEFORE_OTHER_MODE = 2


def is_possible(game: Game) -> bool:
    """Return whether a game has ended, and the same two could play again."""
    if not game.ending or not game.host_options.rematch or game.seats.has(FORGOTTEN):
        return False
    return game.is_binding or game.is_rematch


def score(game: Game) -> tuple[int, int, int]:
    """Return how many games X's member has won, O's member has won, and were tied, so far."""
    x_wins = game.series.x_wins
    o_wins = game.series.o_wins
    ties = game.series.ties
    if game.winner == 1:
        x_wins += 1
    elif game.winner == 2:
        o_wins += 1
    elif game.is_tie:
        ties += 1
    return x_wins, o_wins, ties


def other_mode(game: Game) -> str | None:
    """Return the mode to suggest beside Rematch, if any. In classic, good players always tie."""
    if game.mode == "classic" and _ties_in_a_row(game) >= TIES_BEFORE_OTHER_MODE:
        return "vanishing"
    return None


def request(
    game: Game, member: int, mode: str | None, new_id: int, clock: GameClock, now: int
) -> Game:
    """Return the game with `member`'s offer on it or, once both sides agree, the rematch.

    `mode` is None for the same mode again. The computer always agrees.
    """
    player = game.seats.player_of(member)
    if not is_possible(game) or mode not in (None, other_mode(game)):
        raise Refused(Why.NO_REMATCH)
    offered_by = game.series.offer if game.series.offer_mode == mode else 0
    if offered_by == player:
        raise Refused(Why.ALREADY_OFFERED, member=game.seats.of(other(player)))
    offered = game.with_series(offer=offered_by or player, offer_mode=mode, called_off=False)
    if offered_by or game.against_computer:
        return game_on_offer(offered, new_id, clock, now)
    return offered.with_new_turn(now)


def game_on_offer(game: Game, new_id: int, clock: GameClock, now: int) -> Game:
    """Return the rematch that a finished game offers: a new game, with the sides swapped."""
    x_wins, o_wins, ties = score(game)
    rematch = Game(
        id=new_id,
        mode=game.series.offer_mode or game.mode,
        seats=Seats(
            x=game.seats.o,
            o=game.seats.x,
            challenger=other(game.series.offer),
            level=game.seats.level,
        ),
        clock=clock.at_pace(game.clock.pace),
        message=game.message,
        series=Series(
            x_wins=o_wins,
            o_wins=x_wins,
            ties=ties,
            previous_id=game.id,
            tie_run=_ties_in_a_row(game),
        ),
        version=game.version,
        settings=game.settings,
    )
    return rematch.begun(now)


def at_next_level(game: Game, member: int, new_id: int, now: int) -> Game:
    """Return a new game on the same message, against the computer's next level."""
    game.seats.check_seated(member)
    if not is_possible(game):
        raise Refused(Why.UNKNOWN_BUTTON)
    level = next_level(game.seats.level)
    if not level:
        raise Refused(Why.UNKNOWN_BUTTON)
    harder = Game(
        id=new_id,
        mode=game.mode,
        seats=Seats(x=member, o=COMPUTER, challenger=1, level=level),
        clock=game.clock,
        message=game.message,
        series=Series(previous_id=game.id),
        version=game.version,
        settings=game.settings,
    )
    return harder.begun(now)


def replaced_by(game: Game, next_id: int) -> Game:
    """Return a finished game as it is stored once the game `next_id` has taken its message."""
    game = game.without_offer().with_series(next_id=next_id).with_next_version()
    game = game._replace(ping_id=None)
    return game.with_message(token=None, shown_version=game.version, due_at=game.delete_at)


def _ties_in_a_row(game: Game) -> int:
    """Return how many games in a row were tied, up to and including this one."""
    if game.is_tie:
        return game.series.tie_run + 1
    return 0
