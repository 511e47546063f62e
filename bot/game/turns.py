"""What can happen in a turn: a move, a resignation, or the clock running out.

`moves_shown` is how many moves the pressed board showed, if its button says. A press on a board
that showed another number is refused, so that a double tap is one move.
"""

from ..core.geometry import other
from .ending import Reason, Remark
from .game import IDLE_LIMIT, Game
from .refusals import Refused, Why
from .seats import COMPUTER, OPEN


def play(game: Game, member: int, square: int, now: int, moves_shown: int | None = None) -> Game:
    """Return the game after a member's move. A move on an open seat's turn takes that seat."""
    _check_turn(game, member, moves_shown)
    if not game.board.is_legal(square):
        raise Refused(_why_illegal(game, square))
    game = game._replace(
        seats=game.seats.with_seat(game.turn, member),
        moves=(*game.moves, square),
        picked_board=None,
    )
    game = game.with_new_turn(now)
    outcome = game.board.outcome()
    if outcome and outcome.winner:
        return game.ended(Reason.LINE, now, winner=outcome.winner)
    if game.is_played_out:
        return game.ended(Reason.TIE, now)
    return game


def pick_board(game: Game, member: int, small_board: int | None, moves_shown: int | None) -> Game:
    """Return the game after a member picks a small board in ultimate, or goes back with None."""
    _check_turn(game, member, moves_shown)
    live_boards = game.board.live_boards()
    if not live_boards:
        raise Refused(Why.UNKNOWN_BUTTON)
    if small_board is not None and small_board not in live_boards:
        raise Refused(Why.BOARD_CLOSED)
    return game._replace(picked_board=small_board)


def resign(game: Game, member: int, now: int, moves_shown: int | None = None) -> Game:
    """Return the game after a member resigns it."""
    check_open(game)
    player = game.seats.player_of(member)
    if not game.is_binding:
        raise Refused(Why.BOARD_CHANGED)
    if _has_moved_on(game, moves_shown):
        raise Refused(Why.QUESTION_LAPSED)
    return game.ended(Reason.RESIGNED, now, winner=other(player))


def time_out(game: Game, now: int) -> Game:
    """Return the game after its deadline has passed."""
    if game.ending:
        return game.without_offer()
    if game.can_lose_on_time:
        opponent = other(game.turn)
        if game.board.can_win(opponent):
            return game.ended(Reason.TIME, now, winner=opponent)
        return game.ended(Reason.TIE, now)
    if not game.against_computer:
        return game.ended(Reason.LAPSED, now)
    idle_until = game.clock.moved_at + IDLE_LIMIT
    if idle_until > now:  # release 1.0.0 stored a shorter deadline for these games
        return game.with_clock(deadline=idle_until)
    return game.ended(Reason.VOID, now, remark=Remark.IDLE)


def check_open(game: Game) -> None:
    """Refuse a game that has ended."""
    if game.ending:
        raise Refused(Why.GAME_OVER)


def _check_turn(game: Game, member: int, moves_shown: int | None) -> None:
    """Refuse unless it is this member's turn, and they pressed an up-to-date board."""
    check_open(game)
    if game.seats.has(OPEN) and not game.seats.has(member):
        player = game.seats.invited
    else:
        player = game.seats.player_of(member)
    if player != game.turn:
        raise Refused(_why_not_their_turn(game), member=game.seat_to_move)
    if _has_moved_on(game, moves_shown):
        raise Refused(Why.BOARD_CHANGED)


def _has_moved_on(game: Game, moves_shown: int | None) -> bool:
    return moves_shown is not None and moves_shown != len(game.moves)


def _why_not_their_turn(game: Game) -> Why:
    if game.seat_to_move == OPEN:
        return Why.SEAT_STILL_OPEN
    if game.seat_to_move == COMPUTER:
        return Why.COMPUTER_THINKING
    return Why.NOT_YOUR_TURN


def _why_illegal(game: Game, square: int) -> Why:
    cells = game.board.cells
    if square >= len(cells):
        return Why.UNKNOWN_BUTTON
    if cells[square]:
        return Why.SQUARE_TAKEN
    if game.variant and not game.moves:
        return Why.NO_EDGE
    return Why.UNKNOWN_BUTTON
