"""Finds the move that decided a game, and the wins that were missed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from time import monotonic

from . import N_
from .board import Board, other
from .computer import faultless
from .modes import new_board
from .search.alphabeta import best_moves
from .search.node import WIN, result

WON, LOST = 1, -1  # for the player to move, and 0 is a tie or nothing proven


class Reason(Enum):
    """What was wrong with a move, in a player's words."""

    MISSED_LINE = N_("It passed up a win in one move.")
    OPEN_LINE = "It left a line open."  # a screen says whose, and which
    FORK = N_("It allowed a fork: two threats at once.")
    GAVE_BOARD = N_("It gave away a board.")
    FORCED_LOSS = N_("It allowed a win by force.")
    MISSED_WIN = N_("It let a win by force slip away.")


@dataclass(frozen=True)
class Slip:
    """A move that made its player's result worse."""

    number: int  # the first move of the game is 1
    player: int
    square: int
    better: int  # this square would have won or else held, as far as the search could see
    reason: Reason = field(default=Reason.FORCED_LOSS, compare=False)


@dataclass(frozen=True)
class Review:
    """What went wrong in a game. Unless it is `exact`, a forced win may have gone unseen."""

    exact: bool
    decider: Slip | None  # after this move its player was lost for good
    missed: tuple[Slip, ...]  # these gave up a forced win
    slips: tuple[Slip, ...] = field(default=(), compare=False)  # all of them, in order

    def without(self, player: int) -> "Review":
        """Return the review with none of `player`'s slips."""
        missed = tuple(slip for slip in self.missed if slip.player != player)
        slips = tuple(slip for slip in self.slips if slip.player != player)
        decider = self.decider if self.decider in slips else None
        return replace(self, decider=decider, missed=missed, slips=slips)


def review(mode: str, moves: Sequence[int], seconds: float = 1.0) -> Review:
    """Review a game, finished or not, in about `seconds`.

    Raises ValueError for an unknown mode or an illegal move.
    """
    deadline = monotonic() + seconds
    board = new_board(mode)
    turns = []
    for number, square in enumerate(moves, 1):
        if square not in board.legal_moves():
            raise ValueError(f"move {number}, on square {square!r}, is not legal")
        turns.append((number, board, square))
        board = board.after(square)

    if (final := board.forecast()) is None:
        end = board.node()
        score = end.score() if board.is_over() else best_moves(end, end.moves(), seconds / 4).score
        final = result(score)

    # Going backwards, what is proven about a position also judges the move that led to it.
    slips, missed, outlook = [], [], final
    for number, before, square in reversed(turns):
        outlook = played = -outlook
        if played == WON or not (others := [s for s in before.legal_moves() if s != square]):
            continue
        if (best := before.forecast()) is None:
            shares = min(number, 3) if played == LOST else number  # a loss deserves a long look
            score, (better, *_) = best_moves(
                before.node(), others, (deadline - monotonic()) / shares
            )
            best = result(score)
        elif best > played:
            likely = best_moves(before.node(), others, 0).squares  # a win at once comes first
            better = next(faultless(before, [*likely, *others]))
        if best > played:
            outlook, reason = best, _reason(before, square, played)
            slips.append(slip := Slip(number, before.turn, square, better, reason))
            if outlook == WON:
                missed.append(slip)

    return Review(
        exact=board.forecast() is not None,
        decider=slips[0] if final and slips else None,
        missed=tuple(reversed(missed)),
        slips=tuple(reversed(slips)),
    )


def winning_squares(board: Board) -> list[int]:
    """List the squares on which the player to move wins at once."""
    node = board.node()
    ends = ((square, node.after(square)) for square in board.legal_moves())
    return [square for square, end in ends if not end.moves() and end.score() == -WIN]


def _reason(board: Board, square: int, played: int) -> Reason:
    player, rival = board.turn, other(board.turn)
    if winning_squares(board):
        return Reason.MISSED_LINE
    if played != LOST:
        return Reason.MISSED_WIN
    if winning_squares(board := board.after(square)):
        return Reason.OPEN_LINE
    replies = [board.after(each) for each in board.legal_moves()]
    if any(reply.boards_won(rival) > board.boards_won(rival) for reply in replies):
        return Reason.GAVE_BOARD
    forks = (_threats(reply, rival) > 1 and not _threats(reply, player) for reply in replies)
    return Reason.FORK if not board.live_boards() and any(forks) else Reason.FORCED_LOSS


def _threats(board: Board, player: int) -> int:
    """Count the squares on which `player` would win, were it their turn."""
    count = 0
    for square in board.legal_moves():
        (after := board.copy()).move(player, square)
        count += after.is_win(player)
    return count
