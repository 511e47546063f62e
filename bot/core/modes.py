"""The table of game modes, and functions that make a board from a mode's name."""

from collections.abc import Iterable
from typing import Literal

from .board import Board
from .classic import TicTacToe
from .five import Five
from .ultimate import Ultimate
from .vanishing import Vanishing, VanishingOffEdge

# Only hosts' type checkers read this. Any mode in MODES can be played, even if it is not here.
Mode = Literal["classic", "vanishing", "five", "ultimate"]

MODES: dict[str, type[Board]] = {
    "classic": TicTacToe,
    "vanishing": Vanishing,
    "five": Five,
    "ultimate": Ultimate,
}

# In Discord, new games of some modes use a variant, which has slightly different rules.
# `new_board` and `replay` accept a variant's name in place of a mode's.
VARIANT_OF = {"vanishing": "vanishing-off-edge"}
VARIANTS: dict[str, type[Board]] = {"vanishing-off-edge": VanishingOffEdge}


def discord_board_class(mode: str) -> type[Board]:
    """Return the board class that new games of `mode` use in Discord."""
    if mode in VARIANT_OF:
        return VARIANTS[VARIANT_OF[mode]]
    return MODES[mode]


def new_board(mode: Mode | Literal["vanishing-off-edge"] = "classic") -> Board:
    """Return an empty board of `mode`. Raises ValueError for an unknown mode."""
    return replay(mode, ())


def replay(mode: str, moves: Iterable[int]) -> Board:
    """Return a board of `mode` on which X and O have made `moves` alternately, X first.

    Raises ValueError for an unknown mode.
    """
    board_class = VARIANTS.get(mode) or MODES.get(mode)
    if board_class is None:
        raise ValueError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
    board = board_class()
    for index, square in enumerate(moves):
        player = 1 + index % 2
        board.move(player, square)
    return board
