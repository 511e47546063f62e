"""Solves four in a row on five by five.

Sets of squares are bit masks, and a single square is a mask with one bit. A line is open to a
player while the other has no mark in it. A "gap" is the set of squares that a player still needs
to fill one open line, and a "threat" is a gap of one square.
"""

from functools import cache, lru_cache

from ..geometry import SYMMETRY_COUNT, bit_mask, lines_of, symmetric_index
from . import openings
from .node import LOST, TIED, WON

SQUARE_COUNT = 25
# A position with up to this many marks is looked up in a table, as solving it can take seconds.
MAX_OPENING_MARKS = 4

_LINES = [bit_mask(line) for line in lines_of(5, 4)]
_CACHE_SIZE = 2**14
_PAIRING_TRIES = 3  # how many of its best squares the defender tries as the start of a pairing

# The potential of a filled line. Each square that is still missing halves it.
_FULL_POTENTIAL = 16

# For ordering moves: what a gap adds to each of its squares, by the size of the gap.
_ATTACKER_WEIGHTS = {2: 12, 3: 6, 4: 3}
_DEFENDER_WEIGHTS = {2: 8, 3: 4, 4: 1}


def forecast(mover: int, opponent: int) -> int:
    """Return the mover's result under perfect play, given both players' marks.

    Nobody may have won yet. An opening is looked up, and any other position is solved.
    """
    mark_count = (mover | opponent).bit_count()
    players_alternated = opponent.bit_count() == (mark_count + 1) // 2
    if mark_count <= MAX_OPENING_MARKS and players_alternated:
        return _opening_results().get(position_key(mover, opponent), TIED)
    return solve(mover, opponent)


def solve(mover: int, opponent: int) -> int:
    """Return the mover's result under perfect play, without using the table of openings."""
    if _can_force_win(mover, opponent):
        return WON
    if _can_avoid_loss(mover, opponent):
        return TIED
    return LOST


def position_key(mover: int, opponent: int) -> str:
    """Return a position's key in the table of openings. Rotating or mirroring does not change it.

    It has a letter for each mark, from "a" for square 0, and the mover's marks come first.
    """
    return min(
        _letters(mover, symmetry) + _letters(opponent, symmetry)
        for symmetry in range(SYMMETRY_COUNT)
    )


def _letters(marks: int, symmetry: int) -> str:
    """Return a letter for each of `marks` under a symmetry, in alphabetical order."""
    squares = [square for square in range(SQUARE_COUNT) if marks >> square & 1]
    moved_squares = sorted(symmetric_index(square, 5, symmetry) for square in squares)
    return "".join(chr(ord("a") + square) for square in moved_squares)


@cache
def _opening_results() -> dict[str, int]:
    """Return the mover's result in each opening that is not a tie, by its key."""
    return dict.fromkeys(openings.WON.split(), WON) | dict.fromkeys(openings.LOST.split(), LOST)


@lru_cache(_CACHE_SIZE)
def _can_force_win(mover: int, opponent: int) -> bool:
    """Return whether the player to move can force a win."""
    mover_gaps = _gaps(mover, opponent)
    opponent_gaps = _gaps(opponent, mover)
    if _threats(mover_gaps):
        return True
    must_block = _threats(opponent_gaps)
    if must_block:
        return must_block.bit_count() == 1 and not _can_avoid_loss(opponent, mover | must_block)
    if _potential(mover_gaps) < _FULL_POTENTIAL // 2 or _has_pairing(mover_gaps):
        return False
    if _wins_by_threats(mover_gaps, opponent_gaps):
        return True
    for square in _ranked_squares(mover_gaps, opponent_gaps):
        if not _can_avoid_loss(opponent, mover | square):
            return True
    return False


def _can_avoid_loss(mover: int, opponent: int) -> bool:
    """Return whether the player to move can keep the opponent from winning."""
    mover_gaps = _gaps(mover, opponent)
    opponent_gaps = _gaps(opponent, mover)
    if _threats(mover_gaps):
        return True
    must_block = _threats(opponent_gaps)
    if must_block:
        return must_block.bit_count() == 1 and not _can_force_win(opponent, mover | must_block)
    if _potential(opponent_gaps) < _FULL_POTENTIAL:
        return True
    squares = _ranked_squares(opponent_gaps, mover_gaps)
    for square in squares[:_PAIRING_TRIES]:
        if _has_pairing([gap for gap in opponent_gaps if not gap & square]):
            return True
    if _wins_by_threats(mover_gaps, opponent_gaps):
        return True
    return any(not _can_force_win(opponent, mover | square) for square in squares)


def _gaps(marks: int, blockers: int) -> list[int]:
    """List the gaps of the player who has `marks`, when the other player has `blockers`."""
    return [line & ~marks for line in _LINES if not line & blockers]


def _threats(gaps: list[int]) -> int:
    """Return the squares on which the player with these gaps wins at once."""
    return sum({gap for gap in gaps if gap.bit_count() == 1})


def _potential(gaps: list[int]) -> int:
    """Return the Erdős-Selfridge potential of an attacker's gaps.

    Below `_FULL_POTENTIAL`, the attacker can't force a win if the defender moves first. Below half
    of that, they can't whoever moves first.
    """
    return sum([_FULL_POTENTIAL >> gap.bit_count() for gap in gaps])


def _wins_by_threats(mover_gaps: list[int], opponent_gaps: list[int]) -> bool:
    """Return whether the mover has a run of threats, each forcing a block, that ends in a fork."""
    gaps_of_two = [gap for gap in mover_gaps if gap.bit_count() == 2]
    threatening_squares: set[int] = set()
    for gap in gaps_of_two:
        threatening_squares.update(_squares_in(gap))
    for square in threatening_squares:
        must_block = sum({gap ^ square for gap in gaps_of_two if gap & square})
        if must_block.bit_count() > 1:
            return True
        next_opponent_gaps = [gap & ~must_block for gap in opponent_gaps if not gap & square]
        if _threats(next_opponent_gaps):  # the block makes a threat too, which ends the run
            continue
        next_mover_gaps = [gap & ~square for gap in mover_gaps if not gap & must_block]
        if _wins_by_threats(next_mover_gaps, next_opponent_gaps):
            return True
    return False


def _has_pairing(gaps: list[int]) -> bool:
    """Return whether disjoint pairs of squares were found, such that every gap contains a pair.

    The attacker then can't win, because the defender answers each square of a pair with the other.
    Giving each region two squares of its own is a bipartite matching.
    """
    regions = _pair_regions(gaps)
    all_squares = 0
    for region in regions:
        all_squares |= region
    if all_squares.bit_count() < 2 * len(regions):
        return False
    region_of_square: dict[int, int] = {}

    def claim_square(region: int, tried: set[int]) -> bool:
        """Give `region` another square, moving other regions if need be. Return whether it can."""
        for square in sorted(_squares_in(region), key=region_of_square.__contains__):  # free first
            if square not in tried:
                tried.add(square)
                if square not in region_of_square or claim_square(region_of_square[square], tried):
                    region_of_square[square] = region
                    return True
        return False

    return all(claim_square(region, set()) for region in regions * 2)


def _pair_regions(gaps: list[int]) -> list[int]:
    """List the sets of squares that must each contain a pair.

    Gaps that have two or more squares in common share one pair, which must lie in those squares.
    """
    regions: list[int] = []
    for gap in sorted(gaps, key=int.bit_count):
        for index, region in enumerate(regions):
            if (region & gap).bit_count() > 1:
                regions[index] &= gap
                break
        else:
            regions.append(gap)
    return regions


def _ranked_squares(attacker_gaps: list[int], defender_gaps: list[int]) -> list[int]:
    """List the squares that are in some gap, best first. A mark elsewhere is never better."""
    values: dict[int, int] = {}
    for gaps, weights in ((attacker_gaps, _ATTACKER_WEIGHTS), (defender_gaps, _DEFENDER_WEIGHTS)):
        for gap in gaps:
            weight = weights[gap.bit_count()]
            for square in _squares_in(gap):
                values[square] = values.get(square, 0) + weight
    return sorted(values, key=values.__getitem__, reverse=True)


@cache
def _squares_in(mask: int) -> list[int]:
    """Split a set of squares into masks of one square each."""
    return [1 << square for square in range(SQUARE_COUNT) if mask >> square & 1]
