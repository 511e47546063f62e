"""The shipped puzzles, against a separate solver. `python -m bench.puzzles check` does them all."""

from datetime import date, timedelta
from random import Random

import pytest

from tests.core.five_solver import result_after
from tests.core.solver import winning_first_moves
from tictactoe_bot.core.puzzle import FIRST_DAY, judge, puzzle_for_day
from tictactoe_bot.service.puzzles import puzzles

YEAR = len(puzzles())


def test_the_modes_alternate_and_the_week_gets_harder():
    assert len(set(puzzles())) == YEAR >= 366
    assert (date(1970, 1, 1) + timedelta(FIRST_DAY)).weekday() == 0
    days = [puzzle_for_day(puzzles(), FIRST_DAY + day) for day in range(YEAR + 21)]
    assert [puzzle.mode for puzzle in days] == ["five", "ultimate", "vanishing"] * (len(days) // 3)
    for mode in ("five", "ultimate", "vanishing"):
        week = {(day % 7, puzzle.length) for day, puzzle in enumerate(days) if puzzle.mode == mode}
        lengths = [length for _, length in sorted(week)]
        assert lengths == sorted(lengths)
        assert lengths[0] < lengths[-1] <= (6 if mode == "vanishing" else 3)


@pytest.mark.parametrize("number", Random(1).sample(range(8 * YEAR), 24))
def test_a_puzzle_of_any_year_has_one_solution_and_is_judged_rightly_all_the_way(number):
    puzzle = puzzle_for_day(puzzles(), FIRST_DAY + number)
    played = ()
    assert (puzzle.board().turn, puzzle.board().is_over()) == (1, False)
    assert (puzzle == puzzles()[number % YEAR]) == (number < YEAR)
    assert len(winning_first_moves(puzzle.mode, puzzle.moves, puzzle.length)) == 1
    for left in range(puzzle.length, 0, -1):
        moves = puzzle.moves + played
        legal = puzzle.board(played).legal_moves()
        right = {square for square in legal if judge(puzzle, played, square).is_correct}
        assert right == winning_first_moves(puzzle.mode, moves, left)
        if not played or len(played) == 2:  # the first answer was the longest defence
            assert not winning_first_moves(puzzle.mode, moves, left - 1)
        answer = judge(puzzle, played, max(right)).answer
        played += (max(right),) if answer is None else (max(right), answer)
        if answer is None:
            break
    assert puzzle.board(played).is_win(1)


@pytest.mark.parametrize("puzzle", puzzles()[3:19:3])
def test_a_wrong_move_at_five_meets_a_real_defence_if_there_is_one(puzzle):
    for square in puzzle.board().legal_moves()[::3]:
        right, answer, too_slow = judge(puzzle, (), square)
        if not right and answer is not None:
            result = result_after([*puzzle.moves, square])
            assert too_slow is (result == -1)
            assert -result_after([*puzzle.moves, square, answer]) == result
