"""The computer's levels, weakest first, and the names that players see."""

from itertools import pairwise
from typing import Literal

from . import N_
from .modes import MODES

Level = Literal["easy", "medium", "hard", "master"]

LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard"), "master": N_("Master")}


def has_beaten(mode: str, level: str, wins: int, ties: int) -> bool:
    """Return whether these results against a level count as beating it.

    A win always counts. So does a tie against `master` in a solved mode, where it can't be beaten.
    """
    if wins > 0:
        return True
    return ties > 0 and level == "master" and MODES[mode].is_solved()


def next_level(level: str) -> str | None:
    """Return the next stronger level, or None if there is none."""
    return dict(pairwise(LEVELS)).get(level)
