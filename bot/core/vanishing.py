"""Three in a row, with only three marks each."""

from . import N_
from .board import Board, lines_of, other
from .search.node import Node
from .search.vanishing import KEPT, START, VanishingNode

MOVE_LIMIT = 60

_EDGES = (1, 3, 5, 7)


class Vanishing(Board):
    """A fourth mark removes its player's oldest, and only then do lines count."""

    title = N_("Vanishing")
    rule = N_("Get three in a row, but your fourth mark removes your oldest. A tie at 60 moves.")
    why_tied = N_("Nobody made a line in 60 moves.")
    side = 3
    lines = lines_of(3, 3)
    reuses_buttons = True

    def __init__(self) -> None:
        """Start with every square free."""
        super().__init__()
        self._marks: dict[int, tuple[int, ...]] = {1: (), 2: ()}  # the oldest comes first
        self._played = 0

    @property
    def turn(self) -> int:
        """The player to move, if the two have taken turns."""
        return 1 + self._played % 2

    @property
    def fading(self) -> int | None:
        """The oldest mark of the player to move, once they have three."""
        marks = self._marks[self.turn]
        return marks[0] if len(marks) == KEPT and not self.is_over() else None

    @property
    def moves_to_tie(self) -> int:
        """How many moves are left."""
        return MOVE_LIMIT - self._played

    def oldest_first(self, player: int) -> tuple[int, ...]:
        """Return a player's marks, in the order in which they will go."""
        return self._marks[player]

    def next_to_go(self) -> list[int]:
        """List the oldest mark of each player who has three."""
        return [marks[0] for marks in self._marks.values() if len(marks) == KEPT]

    def _place(self, player: int, square: int) -> None:
        super()._place(player, square)
        marks = (*self._marks[player], square)
        if len(marks) > KEPT:
            self._board[marks[0]] = 0
        self._marks[player] = marks[-KEPT:]
        self._played += 1

    def is_tie(self) -> bool:
        """Tell whether the move limit has come and nobody has won."""
        return self._played >= MOVE_LIMIT and not self.is_win(1) and not self.is_win(2)

    def node(self) -> Node:
        """Return the position as the search sees it."""
        mine, theirs = self._marks[self.turn], self._marks[other(self.turn)]
        return VanishingNode.of(mine, theirs, self.moves_to_tie)

    def _position(self) -> object:
        return self._marks, self.turn


class VanishingOffEdge(Vanishing):
    """Opening on an edge wins by force. Without it, best play is a tie."""

    rule = N_(
        "Get three in a row, but your fourth mark removes your oldest. "
        "The first move can't be on an edge. A tie at 60 moves."
    )

    def is_legal(self, square: int) -> bool:
        """Tell whether `square` is free, and not an edge on the first move."""
        return super().is_legal(square) and (self._played > 0 or square not in _EDGES)

    def node(self) -> Node:
        """Return the position as the search sees it."""
        return super().node() if self._played else VanishingNode(START, MOVE_LIMIT, _EDGES)
