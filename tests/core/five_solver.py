"""Solves five exactly, with no code from the product."""

from collections import Counter
from functools import lru_cache

from tests.core.solver import FOURS


def value(mine, theirs):
    """Return 1, 0 or -1 for the player to move."""
    if any(line <= theirs for line in FOURS):
        return -1
    my_gaps, their_gaps = (
        frozenset(line - own for line in FOURS if not line & rival)
        for own, rival in ((mine, theirs), (theirs, mine))
    )
    return reaches(my_gaps, their_gaps, 1) + reaches(my_gaps, their_gaps, 0) - 1


@lru_cache(200_000)
def reaches(mine, theirs, goal):
    """Tell whether the mover can get a win (1), or at least a tie (0), given each side's gaps."""
    if any(len(gap) == 1 for gap in mine):
        return True
    attack = mine if goal else theirs
    if len(squares := {min(gap) for gap in theirs if len(gap) == 1}) > 1:
        return False
    if not squares:
        if sum(0.5 ** len(gap) for gap in attack) < 1 - goal / 2 or has_pairing(attack):
            return not goal
        worth = Counter()
        for gap in (*attack, *mine, *theirs):
            for square in gap:
                worth[square] += 0.5 ** len(gap)
        squares = sorted(worth, key=worth.get, reverse=True)
    return any(
        not reaches(
            frozenset(gap for gap in theirs if square not in gap),
            frozenset(gap - {square} for gap in mine),
            1 - goal,
        )
        for square in squares
    )


def has_pairing(gaps):
    """Give each gap two squares of its own, by matching. Two lines that overlap share theirs."""
    wanted = []
    for gap in sorted(gaps, key=len):
        shared = next((each for each in wanted if len(each & gap) > 1), None)
        if shared:
            wanted.remove(shared)
        wanted.append(gap & shared if shared else gap)
    owners = {}

    def claim(gap, tried):
        for square in gap - tried:
            tried.add(square)
            if square not in owners or claim(owners[square], tried):
                owners[square] = gap
                return True
        return False

    return all(claim(gap, set()) for gap in wanted * 2)
