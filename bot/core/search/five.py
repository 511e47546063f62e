"""Solves four in a row on five by five. Sets of squares are bit masks.

A player's "needs" are the squares that each of their open lines still lacks.
"""

from functools import cache, lru_cache, reduce
from operator import or_

from ..geometry import lines_of, turned
from . import openings

OPENING = 4  # a position with up to this many marks is looked up, as solving it can take seconds

_LINES = [sum(1 << square for square in line) for line in lines_of(5, 4)]
_KEPT = 2**14
_WEIGHTS = {2: 12, 3: 6, 4: 3}, {2: 8, 3: 4, 4: 1}  # of the attacker's needs and the defender's


def forecast(mine: int, theirs: int) -> int:
    """Return 1, 0 or -1 for the player to move, in a game that nobody has won yet."""
    marks = (mine | theirs).bit_count()
    if marks > OPENING or theirs.bit_count() != (marks + 1) // 2:
        return solve(mine, theirs)
    return _openings().get(name(mine, theirs), 0)


def solve(mine: int, theirs: int) -> int:
    """The same, without the table."""
    return 1 if _wins(mine, theirs) else 0 if _holds(mine, theirs) else -1


def name(mine: int, theirs: int) -> str:
    """Spell a position, with a letter for each mark, alike however it is turned or mirrored."""
    sides = [[square for square in range(25) if marks >> square & 1] for marks in (mine, theirs)]
    return min(
        "".join(
            chr(ord("a") + each)
            for side in sides
            for each in sorted(turned(s, 5, way) for s in side)
        )
        for way in range(8)
    )


@cache
def _openings() -> dict[str, int]:
    return dict.fromkeys(openings.WON.split(), 1) | dict.fromkeys(openings.LOST.split(), -1)


@lru_cache(_KEPT)
def _wins(mine: int, theirs: int) -> bool:
    """Tell whether the player to move can force a win."""
    needs, dangers = _needs(mine, theirs), _needs(theirs, mine)
    if _threats(needs):
        return True
    if block := _threats(dangers):
        return block.bit_count() == 1 and not _holds(theirs, mine | block)
    if _potential(needs) < 8 or _can_be_paired(needs):
        return False
    if _wins_by_threats(needs, dangers):
        return True
    return any(not _holds(theirs, mine | square) for square in _ranked(needs, dangers))


def _holds(mine: int, theirs: int) -> bool:
    """Tell whether the player to move can keep the other from winning."""
    needs, dangers = _needs(mine, theirs), _needs(theirs, mine)
    if _threats(needs):
        return True
    if block := _threats(dangers):
        return block.bit_count() == 1 and not _wins(theirs, mine | block)
    if _potential(dangers) < 16:
        return True
    squares = _ranked(dangers, needs)
    if any(_can_be_paired([each for each in dangers if not each & s]) for s in squares[:3]):
        return True
    return _wins_by_threats(needs, dangers) or not all(_wins(theirs, mine | s) for s in squares)


def _needs(mine: int, theirs: int) -> list[int]:
    return [line & ~mine for line in _LINES if not line & theirs]


def _threats(needs: list[int]) -> int:
    return sum({need for need in needs if not need & need - 1})


def _potential(needs: list[int]) -> int:
    """Erdős and Selfridge: below 16 the defender holds if they move first, and below 8 anyway."""
    return sum([16 >> need.bit_count() for need in needs])


def _wins_by_threats(needs: list[int], dangers: list[int]) -> bool:
    """Look for a run of threats, each of which has to be blocked, that ends in two at once."""
    twos = [need for need in needs if need.bit_count() == 2]
    for square in {square for need in twos for square in _squares(need)}:
        block = sum({need ^ square for need in twos if need & square})
        if block.bit_count() > 1:
            return True
        answered = [danger & ~block for danger in dangers if not danger & square]
        left = [need & ~square for need in needs if not need & block]
        if not _threats(answered) and _wins_by_threats(left, answered):
            return True
    return False


def _can_be_paired(needs: list[int]) -> bool:
    """Look for separate pairs of squares, with one in every need. It is a bipartite matching.

    The defender then holds, by answering each square of a pair with the other.
    """
    homes: list[int] = []  # where each pair has to lie; needs that overlap share theirs
    for need in sorted(needs, key=int.bit_count):
        for index, home in enumerate(homes):
            if (home & need).bit_count() > 1:
                homes[index] &= need
                break
        else:
            homes.append(need)
    if reduce(or_, homes, 0).bit_count() < 2 * len(homes):
        return False
    owners: dict[int, int] = {}

    def claim(home: int, tried: set[int]) -> bool:
        for square in sorted(_squares(home), key=owners.__contains__):
            if square not in tried:
                tried.add(square)
                if square not in owners or claim(owners[square], tried):
                    owners[square] = home
                    return True
        return False

    return all(claim(home, set()) for home in homes * 2)


def _ranked(attacker: list[int], defender: list[int]) -> list[int]:
    """List the squares that some line needs, best first. A mark elsewhere is never better."""
    worth: dict[int, int] = {}
    for weights, needs in zip(_WEIGHTS, (attacker, defender), strict=True):
        for need in needs:
            weight = weights[need.bit_count()]
            for square in _squares(need):
                worth[square] = worth.get(square, 0) + weight
    return sorted(worth, key=worth.__getitem__, reverse=True)


@cache
def _squares(need: int) -> list[int]:
    return [1 << square for square in range(25) if need >> square & 1]
