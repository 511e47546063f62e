"""Finds the move that decided a game, and the wins that were missed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from time import monotonic

from . import N_
from .board import Board, other
from .computer import faultless
from .modes import replay
from .search.alphabeta import best_moves
from .search.node import WIN, result

WON, LOST = 1, -1  # for the player to move, and 0 is a tie or nothing proven


class SlipReason(Enum):
    """What was wrong with a move, in a player's words."""

    MISSED_LINE = N_("It passed up a win in one move.")
    OPEN_LINE = "It left a line open."  # a screen says whose, and which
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
    better: int  # this square would have won or else held, as far as the search could see
    reason: SlipReason = field(default=SlipReason.FORCED_LOSS, compare=False)
    reply: int | None = field(default=None, compare=False)  # with this, the opponent wins by force


@dataclass(frozen=True)
class Review:
    """What went wrong in a game. Unless it is `exact`, a forced win may have gone unseen."""

    exact: bool
    decider: Slip | None  # after this move its player was lost for good
    missed: tuple[Slip, ...]  # these gave up a forced win
    slips: tuple[Slip, ...] = field(default=(), compare=False)  # all of them, in order
    already_lost: tuple[int, ...] = field(default=(), compare=False)  # the numbers of such moves


def review(mode: str, moves: Sequence[int], seconds: float = 1.0) -> Review:
    """Review a game, finished or not, in about `seconds`.

    Raises ValueError for an unknown mode or an illegal move.
    """
    deadline = monotonic() + seconds
    board = replay(mode, ())
    turns = []
    for number, square in enumerate(moves, 1):
        if square not in board.legal_moves():
            raise ValueError(f"move {number}, on square {square!r}, is not legal")
        turns.append((number, board, square))
        board = board.after(square)

    final, winning = _outlook(board, seconds / 4)

    # Going backwards, what is proven about a position also judges the move that led to it.
    # `winning` is a square that wins by force, whenever `outlook` is WON.
    slips, missed, already_lost, outlook = [], [], [], final
    for number, before, square in reversed(turns):
        outlook = played = -outlook
        reply, winning = winning, square
        if played != WON and (others := [each for each in before.legal_moves() if each != square]):
            shares = min(number, 3) if played == LOST else number  # a loss deserves a long look
            best, better = _best_of(before, others, played, (deadline - monotonic()) / shares)
            if best > played:
                outlook, winning = best, better
                slip = _explained(Slip(number, before.turn, square, better), before, played, reply)
                slips.append(slip)
                if best == WON:
                    missed.append(slip)
        if outlook == LOST:
            already_lost.append(number)

    return Review(
        exact=board.forecast() is not None,
        decider=slips[0] if final and slips else None,
        missed=tuple(reversed(missed)),
        slips=tuple(reversed(slips)),
        already_lost=tuple(reversed(already_lost)),
    )


def winning_squares(board: Board) -> list[int]:
    """List the squares on which the player to move wins at once."""
    node = board.node()
    ends = ((square, node.after(square)) for square in board.legal_moves())
    return [square for square, end in ends if not end.moves() and end.score() == -WIN]


def missed_block(board: Board, square: int) -> int | None:
    """Return where the opponent was about to win, if a move on `square` blocks no such line."""
    threats = _threats(board, other(board.turn))
    if square in threats:
        return None
    return next((each for each in winning_squares(board.after(square)) if each in threats), None)


def _outlook(board: Board, seconds: float) -> tuple[int, int | None]:
    """Return the result for the player to move in a game's last position, and their best square."""
    if not board.is_over():
        return _best_of(board, board.legal_moves(), 0, seconds)
    solved = board.forecast()
    return result(board.node().score()) if solved is None else solved, None


def _best_of(board: Board, squares: list[int], to_beat: int, seconds: float) -> tuple[int, int]:
    """Return the best result, and if that is better than `to_beat`, a square that gets it."""
    if (best := board.forecast()) is None:
        score, (square, *_) = best_moves(board.node(), squares, seconds)
        return result(score), square
    if best <= to_beat:
        return best, squares[0]
    likely = best_moves(board.node(), squares, 0).squares  # a win at once comes first
    return best, next(faultless(board, [*likely, *squares]))


def _explained(slip: Slip, board: Board, outlook: int, reply: int | None) -> Slip:
    """Give a slip on `board` a reason that is true of it, and not of the better square.

    `outlook` is its player's result after it. If that is LOST, the opponent wins with `reply`.
    """
    if winning_squares(board):
        return replace(slip, reason=SlipReason.MISSED_LINE)
    if outlook != LOST:
        return replace(slip, reason=SlipReason.MISSED_WIN)
    played, better = board.after(slip.square), board.after(slip.better)
    if wins := winning_squares(played):
        return replace(slip, reason=SlipReason.OPEN_LINE, reply=wins[0])
    if reply in _board_takers(played) and not _board_takers(better):
        return replace(slip, reason=SlipReason.GAVE_BOARD, reply=reply)
    if (forks := list(faultless(played, _forks(played)))) and not _forks(better):
        return replace(slip, reason=SlipReason.FORK, reply=forks[0])
    return replace(slip, reason=SlipReason.FORCED_LOSS, reply=reply)


def _board_takers(board: Board) -> list[int]:
    """List the squares on which the player to move takes a small board."""
    player = board.turn
    had = board.boards_won(player)
    return [each for each in board.legal_moves() if board.after(each).boards_won(player) > had]


def _forks(board: Board) -> list[int]:
    """List the squares that give the player to move two threats, and leave their opponent none."""
    if board.forecast() is None:  # where it is not solved, a fork can't be shown to win
        return []
    player, forks = board.turn, []
    for square in board.legal_moves():
        after = board.after(square)
        if len(_threats(after, player)) > 1 and not _threats(after, other(player)):
            forks.append(square)
    return forks


def _threats(board: Board, player: int) -> list[int]:
    """List the squares on which `player` would win, were it their turn."""
    threats = []
    for square in board.legal_moves():
        (after := board.copy()).move(player, square)
        if after.is_win(player):
            threats.append(square)
    return threats
