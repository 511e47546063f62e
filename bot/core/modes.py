"""The table of modes."""

from collections.abc import Iterable
from typing import Literal

from .board import Board
from .classic import TicTacToe
from .five import Five
from .ultimate import Ultimate
from .vanishing import Vanishing, VanishingOffEdge

# This is for hosts' type checkers. Any mode in MODES can be played.
Mode = Literal["classic", "vanishing", "five", "ultimate"]

MODES: dict[str, type[Board]] = {
    "classic": TicTacToe,
    "vanishing": Vanishing,
    "five": Five,
    "ultimate": Ultimate,
}

# New games in Discord play some modes by other rules. `new_board` takes these names too.
VARIANT_OF = {"vanishing": "vanishing-off-edge"}
VARIANTS: dict[str, type[Board]] = {"vanishing-off-edge": VanishingOffEdge}


def in_discord(mode: str) -> type[Board]:
    """Return the board on which new games of `mode` are played in Discord."""
    return VARIANTS[VARIANT_OF[mode]] if mode in VARIANT_OF else MODES[mode]


def new_board(mode: Mode | Literal["vanishing-off-edge"] = "classic") -> Board:
    """Return an empty board of `mode`. Raises ValueError for an unknown one."""
    return replay(mode, ())


def replay(mode: str, moves: Iterable[int]) -> Board:
    """Return the board after `moves`, which the players made in turn."""
    kind = VARIANTS.get(mode) or MODES.get(mode)
    if kind is None:
        raise ValueError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
    board = kind()
    for number, square in enumerate(moves):
        board.move(1 + number % 2, square)
    return board
