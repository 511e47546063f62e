"""Makes bot/service/puzzles.txt out of seeded games between the computer's levels.

python -m bench.puzzles make     writes the file
python -m bench.puzzles check    confirms every puzzle with a separate solver
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from math import inf
from random import Random

from tests.core.solver import winning_first_moves
from tictactoe_bot import choose_move, new_board
from tictactoe_bot.core.puzzle import Puzzle, loses_in, wins_in
from tictactoe_bot.service.puzzles import FILE, puzzles

DAYS = 378  # over a year, and a whole number of both weeks and rounds of the modes
LENGTHS = {  # these run from Monday to Sunday
    "five": (1, 2, 2, 2, 3, 3, 3),
    "ultimate": (1, 2, 2, 2, 3, 3, 3),
    "vanishing": (2, 2, 3, 3, 4, 5, 6),
}
FEWEST_CHOICES = 3


def found_in_play(mode: str, rng: Random) -> Iterator[Puzzle]:
    """Play game after game, and yield positions in which X has just one quickest win."""
    seen = set()
    while True:
        board, moves, found = new_board(mode), [], []
        levels = rng.choice(["medium", "hard"]), rng.choice(["easy", "medium", "medium"])
        while (legal := board.legal_moves()) and (mode != "vanishing" or len(moves) < 30):
            if board.turn == 1 and len(moves) >= 6 and len(legal) >= FEWEST_CHOICES:
                node = board.node()
                length = next((n for n in range(1, LENGTHS[mode][-1] + 1) if wins_in(node, n)), 0)
                if length and sum(loses_in(node.after(each), length - 1) for each in legal) == 1:
                    found.append(Puzzle(mode, length, tuple(moves)))
            moves.append(choose_move(board, levels[board.turn - 1], rng, inf))
            board.move(board.turn, moves[-1])
        if found:  # one puzzle from a game is enough, or one would give another away
            puzzle = rng.choice([found[0], found[-1]])
            cells, turned = puzzle.board().cells, puzzle.board().turned
            shapes = (tuple(cells[turned(s, way)] for s in range(len(cells))) for way in range(8))
            if (shape := (min(shapes), puzzle.length)) not in seen:
                seen.add(shape)
                yield puzzle


def make(seed: int) -> None:
    """Write the file."""
    sources = {mode: found_in_play(mode, Random(f"{seed} {mode}")) for mode in LENGTHS}
    spare: defaultdict[tuple[str, int], list[Puzzle]] = defaultdict(list)
    lines = []
    for day in range(DAYS):
        mode = list(LENGTHS)[day % len(LENGTHS)]
        while not spare[mode, LENGTHS[mode][day % 7]]:
            found = next(sources[mode])
            spare[mode, found.length].append(found)
        puzzle = spare[mode, LENGTHS[mode][day % 7]].pop(0)
        lines.append(" ".join(map(str, (mode, puzzle.length, *puzzle.moves))))
    FILE.write_text("\n".join(lines) + "\n")


def check() -> None:
    """Confirm that each puzzle has exactly one solution, and no quicker one."""
    for puzzle in puzzles():
        assert len(winning_first_moves(puzzle.mode, puzzle.moves, puzzle.length)) == 1, puzzle
        assert not winning_first_moves(puzzle.mode, puzzle.moves, puzzle.length - 1), puzzle
    print(f"All {len(puzzles())} puzzles are confirmed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make", "check"])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    make(args.seed) if args.action == "make" else check()
