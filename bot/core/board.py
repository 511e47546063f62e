"""What every mode's board has in common."""

import copy
import pickle
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from . import N_
from .geometry import Line, find_line, grid_name, lines_of, open_lines, other, turned
from .search.lines import LinesNode
from .search.node import SOLVABLE, WIN, Node, one_move_earlier, result

__all__ = ["MARKS", "Board", "Line", "Outcome", "find_line", "grid_name", "lines_of", "other"]

MARKS = ".XO"  # the index is a square's content: free, player 1 or player 2


class Outcome(NamedTuple):
    """How a game ended on its board."""

    winner: int  # 0 for a tie
    line: Line  # empty unless a line ended the game


class Board:
    """A square grid on which two players try to fill a line.

    Squares count from 0, row by row, and hold 0 (free), 1 (X, who moves first) or 2 (O).
    A mode with other rules overrides `is_legal`, `_place`, `is_win` or `is_tie`.
    """

    title: ClassVar[str]
    rule: ClassVar[str]  # the board shows this one line
    side: ClassVar[int]
    lines: ClassVar[tuple[Line, ...]]
    reuses_buttons: ClassVar[bool] = False  # one button can mean a new move a moment later
    ends_early: ClassVar[bool] = False  # in Discord, as a tie, once neither player `can_win`
    why_tied: ClassVar[str] = N_("No line is possible any more.")

    def __init__(self) -> None:
        """Start with every square free."""
        self._board = [0] * self.side**2

    @classmethod
    def is_solved(cls) -> bool:
        """Tell whether `master` plays this mode perfectly."""
        return cls.side**2 <= SOLVABLE

    @property
    def cells(self) -> tuple[int, ...]:
        """The content of every square."""
        return tuple(self._board)

    @property
    def turn(self) -> int:
        """The player to move, if the two have taken turns."""
        return 1 if self._board.count(1) <= self._board.count(2) else 2

    @property
    def fading(self) -> int | None:
        """The square whose mark the next move removes, in a mode that removes marks."""
        return None

    @property
    def moves_to_tie(self) -> int | None:
        """How many moves are left, in a mode that has a limit."""
        return None

    def boards_won(self, player: int) -> int:
        """Count the small boards that `player` has taken, in a mode that has any."""
        return 0

    def oldest_first(self, player: int) -> tuple[int, ...] | None:
        """Return the order in which a player's marks will go, in a mode that removes marks."""
        return None

    def next_to_go(self) -> list[int]:
        """List the squares that each player's next move would free."""
        return [] if self.fading is None else [self.fading]

    def is_legal(self, square: int) -> bool:
        """Tell whether `square` is on the board and free."""
        return (
            isinstance(square, int) and 0 <= square < len(self._board) and not self._board[square]
        )

    def legal_moves(self) -> list[int]:
        """List the squares that the player to move may take: none once the game is over."""
        if self.is_over():
            return []
        return [square for square in range(len(self._board)) if self.is_legal(square)]

    def live_boards(self) -> list[int]:
        """List the small boards that the next move may use, in a mode that has any."""
        return []

    def move(self, player: int, square: int) -> None:
        """Mark `square` for `player`, or do nothing if it is not legal. Turns are not checked.

        Raises ValueError if `player` is not 1 or 2.
        """
        if player not in (1, 2):
            raise ValueError(f"player must be 1 or 2, not {player!r}")
        if self.is_legal(square):
            self._place(player, square)

    def _place(self, player: int, square: int) -> None:
        self._board[square] = player

    def board_full(self) -> bool:
        """Tell whether no square is left to take."""
        return 0 not in self._board

    def winning_line(self, player: int) -> Line:
        """Return the squares of a line that `player` has filled, or an empty tuple."""
        return find_line(self._board, self.lines, player)

    def is_win(self, player: int) -> bool:
        """Tell whether `player` has won, which is by filling a line."""
        return player in (1, 2) and bool(self.winning_line(player))

    def can_win(self, player: int) -> bool:
        """Tell whether `player` might still fill a line. Under other rules, suppose so."""
        if self._has_own_rules():
            return True
        left = (self._board.count(0) + (player == self.turn)) // 2
        lines = open_lines(self._board, self.lines, player)
        return any(sum(not self._board[square] for square in line) <= left for line in lines)

    def is_tie(self) -> bool:
        """Tell whether the board is full and nobody has won."""
        return self.board_full() and not self.is_win(1) and not self.is_win(2)

    def outcome(self) -> Outcome | None:
        """Return the result, or None while the game goes on."""
        for player in (1, 2):
            if self.is_win(player):
                return Outcome(player, self.winning_line(1) or self.winning_line(2))
        return Outcome(0, ()) if self.is_tie() else None

    def is_over(self) -> bool:
        """Tell whether the game is won or tied."""
        return self.outcome() is not None

    def copy(self) -> Self:
        """Return an independent board in the same position."""
        return copy.deepcopy(self)

    def after(self, square: int) -> Self:
        """Return a copy on which the player to move has taken `square`."""
        board = self.copy()
        board.move(board.turn, square)
        return board

    def node(self) -> Node:
        """Return the position as the search sees it. A large mode can supply a faster view."""
        if self._has_own_rules():
            return _BoardNode.of(self)
        return LinesNode.of(self.cells, self.lines, self.turn, self.is_win(other(self.turn)))

    def forecast(self) -> int | None:
        """Return 1, 0 or -1 for the player to move under perfect play, if the mode is solved."""
        score = self.node().solution()
        return None if score is None else result(score)

    @classmethod
    def _has_own_rules(cls) -> bool:
        return any(getattr(cls, name) is not getattr(Board, name) for name in _RULES)

    def turned(self, square: int, way: int) -> int:
        """Return where `square` goes when the board is turned or mirrored in one of eight ways."""
        return turned(square, self.side, way)

    def square_name(self, square: int) -> str:
        """Return the name that players see, such as B2."""
        return grid_name(square, self.side)

    def text(self, numbered: bool = False) -> str:
        """Draw the board as text. With `numbered`, legal squares show their numbers."""
        labels = self._labels(numbered, free=" ")
        rows = [labels[start : start + self.side] for start in range(0, len(labels), self.side)]
        divider = "+".join(["-" * (len(labels[0]) + 2)] * self.side)
        return f"\n{divider}\n".join(f" {' | '.join(row)} " for row in rows)

    def _labels(self, numbered: bool, free: str) -> list[str]:
        labels = [MARKS[content] if content else free for content in self._board]
        if self.fading is not None:
            labels[self.fading] = labels[self.fading].lower()
        if not numbered:
            return labels
        for square in self.legal_moves():
            labels[square] = str(square)
        return [label.rjust(len(str(len(labels) - 1))) for label in labels]

    def print_board(self) -> None:
        """Print the board."""
        print(self.text())

    def __eq__(self, board: object) -> bool:
        """Two boards are equal when they hold the same position of the same mode."""
        if not isinstance(board, Board):
            return NotImplemented
        return self.rule == board.rule and self._position() == board._position()

    def _position(self) -> object:
        return self._board

    def __repr__(self) -> str:
        """Show the mode and the squares."""
        return f"<{type(self).__name__} {''.join(MARKS[content] for content in self._board)}>"


# LinesNode is fast because it has these rules built in, so it serves only modes that keep them.
_RULES = (
    *("turn", "is_legal", "legal_moves", "move", "_place"),
    *("board_full", "winning_line", "is_win", "is_tie", "outcome", "is_over"),
)


class _BoardNode(NamedTuple):
    """The search's view of any board, which learns the rules by asking it."""

    kind: Any  # the board's class
    state: bytes  # pickled, the board's attributes are hashable and quick to copy
    depth: int

    @classmethod
    def of(cls, board: Board, depth: int = 0) -> Self:
        return cls(type(board), pickle.dumps(vars(board)), depth)

    def board(self) -> Board:
        board: Board = self.kind.__new__(self.kind)
        vars(board).update(pickle.loads(self.state))
        return board

    def moves(self) -> list[int]:
        return self.board().legal_moves()

    def after(self, square: int) -> Self:
        board = self.board()
        board.move(board.turn, square)
        return self.of(board, self.depth + 1)

    def score(self) -> int:
        board = self.board()
        outcome = board.outcome()
        if outcome is None or not outcome.winner:
            return 0
        return WIN if outcome.winner == board.turn else -WIN

    def solution(self) -> int | None:
        return _solve(self._replace(depth=0)) if self.kind.side**2 <= SOLVABLE else None


@cache
def _solve(node: _BoardNode) -> int | None:
    """Return the score under perfect play, or None if a move can leave as many squares free."""
    free, scores = node.board().cells.count(0), []
    for square in node.moves():
        child = node.after(square)
        if child.board().cells.count(0) >= free or (reply := child.solution()) is None:
            return None
        scores.append(one_move_earlier(reply))
    return max(scores) if scores else node.score()
