"""The table of five's openings, in bot/core/search/openings.py.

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

from tictactoe_bot.core.search import five, openings

HEADER = '''"""Five's openings that the player to move wins or loses. The rest are ties.

`python -m bench.openings make` writes this file, and `five.name` spells its words.
"""
'''


def positions() -> Iterator[tuple[str, int, int]]:
    """Yield one of each shape, fullest first: its name, the mover's squares and the other's."""
    seen = set()
    for marks in range(five.OPENING, -1, -1):
        for mine in combinations(range(25), marks // 2):
            for theirs in combinations(sorted(set(range(25)) - set(mine)), (marks + 1) // 2):
                if (name := five.name(mask(mine), mask(theirs))) not in seen:
                    seen.add(name)
                    yield name, mask(mine), mask(theirs)


def mask(squares: tuple[int, ...]) -> int:
    """Return squares as the solver takes them."""
    return sum(1 << square for square in squares)


def make() -> None:
    """Write the file."""
    results: dict[str, int] = {}
    for name, mine, theirs in positions():
        if len(name) == five.OPENING:
            results[name] = five.solve(mine, theirs)
        else:
            free = (1 << square for square in range(25) if not (mine | theirs) >> square & 1)
            results[name] = max(-results[five.name(theirs, mine | square)] for square in free)
    source = HEADER
    for title, wanted in ("WON", 1), ("LOST", -1):
        words = " ".join(sorted(name for name, result in results.items() if result == wanted))
        source += f'\n{title} = """\n{textwrap.fill(words, 100)}\n"""\n'
    Path(openings.__file__).write_text(source)


def check() -> None:
    """Confirm every position."""
    every = list(positions())
    with TemporaryDirectory() as folder:
        solver = Path(folder, "five")
        subprocess.run(["cc", "-O2", "-o", solver, Path(__file__).with_name("five.c")], check=True)
        asked = "".join(f"{mine} {theirs}\n" for _, mine, theirs in every)
        answers = subprocess.check_output([solver], input=asked, text=True).split()
    for (name, mine, theirs), answer in zip(every, answers, strict=True):
        assert five.forecast(mine, theirs) == int(answer), name
    print(f"All {len(every)} openings are confirmed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make", "check"])
    make() if parser.parse_args().action == "make" else check()
