"""Five's solver, against a separate one. `python -m bench.openings check` does the whole table."""

from random import Random

import pytest

from tests.core.five_solver import result_after
from tictactoe_bot import choose_move, new_board
from tictactoe_bot.core.levels import has_beaten
from tictactoe_bot.core.modes import replay
from tictactoe_bot.core.review import review


def squares(names):
    """Return the numbers of squares that are given by name, such as "A1 B2"."""
    return [5 * (int(name[1]) - 1) + "ABCDE".index(name[0]) for name in names.split()]


@pytest.mark.parametrize(("marks", "count"), [(4, 6), (6, 25), (9, 60), (14, 60)])
def test_its_forecast_is_exact(marks, count):
    rng = Random(marks)
    seen = set()
    for _ in range(count):
        moves = rng.sample(range(25), marks)
        board = replay("five", moves)
        if not board.is_over():
            assert board.forecast() == result_after(moves), moves
            seen.add(board.forecast())
    assert len(seen) > 1


def test_the_game_is_a_tie_and_so_a_tie_beats_master():
    assert new_board("five").forecast() == 0
    assert has_beaten("five", "master", wins=0, ties=1)


@pytest.mark.parametrize(("opening", "result"), [("E5 C4", 0), ("A4 D2 C2 C1", 1)])
def test_master_gives_up_nothing_with_no_time_at_all(opening, result):
    moves = squares(opening)
    board = replay("five", moves)
    for square in {choose_move(board, "master", Random(seed), 0) for seed in range(4)}:
        assert -result_after([*moves, square]) == result


def test_master_takes_the_quicker_win():
    board = replay("five", squares("B3 A1 C3 E1 C2 A5"))
    assert board.square_name(choose_move(board, "master", Random(1))) == "D3"


def test_the_review_blames_the_move_that_lost():
    verdict = review("five", squares("B2 A4 C3 C2 D4 E5 A1"), seconds=0)
    assert verdict.exact
    assert (verdict.decider.number, [verdict.decider.better]) == (2, squares("C3"))
