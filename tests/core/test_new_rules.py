"""A mode with new rules needs nothing but its board."""

import random
from functools import cache
from math import inf

import pytest

from tests.core.misere import Misere
from tests.core.reference import LINES, fake_clock
from tests.core.test_computer import EveryChoice
from tictactoe_bot import choose_move
from tictactoe_bot.core.board import Board, Outcome, lines_of
from tictactoe_bot.core.computer import SKILLS
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.review import review
from tictactoe_bot.core.search.alphabeta import look_ahead
from tictactoe_bot.core.vanishing import Vanishing


@pytest.fixture(autouse=True)
def modes(monkeypatch):
    monkeypatch.setitem(MODES, "misere", Misere)
    fake_clock(monkeypatch)


@cache
def value(mover, opponent):
    """Solve misère for the player to move, with no code from the product."""
    if any(line <= opponent for line in LINES):
        return 1
    free = set(range(9)) - mover - opponent
    return max((-value(opponent, mover | {square}) for square in free), default=0)


def test_a_board_reports_its_own_outcome():
    moves = [0, 3, 1, 4, 2]
    assert replay("classic", moves[:4]).outcome() is None
    assert replay("classic", moves).outcome() == Outcome(1, (0, 1, 2))
    assert replay("misere", moves).outcome() == Outcome(2, (0, 1, 2))
    assert replay("misere", [0, 4, 1, 2, 6, 3, 5, 7, 8]).outcome() == Outcome(0, ())


@pytest.mark.parametrize("master", [1, 2])
def test_master_never_loses_at_misere_whatever_is_played(master):
    seen = set()
    winners = set()

    def explore(moves):
        board = replay("misere", moves)
        if board.cells in seen:
            return
        seen.add(board.cells)
        if outcome := board.outcome():
            winners.add(outcome.winner)
            return
        squares = board.legal_moves()
        if board.turn == master:
            squares = choose_move(board, "master", EveryChoice, 0)
            mover = frozenset(moves[-2::-2])
            opponent = frozenset(moves[::-2])
            results = {-value(opponent, mover | {square}) for square in squares}
            assert results == {value(mover, opponent)}
        for square in squares:
            explore([*moves, square])

    explore([])
    assert winners == {0, master}


def test_the_search_counts_the_moves_to_a_win_that_the_loser_s_move_brings():
    node = replay("misere", [0, 4, 1, 5]).node()
    assert look_ahead(node, node.moves(), inf).score == node.solution() != 0


@pytest.mark.parametrize("level", list(SKILLS)[1:])
def test_no_careful_level_completes_its_own_line(level):
    board = replay("misere", [0, 4, 1, 8])
    assert 2 not in {choose_move(board, level, random.Random(seed)) for seed in range(20)}


def test_the_review_knows_who_lost():
    verdict = review("misere", [4, 0, 8, 1, 3, 2])
    assert verdict.exact
    assert verdict.decider.player == 2


def test_boards_too_long_or_large_to_solve_are_searched_all_the_same():
    class Unaided(Vanishing):
        node = Board.node

    class Large(Misere):
        side = 4
        lines = lines_of(4, 3)

    unaided = Unaided()
    large = Large()
    for board, moves in ((unaided, (0, 3, 1, 4)), (large, (0, 15, 1, 12))):
        for square in moves:
            board.move(board.turn, square)
        assert board.node().solution() is None
    assert choose_move(unaided, "master", EveryChoice, 0.1) == {2}
    assert 2 not in choose_move(large, "master", EveryChoice, 0.1)
