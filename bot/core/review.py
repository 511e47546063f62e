"""Finds the move that decided a game, and the wins that were missed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from time import monotonic

from . import N_
from .board import Board, other
from .modes import new_board, replay
from .search.alphabeta import best_moves
from .search.node import result

WON, LOST = 1, -1  # for the player to move, and 0 is a tie or nothing proven


class Reason(Enum):
    """What was wrong with a move, in a player's words."""

    MISSED_LINE = N_("It passed up a win in one move.")
    OPEN_LINE = N_("It left a line open.")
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
    better: int  # this square would have held, or won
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
        legal = board.legal_moves()
        if square not in legal:
            raise ValueError(f"move {number}, on square {square!r}, is not legal")
        legal.remove(square)
        turns.append((number, board.turn, square, board.node(), legal))
        board.move(board.turn, square)

    end = board.node()
    score = end.score() if board.is_over() else best_moves(end, end.moves(), seconds / 4).score
    outlook = final = result(score)

    # Going backwards, what is proven about a position also judges the move that led to it.
    slips, missed = [], []
    for number, player, square, node, others in reversed(turns):
        outlook = played = -outlook
        if played == WON or not others:
            continue
        shares = min(number, 3) if played == LOST else number  # a losing move deserves a long look
        best = best_moves(node, others, (deadline - monotonic()) / shares)
        if result(best.score) > played:
            outlook = result(best.score)
            reason = _reason(replay(mode, moves[: number - 1]), square, best.squares[0], played)
            slips.append(slip := Slip(number, player, square, best.squares[0], reason))
            if outlook == WON:
                missed.append(slip)

    return Review(
        exact=end.solution() is not None,
        decider=slips[0] if final and slips else None,
        missed=tuple(reversed(missed)),
        slips=tuple(reversed(slips)),
    )


def _reason(board: Board, square: int, better: int, played: int) -> Reason:
    player, rival = board.turn, other(board.turn)
    if _after(board, player, better).is_win(player):
        return Reason.MISSED_LINE
    if played != LOST:
        return Reason.MISSED_WIN
    board = _after(board, player, square)
    replies = [_after(board, rival, each) for each in board.legal_moves()]
    if any(reply.boards_won(rival) > board.boards_won(rival) for reply in replies):
        return Reason.GAVE_BOARD
    if any(reply.is_win(rival) for reply in replies):
        return Reason.OPEN_LINE
    forks = (_threats(reply, rival) > 1 and not _threats(reply, player) for reply in replies)
    return Reason.FORK if not board.live_boards() and any(forks) else Reason.FORCED_LOSS


def _threats(board: Board, player: int) -> int:
    return sum(_after(board, player, square).is_win(player) for square in board.legal_moves())


def _after(board: Board, player: int, square: int) -> Board:
    board = board.copy()
    board.move(player, square)
    return board
