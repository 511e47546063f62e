"""The base class of every mode's board."""

import copy
import pickle
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from . import N_
from .geometry import Line, find_line, grid_name, open_lines, other, symmetric_index
from .geometry import lines_of as lines_of  # the manual's recipe for a mode imports it from here
from .search.lines import LinesNode
from .search.node import MAX_SOLVABLE_SQUARES, WIN, Node, one_move_earlier, proven_result

MARKS = ".XO"  # indexed by a square's content: free, player 1 or player 2

# A subclass that overrides any of these has its own rules. LinesNode is fast because it has the
# standard rules built in, so it can't search such a mode.
_RULE_METHODS = (
    "turn",
    "is_legal",
    "legal_moves",
    "move",
    "_place",
    "board_full",
    "winning_line",
    "is_win",
    "is_tie",
    "outcome",
    "is_over",
)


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
    rule: ClassVar[str]  # the rules in one line of text, which is shown with the board
    side: ClassVar[int]  # the width of the grid, in squares
    lines: ClassVar[tuple[Line, ...]]
    # Whether a button can stand for a different move a moment after it was pressed.
    reuses_buttons: ClassVar[bool] = False
    # Whether a game in Discord ends as a tie as soon as neither player `can_win`.
    ends_early: ClassVar[bool] = False
    tie_explanation: ClassVar[str] = N_("No line is possible any more.")

    def __init__(self) -> None:
        """Start with every square free."""
        self._board = [0] * self.side**2

    @classmethod
    def is_solved(cls) -> bool:
        """Return whether the level `master` plays this mode perfectly."""
        return cls.side**2 <= MAX_SOLVABLE_SQUARES

    @property
    def cells(self) -> tuple[int, ...]:
        """The content of every square."""
        return tuple(self._board)

    @property
    def turn(self) -> int:
        """The player to move, assuming that the players have moved alternately."""
        return 1 if self._board.count(1) <= self._board.count(2) else 2

    @property
    def fading(self) -> int | None:
        """The square whose mark the next move removes, or None if it removes no mark."""
        return None

    @property
    def moves_to_tie(self) -> int | None:
        """How many more moves make the game a tie, or None in a mode with no move limit."""
        return None

    def boards_won(self, player: int) -> int:
        """Return how many small boards `player` has won, which is 0 in a mode that has none."""
        return 0

    def marks_oldest_first(self, player: int) -> tuple[int, ...] | None:
        """Return a player's marks in the order of their removal, or None if marks stay."""
        return None

    def next_to_vanish(self) -> list[int]:
        """List the squares whose marks each player's next move would remove."""
        return []

    def is_legal(self, square: int) -> bool:
        """Return whether `square` is on the board and free."""
        is_on_board = isinstance(square, int) and 0 <= square < len(self._board)
        return is_on_board and not self._board[square]

    def legal_moves(self) -> list[int]:
        """List the squares that the player to move may take. A finished game has none."""
        if self.is_over():
            return []
        return [square for square in range(len(self._board)) if self.is_legal(square)]

    def live_boards(self) -> list[int]:
        """List the small boards that the next move may use, in a mode that has small boards."""
        return []

    def move(self, player: int, square: int) -> None:
        """Mark `square` for `player`, or do nothing if it is not legal.

        This does not check that it is the player's turn. Raises ValueError if `player` is not
        1 or 2.
        """
        if player not in (1, 2):
            raise ValueError(f"player must be 1 or 2, not {player!r}")
        if self.is_legal(square):
            self._place(player, square)

    def _place(self, player: int, square: int) -> None:
        """Change the position for a move that is known to be legal."""
        self._board[square] = player

    def board_full(self) -> bool:
        """Return whether no square is left to take."""
        return 0 not in self._board

    def winning_line(self, player: int) -> Line:
        """Return the squares of a line that `player` has filled, or an empty tuple."""
        return find_line(self._board, self.lines, player)

    def is_win(self, player: int) -> bool:
        """Return whether `player` has won by filling a line."""
        return player in (1, 2) and bool(self.winning_line(player))

    def can_win(self, player: int) -> bool:
        """Return whether `player` has an open line, and enough moves left to fill it.

        For a mode with its own rules that proves nothing, so the answer there is always True.
        """
        if self._has_own_rules():
            return True
        free_count = self._board.count(0)
        moves_left = (free_count + 1) // 2 if player == self.turn else free_count // 2
        for line in open_lines(self._board, self.lines, player):
            moves_needed = [self._board[square] for square in line].count(0)
            if moves_needed <= moves_left:
                return True
        return False

    def is_tie(self) -> bool:
        """Return whether the board is full and nobody has won."""
        return self.board_full() and not self.is_win(1) and not self.is_win(2)

    def outcome(self) -> Outcome | None:
        """Return how the game ended, or None if it has not."""
        for player in (1, 2):
            if self.is_win(player):
                # In a mode where making a line loses, the line is not the winner's.
                line = self.winning_line(1) or self.winning_line(2)
                return Outcome(winner=player, line=line)
        if self.is_tie():
            return Outcome(winner=0, line=())
        return None

    def is_over(self) -> bool:
        """Return whether the game is won or tied."""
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
        """Return the position in the form that the search uses.

        A mode with its own rules can override this to return a faster `Node`.
        """
        if self._has_own_rules():
            return _BoardNode.from_board(self)
        has_lost = self.is_win(other(self.turn))
        return LinesNode.from_cells(self.cells, self.lines, self.turn, has_lost=has_lost)

    def forecast(self) -> int | None:
        """Return the result for the player to move under perfect play: 1, 0 or -1.

        That is a win, a tie or a loss. Return None in a mode that is not solved.
        """
        score = self.node().solution()
        return None if score is None else proven_result(score)

    @classmethod
    @cache
    def _has_own_rules(cls) -> bool:
        """Return whether this mode overrides any of the standard rules."""
        return any(getattr(cls, name) is not getattr(Board, name) for name in _RULE_METHODS)

    def symmetric_square(self, square: int, symmetry: int) -> int:
        """Return where `square` ends up under one of the eight rotations and mirror images."""
        return symmetric_index(square, self.side, symmetry)

    def square_name(self, square: int) -> str:
        """Return the name that players see for a square, such as B2."""
        return grid_name(square, self.side)

    def text(self, numbered: bool = False) -> str:
        """Return the board drawn as text. With `numbered`, legal squares show their numbers."""
        labels = self._labels(numbered=numbered, free_label=" ")
        rows = []
        for start in range(0, len(labels), self.side):
            row = " | ".join(labels[start : start + self.side])
            rows.append(f" {row} ")
        dashes = "-" * (len(labels[0]) + 2)
        divider = "+".join([dashes] * self.side)
        return f"\n{divider}\n".join(rows)

    def _labels(self, *, numbered: bool, free_label: str) -> list[str]:
        """Return the text of every square, all of one width. A fading mark is in lower case."""
        labels = [MARKS[content] if content else free_label for content in self._board]
        if self.fading is not None:
            labels[self.fading] = labels[self.fading].lower()
        if not numbered:
            return labels
        for square in self.legal_moves():
            labels[square] = str(square)
        width = len(str(len(labels) - 1))
        return [label.rjust(width) for label in labels]

    def print_board(self) -> None:
        """Print the board."""
        print(self.text())

    def __eq__(self, board: object) -> bool:
        """Return whether both boards hold the same position of the same mode."""
        if not isinstance(board, Board):
            return NotImplemented
        return self.rule == board.rule and self._position() == board._position()

    def _position(self) -> object:
        """Return the state that `==` compares."""
        return self._board

    def __repr__(self) -> str:
        """Return the name of the class and the content of the squares."""
        squares = "".join(MARKS[content] for content in self._board)
        return f"<{type(self).__name__} {squares}>"


class _BoardNode(NamedTuple):
    """A `Node` for any mode. It follows the mode's rules by playing on copies of its board."""

    board_class: Any
    attributes: bytes  # the board's, pickled so that they are hashable and quick to copy
    depth: int  # moves since the search began, since equal nodes must be equally far into a game

    @classmethod
    def from_board(cls, board: Board, depth: int = 0) -> Self:
        """Return the node for the position on `board`."""
        return cls(type(board), pickle.dumps(vars(board)), depth)

    def board(self) -> Board:
        """Return a new board in this position."""
        board: Board = self.board_class.__new__(self.board_class)
        vars(board).update(pickle.loads(self.attributes))
        return board

    def moves(self) -> list[int]:
        """List the legal squares."""
        return self.board().legal_moves()

    def after(self, square: int) -> Self:
        """Return the position after the player to move takes `square`."""
        board = self.board()
        board.move(board.turn, square)
        return self.from_board(board, self.depth + 1)

    def score(self) -> int:
        """Return WIN or -WIN once somebody has won. There is no estimate, so it is 0 until then."""
        board = self.board()
        outcome = board.outcome()
        if outcome is None or not outcome.winner:
            return 0
        return WIN if outcome.winner == board.turn else -WIN

    def solution(self) -> int | None:
        """Return the score under perfect play, or None if the mode can't be solved."""
        if self.board_class.side**2 > MAX_SOLVABLE_SQUARES:
            return None
        return _solve(self._replace(depth=0))


@cache
def _solve(node: _BoardNode) -> int | None:
    """Return the score under perfect play, by trying every move.

    Return None if some move does not reduce the number of free squares, since the game might
    then never end.
    """
    free_count = node.board().cells.count(0)
    scores = []
    for square in node.moves():
        child = node.after(square)
        if child.board().cells.count(0) >= free_count:
            return None
        child_score = child.solution()
        if child_score is None:
            return None
        scores.append(one_move_earlier(child_score))
    return max(scores) if scores else node.score()
