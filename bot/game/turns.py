"""Moving, resigning and running out of time. `seen` is how many moves the pressed board showed."""

from ..core.geometry import other
from .ending import Reason, Remark
from .game import IDLE_LIFE, Game
from .refusals import Refused, Why
from .seats import COMPUTER, OPEN

_WAITING_FOR = {OPEN: Why.SEAT_STILL_OPEN, COMPUTER: Why.COMPUTER_THINKING}


def play(game: Game, member: int, square: int, now: int, seen: int | None = None) -> Game:
    """Make a move, which also takes an open seat."""
    _check_turn(game, member, seen)
    if not game.board.is_legal(square):
        taken = any(game.board.cells[square : square + 1])
        barred = not game.moves and square < len(game.board.cells) and game.variant
        raise Refused(Why.SQUARE_TAKEN if taken else Why.NO_EDGE if barred else Why.UNKNOWN_BUTTON)
    seats = game.seats.given(game.turn, member)
    game = game._replace(seats=seats, moves=(*game.moves, square), picked_board=None).with_new_turn(
        now
    )
    if (outcome := game.board.outcome()) and outcome.winner:
        return game.ended(Reason.LINE, now, outcome.winner)
    return game.ended(Reason.TIE, now) if game.is_played_out else game


def choose(game: Game, member: int, small_board: int | None, seen: int | None) -> Game:
    """Pick one of the live small boards, or go back with None."""
    _check_turn(game, member, seen)
    live = game.board.live_boards()
    if not live or small_board not in (None, *live):
        raise Refused(Why.BOARD_CLOSED if live else Why.UNKNOWN_BUTTON)
    return game._replace(picked_board=small_board)


def resign(game: Game, member: int, now: int, seen: int | None = None) -> Game:
    """Give the game to the opponent."""
    check_open(game)
    player = game.seats.player_of(member)
    if not game.is_binding:
        raise Refused(Why.BOARD_CHANGED)
    if seen not in (None, len(game.moves)):
        raise Refused(Why.QUESTION_LAPSED)
    return game.ended(Reason.RESIGNED, now, winner=other(player))


def run_out(game: Game, now: int) -> Game:
    """Act on a deadline that has passed."""
    if game.ending:
        return game.without_offer()
    if game.can_lose_on_time and not game.board.can_win(other(game.turn)):
        return game.ended(Reason.TIE, now)
    if game.can_lose_on_time:
        return game.ended(Reason.TIME, now, winner=other(game.turn))
    if not game.seats.level:
        return game.ended(Reason.LAPSED, now)
    if (idle_until := game.clock.moved_at + IDLE_LIFE) > now:  # 1.0.0 gave these games a clock
        return game.with_clock(deadline=idle_until)
    return game.ended(Reason.VOID, now, remark=Remark.IDLE)


def check_open(game: Game) -> None:
    """Refuse a game that has ended."""
    if game.ending:
        raise Refused(Why.GAME_OVER)


def _check_turn(game: Game, member: int, seen: int | None) -> None:
    check_open(game)
    if game.seats.player_for(member) != game.turn:
        awaited = game.seats.of(game.turn)
        raise Refused(_WAITING_FOR.get(awaited, Why.NOT_YOUR_TURN), member=awaited)
    if seen not in (None, len(game.moves)):
        raise Refused(Why.BOARD_CHANGED)
