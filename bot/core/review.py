"""Reviews a game: finds its mistakes, the move that decided it, and the wins that were missed.

A "result" here is WON, TIED or LOST for one player, with perfect play from then on. In a mode
that is not solved, TIED also stands for "nothing was proven".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from time import monotonic
from typing import NamedTuple

from . import N_
from .board import Board
from .computer import optimal_squares
from .geometry import other
from .modes import replay
from .search.alphabeta import best_moves
from .search.node import LOST, TIED, WIN, WON, proven_result

# The last position gets a quarter of the time. Each move shares what is left equally with the
# moves before it, except that a losing move deserves a long look and gets at least a third.
_LAST_POSITION_SHARES = 4
_LOSING_MOVE_SHARES = 3


class SlipReason(Enum):
    """What was wrong with a move. The value is the text that a player reads."""

    MISSED_LINE = N_("It passed up a win in one move.")
    OPEN_LINE = "It left a line open."  # never shown: the view names the player and the line
    FORK = N_("It allowed a fork: two threats at once.")
    # Translators: Here {board} is a small board's name, such as B2.
    GAVE_BOARD = N_("It gave away board {board}.")
    FORCED_LOSS = N_("It allowed a win by force.")
    MISSED_WIN = N_("It let a win by force slip away.")


@dataclass(frozen=True)
class Slip:
    """A move that made its player's result worse."""

    number: int  # the first move of the game is 1
    player: int
    square: int
    better: int  # a square that would have won, or else not lost, as far as the search could see
    reason: SlipReason
    reply: int | None  # the opponent's winning reply. None if the reason is a missed win


@dataclass(frozen=True)
class Review:
    """The mistakes in a game."""

    exact: bool  # whether the mode is solved. If not, a forced win may have gone unseen
    decider: Slip | None  # the slip after which its player was lost for the rest of the game
    missed: tuple[Slip, ...]  # the slips that gave up a forced win
    slips: tuple[Slip, ...]  # every slip, in the order of play
    already_lost: tuple[int, ...]  # the numbers of the moves that were made in a lost position


class _Move(NamedTuple):
    """One move of the game under review."""

    number: int
    board: Board  # the position before the move
    square: int


class _Option(NamedTuple):
    """A square that the player to move can take, and the result that it gets them."""

    result: int
    square: int


def review(mode: str, moves: Sequence[int], seconds: float = 1.0) -> Review:
    """Review a game, finished or not, in about `seconds`.

    Raises ValueError for an unknown mode or an illegal move.
    """
    deadline = monotonic() + seconds
    history, last_board = _play_through(mode, moves)
    last_forecast = last_board.forecast()
    last_seconds = seconds / _LAST_POSITION_SHARES
    last_result, last_square = _judge_last_position(last_board, last_forecast, last_seconds)

    slips: list[Slip] = []
    missed: list[Slip] = []
    already_lost: list[int] = []
    # Go backwards, because what is proven about a position also judges the move that led to it.
    # These two are the opponent's, after the move. If their result is WON, the reply gets it.
    opponent_result = last_result
    opponent_reply = last_square
    for move in reversed(history):
        played = _Option(result=-opponent_result, square=move.square)
        best = _best_option(move, played, deadline)
        if best.result > played.result:
            slip = _make_slip(move, played.result, best.square, opponent_reply)
            slips.insert(0, slip)
            if best.result == WON:
                missed.insert(0, slip)
        if best.result == LOST:
            already_lost.insert(0, move.number)
        opponent_result = best.result
        opponent_reply = best.square

    has_decider = last_result != TIED and bool(slips)
    return Review(
        exact=last_forecast is not None,
        decider=slips[-1] if has_decider else None,
        missed=tuple(missed),
        slips=tuple(slips),
        already_lost=tuple(already_lost),
    )


def winning_squares(board: Board) -> list[int]:
    """List the squares on which the player to move wins at once."""
    node = board.node()
    squares = []
    for square in board.legal_moves():
        child = node.after(square)
        if not child.moves() and child.score() == -WIN:
            squares.append(square)
    return squares


def missed_block(board: Board, square: int) -> int | None:
    """Return a square on which the opponent threatened to win, and still does after this move.

    Return None if there is no such square, or if the move on `square` did block a threat.
    """
    threats = _threats(board, other(board.turn))
    if square in threats:
        return None
    for reply in winning_squares(board.after(square)):
        if reply in threats:
            return reply
    return None


def _play_through(mode: str, squares: Sequence[int]) -> tuple[list[_Move], Board]:
    """Return the moves of a game and its last position. Raises ValueError for an illegal move."""
    board = replay(mode, ())
    history = []
    for number, square in enumerate(squares, 1):
        if square not in board.legal_moves():
            raise ValueError(f"move {number}, on square {square!r}, is not legal")
        history.append(_Move(number, board, square))
        board = board.after(square)
    return history, board


def _judge_last_position(
    board: Board, forecast: int | None, seconds: float
) -> tuple[int, int | None]:
    """Return the result for the player to move, and their best square if the game is not over."""
    if not board.is_over():
        best = _best_among(board, forecast, board.legal_moves(), TIED, seconds)
        return best.result, best.square
    if forecast is None:
        return proven_result(board.node().score()), None
    return forecast, None


def _best_option(move: _Move, played: _Option, deadline: float) -> _Option:
    """Return an option with a better result than the one `played`, or `played` if none is found."""
    if played.result == WON:
        return played
    alternatives = [square for square in move.board.legal_moves() if square != move.square]
    if not alternatives:
        return played
    shares = move.number
    if played.result == LOST:
        shares = min(shares, _LOSING_MOVE_SHARES)
    seconds = (deadline - monotonic()) / shares
    best = _best_among(move.board, move.board.forecast(), alternatives, played.result, seconds)
    return best if best.result > played.result else played


def _best_among(
    board: Board, forecast: int | None, squares: list[int], result_to_beat: int, seconds: float
) -> _Option:
    """Return the best result that the player to move can get, and one of `squares` that gets it.

    `forecast` is the board's. The square can be relied on only if the result is better than
    `result_to_beat`.
    """
    if forecast is None:
        choice = best_moves(board.node(), squares, seconds)
        return _Option(proven_result(choice.score), choice.squares[0])
    if forecast <= result_to_beat:
        return _Option(forecast, squares[0])
    # Trying the search's favourites first puts an immediate win before a slower one.
    favourites = best_moves(board.node(), squares, seconds=0).squares
    return _Option(forecast, next(optimal_squares(board, favourites + squares)))


def _make_slip(move: _Move, result: int, better: int, reply: int | None) -> Slip:
    """Return the slip for a move that got `result`, where the square `better` would have done more.

    If `result` is LOST, `reply` is a square with which the opponent then wins.
    """
    if winning_squares(move.board):
        reason = SlipReason.MISSED_LINE
        reply = None
    elif result != LOST:
        reason = SlipReason.MISSED_WIN
        reply = None
    else:
        reason, reply = _explain_loss(move, better, reply)
    return Slip(
        number=move.number,
        player=move.board.turn,
        square=move.square,
        better=better,
        reason=reason,
        reply=reply,
    )


def _explain_loss(move: _Move, better: int, reply: int | None) -> tuple[SlipReason, int | None]:
    """Return why a move loses, and the opponent's reply that shows it.

    The reason has to be true of the move, and not also of the square `better`. `reply` is any
    square with which the opponent wins.
    """
    after_move = move.board.after(move.square)
    after_better = move.board.after(better)
    immediate_wins = winning_squares(after_move)
    if immediate_wins:
        return SlipReason.OPEN_LINE, immediate_wins[0]
    if reply in _small_board_wins(after_move) and not _small_board_wins(after_better):
        return SlipReason.GAVE_BOARD, reply
    winning_forks = list(optimal_squares(after_move, _forks(after_move)))
    if winning_forks and not _forks(after_better):
        return SlipReason.FORK, winning_forks[0]
    return SlipReason.FORCED_LOSS, reply


def _small_board_wins(board: Board) -> list[int]:
    """List the squares on which the player to move wins a small board."""
    player = board.turn
    won_before = board.boards_won(player)
    return [
        square
        for square in board.legal_moves()
        if board.after(square).boards_won(player) > won_before
    ]


def _forks(board: Board) -> list[int]:
    """List the squares that give the player to move two threats, and leave their opponent none."""
    if board.forecast() is None:  # in a mode that is not solved, a fork can't be shown to win
        return []
    player = board.turn
    forks = []
    for square in board.legal_moves():
        after_move = board.after(square)
        if len(_threats(after_move, player)) > 1 and not _threats(after_move, other(player)):
            forks.append(square)
    return forks


def _threats(board: Board, player: int) -> list[int]:
    """List the squares on which `player` would win at once if it were their turn."""
    threats = []
    for square in board.legal_moves():
        after_move = board.copy()
        after_move.move(player, square)
        if after_move.is_win(player):
            threats.append(square)
    return threats
