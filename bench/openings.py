"""Makes and checks the table of five's openings, in bot/core/search/openings.py.

python -m bench.openings make     writes it
python -m bench.openings check    confirms all of it with five.c, which needs `cc`
"""

import argparse
import subprocess
import textwrap
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from tictactoe_bot.core.geometry import bit_mask
from tictactoe_bot.core.search import five, openings
from tictactoe_bot.core.search.node import LOST, WON

HEADER = '''\
"""The keys of the openings in five that the player to move wins or loses. The rest are ties.

`python -m bench.openings make` writes this file. `five.position_key` gives a position's key.
"""
'''
LINE_LENGTH = 100
SQUARES = range(five.SQUARE_COUNT)


def positions() -> Iterator[tuple[str, int, int]]:
    """Yield each opening's key, the mover's marks and the opponent's, with the most marks first.

    Of positions that are rotations or mirror images of each other, only one is yielded.
    """
    seen = set()
    for mark_count in range(five.MAX_OPENING_MARKS, -1, -1):
        for mover_squares in combinations(SQUARES, mark_count // 2):
            mover = bit_mask(mover_squares)
            free_squares = [square for square in SQUARES if square not in mover_squares]
            for opponent_squares in combinations(free_squares, (mark_count + 1) // 2):
                opponent = bit_mask(opponent_squares)
                key = five.position_key(mover, opponent)
                if key not in seen:
                    seen.add(key)
                    yield key, mover, opponent


def solve_openings() -> dict[str, int]:
    """Return the mover's result in every opening, by its key.

    Only the openings with the most marks need the solver. The others follow from those.
    """
    results: dict[str, int] = {}
    for key, mover, opponent in positions():
        taken = mover | opponent
        if taken.bit_count() == five.MAX_OPENING_MARKS:
            results[key] = five.solve(mover, opponent)
        else:
            new_marks = [1 << square for square in SQUARES if not taken >> square & 1]
            child_keys = [five.position_key(opponent, mover | mark) for mark in new_marks]
            results[key] = max(-results[child_key] for child_key in child_keys)
    return results


def make() -> None:
    """Write the file."""
    results = solve_openings()
    source = HEADER
    for variable, wanted_result in (("WON", WON), ("LOST", LOST)):
        keys = " ".join(sorted(key for key, result in results.items() if result == wanted_result))
        source += f'\n{variable} = """\n{textwrap.fill(keys, LINE_LENGTH)}\n"""\n'
    Path(openings.__file__).write_text(source)


def check() -> None:
    """Confirm every opening with the separate solver in five.c."""
    all_positions = list(positions())
    with TemporaryDirectory() as folder:
        solver = Path(folder, "five")
        subprocess.run(["cc", "-O2", "-o", solver, Path(__file__).with_name("five.c")], check=True)
        questions = "".join(f"{mover} {opponent}\n" for _, mover, opponent in all_positions)
        answers = subprocess.check_output([solver], input=questions, text=True).split()
    for (key, mover, opponent), answer in zip(all_positions, answers, strict=True):
        assert five.forecast(mover, opponent) == int(answer), key
    print(f"All {len(all_positions)} openings are confirmed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make", "check"])
    if parser.parse_args().action == "make":
        make()
    else:
        check()
