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
from tictactoe_bot.core.board import Board
from tictactoe_bot.core.geometry import SYMMETRY_COUNT
from tictactoe_bot.core.puzzle import Puzzle, loses_in, wins_in
from tictactoe_bot.service.puzzles import FILE, puzzles

DAYS = 378  # over a year, and a whole number of both weeks and rounds of the modes
LENGTHS = {  # how many moves X has to win in, from Monday to Sunday
    "five": (1, 2, 2, 2, 3, 3, 3),
    "ultimate": (1, 2, 2, 2, 3, 3, 3),
    "vanishing": (2, 2, 3, 3, 4, 5, 6),
}
MIN_MOVES_PLAYED = 6
MIN_LEGAL_MOVES = 3
MAX_VANISHING_MOVES = 30  # a longer game of vanishing is abandoned


def puzzle_length(board: Board, max_length: int) -> int | None:
    """Return how many moves the quickest forced win takes, if exactly one square starts it."""
    node = board.node()
    for length in range(1, max_length + 1):
        if wins_in(node, length):
            solutions = [
                square for square in board.legal_moves() if loses_in(node.after(square), length - 1)
            ]
            return length if len(solutions) == 1 else None
    return None


def puzzles_in_one_game(mode: str, rng: Random) -> list[Puzzle]:
    """Play a game between two levels, and list the positions where X has just one quickest win."""
    levels = {1: rng.choice(["medium", "hard"]), 2: rng.choice(["easy", "medium", "medium"])}
    board = new_board(mode)
    moves: list[int] = []
    candidates = []
    while not board.is_over():
        if mode == "vanishing" and len(moves) >= MAX_VANISHING_MOVES:
            break
        has_choices = len(board.legal_moves()) >= MIN_LEGAL_MOVES
        if board.turn == 1 and len(moves) >= MIN_MOVES_PLAYED and has_choices:
            length = puzzle_length(board, max(LENGTHS[mode]))
            if length is not None:
                candidates.append(Puzzle(mode, length, tuple(moves)))
        square = choose_move(board, levels[board.turn], rng, inf)
        board.move(board.turn, square)
        moves.append(square)
    return candidates


def canonical_cells(board: Board) -> tuple[int, ...]:
    """Return the same cells for a position and for all its rotations and mirror images."""
    cells = board.cells
    images = []
    for symmetry in range(SYMMETRY_COUNT):
        squares = [board.symmetric_square(square, symmetry) for square in range(len(cells))]
        images.append(tuple(cells[square] for square in squares))
    return min(images)


def generate_puzzles(mode: str, rng: Random) -> Iterator[Puzzle]:
    """Yield different puzzles without end."""
    seen = set()
    while True:
        candidates = puzzles_in_one_game(mode, rng)
        if not candidates:
            continue
        # Take only one from a game, or one puzzle would give away another's solution.
        puzzle = rng.choice([candidates[0], candidates[-1]])
        key = (canonical_cells(puzzle.board()), puzzle.length)
        if key not in seen:
            seen.add(key)
            yield puzzle


def make(seed: int) -> None:
    """Write the file."""
    modes = list(LENGTHS)
    generators = {mode: generate_puzzles(mode, Random(f"{seed} {mode}")) for mode in modes}
    unused: defaultdict[tuple[str, int], list[Puzzle]] = defaultdict(list)  # by mode and length
    lines = []
    for day in range(DAYS):
        mode = modes[day % len(modes)]
        length = LENGTHS[mode][day % 7]
        while not unused[mode, length]:
            new_puzzle = next(generators[mode])
            unused[mode, new_puzzle.length].append(new_puzzle)
        puzzle = unused[mode, length].pop(0)
        moves = " ".join(str(square) for square in puzzle.moves)
        lines.append(f"{mode} {length} {moves}")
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
    if args.action == "make":
        make(args.seed)
    else:
        check()
