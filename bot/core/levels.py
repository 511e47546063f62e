"""The computer's levels, weakest first, and the names that players see."""

from itertools import pairwise
from typing import Literal

from . import N_
from .modes import MODES

Level = Literal["easy", "medium", "hard", "master"]

LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard"), "master": N_("Master")}

SOLVED_MODES = tuple(mode for mode, board in MODES.items() if board.is_solved())


def has_beaten(mode: str, level: str, wins: int, ties: int) -> bool:
    """Tell whether a record beats a level. Where no win is possible, a tie does."""
    return wins > 0 or (ties > 0 and level == "master" and MODES[mode].is_solved())


def next_level(level: str) -> str | None:
    """Return the level above, if there is one."""
    return dict(pairwise(LEVELS)).get(level)
