"""The vanishing mode: three in a row, where each player keeps only three marks."""

from . import N_
from .board import Board
from .geometry import lines_of, other
from .search.node import Node
from .search.vanishing import MAX_MARKS, NO_MOVES_YET, VanishingNode

MOVE_LIMIT = 60  # the game is a tie after this many moves

# In this many moves every mark is replaced, so either player could still make a line.
_MOVES_FOR_ANY_LINE = 2 * MAX_MARKS

_EDGES = (1, 3, 5, 7)


class Vanishing(Board):
    """A board on which a player's fourth mark removes their oldest, before any line counts."""

    title = N_("Vanishing")
    rule = N_("Get three in a row, but your fourth mark removes your oldest. A tie at 60 moves.")
    tie_explanation = N_("Nobody made a line in 60 moves.")
    side = 3
    lines = lines_of(3, 3)
    reuses_buttons = True

    def __init__(self) -> None:
        """Start with every square free."""
        super().__init__()
        self._marks: dict[int, tuple[int, ...]] = {1: (), 2: ()}  # by player, oldest first
        self._move_count = 0

    @property
    def turn(self) -> int:
        """The player to move, assuming that the players have moved alternately."""
        return 1 + self._move_count % 2

    @property
    def fading(self) -> int | None:
        """The oldest mark of the player to move, if they have three and the game is not over."""
        marks = self._marks[self.turn]
        if len(marks) == MAX_MARKS and not self.is_over():
            return marks[0]
        return None

    @property
    def moves_to_tie(self) -> int:
        """How many more moves make the game a tie."""
        return MOVE_LIMIT - self._move_count

    def marks_oldest_first(self, player: int) -> tuple[int, ...]:
        """Return a player's marks in the order of their removal."""
        return self._marks[player]

    def next_to_vanish(self) -> list[int]:
        """List the oldest mark of each player who has three."""
        return [marks[0] for marks in self._marks.values() if len(marks) == MAX_MARKS]

    def _place(self, player: int, square: int) -> None:
        """Mark the square, and remove the player's oldest mark if they now have too many."""
        super()._place(player, square)
        marks = (*self._marks[player], square)
        if len(marks) > MAX_MARKS:
            self._board[marks[0]] = 0
        self._marks[player] = marks[-MAX_MARKS:]
        self._move_count += 1

    def can_win(self, player: int) -> bool:
        """Return whether `player` could make a line before the move limit, if they were let."""
        if self.is_over():
            return self.is_win(player)
        if self.moves_to_tie >= _MOVES_FOR_ANY_LINE:
            return True
        return any(self.after(square).can_win(player) for square in self.legal_moves())

    def is_tie(self) -> bool:
        """Return whether the move limit is reached and nobody has won."""
        return self._move_count >= MOVE_LIMIT and not self.is_win(1) and not self.is_win(2)

    def node(self) -> Node:
        """Return the position in the form that the search uses."""
        mover_marks = self._marks[self.turn]
        opponent_marks = self._marks[other(self.turn)]
        return VanishingNode.from_marks(mover_marks, opponent_marks, self.moves_to_tie)

    def _position(self) -> object:
        """Return the state that `==` compares, which includes the age of each mark."""
        return self._marks, self.turn


class VanishingOffEdge(Vanishing):
    """A vanishing board on which the first move can't be on an edge.

    Opening on an edge wins by force. Without that opening, perfect play ends in a tie.
    """

    rule = N_(
        "Get three in a row, but your fourth mark removes your oldest. "
        "The first move can't be on an edge. A tie at 60 moves."
    )

    def is_legal(self, square: int) -> bool:
        """Return whether `square` is free, and not an edge on the first move."""
        if self._move_count == 0 and square in _EDGES:
            return False
        return super().is_legal(square)

    def node(self) -> Node:
        """Return the position in the form that the search uses."""
        if self._move_count == 0:
            return VanishingNode(recent=NO_MOVES_YET, moves_left=MOVE_LIMIT, forbidden=_EDGES)
        return super().node()
