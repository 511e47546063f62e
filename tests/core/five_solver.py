"""Solves five exactly, with no code from the product.

A "gap" is the set of squares that a player still needs to fill a line that is not blocked.
"""

from collections import Counter
from functools import lru_cache

from tests.core.solver import FOURS


def result_after(moves):
    """Return 1, 0 or -1 for the player to move after `moves`, with perfect play."""
    mover = frozenset(moves[-2::-2])
    opponent = frozenset(moves[::-2])
    if any(line <= opponent for line in FOURS):
        return -1
    mover_gaps = frozenset(line - mover for line in FOURS if not line & opponent)
    opponent_gaps = frozenset(line - opponent for line in FOURS if not line & mover)
    if succeeds(mover_gaps, opponent_gaps, must_win=True):
        return 1
    return 0 if succeeds(mover_gaps, opponent_gaps, must_win=False) else -1


@lru_cache(200_000)
def succeeds(mover_gaps, opponent_gaps, *, must_win):
    """Return whether the player to move can force a win or, without `must_win`, at least a tie."""
    if any(len(gap) == 1 for gap in mover_gaps):
        return True
    squares = {min(gap) for gap in opponent_gaps if len(gap) == 1}  # these have to be blocked
    if len(squares) > 1:
        return False
    if not squares:
        attacker_gaps = mover_gaps if must_win else opponent_gaps
        potential = sum(0.5 ** len(gap) for gap in attacker_gaps)
        potential_needed = 0.5 if must_win else 1  # Erdős and Selfridge
        if potential < potential_needed or has_pairing(attacker_gaps):
            return not must_win
        squares = best_first([*attacker_gaps, *mover_gaps, *opponent_gaps])
    for square in squares:
        unblocked_gaps = frozenset(gap for gap in opponent_gaps if square not in gap)
        narrowed_gaps = frozenset(gap - {square} for gap in mover_gaps)
        if not succeeds(unblocked_gaps, narrowed_gaps, must_win=not must_win):
            return True
    return False


def best_first(gaps):
    """List the squares of `gaps`, starting with those in the most and the smallest gaps."""
    values = Counter()
    for gap in gaps:
        for square in gap:
            values[square] += 0.5 ** len(gap)
    return sorted(values, key=values.get, reverse=True)


def has_pairing(gaps):
    """Return whether each gap can have two squares of its own. Gaps that overlap share theirs."""
    regions = []
    for gap in sorted(gaps, key=len):
        shared = next((region for region in regions if len(region & gap) > 1), None)
        if shared:
            regions.remove(shared)
        regions.append(gap & shared if shared else gap)
    region_of_square = {}

    def claim_square(region, tried):
        for square in region - tried:
            tried.add(square)
            if square not in region_of_square or claim_square(region_of_square[square], tried):
                region_of_square[square] = region
                return True
        return False

    return all(claim_square(region, set()) for region in regions * 2)
