"""The computer player. Its clock is a fake one here, so no test depends on the machine's speed."""

import random
from itertools import pairwise
from math import inf

import pytest

from tests.core import reference
from tests.core.reference import best_of, minimax, random_moves, solve
from tictactoe_bot import choose_move, new_board
from tictactoe_bot.core.board import Board, lines_of
from tictactoe_bot.core.computer import SKILLS
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.review import review


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return reference.fake_clock(monkeypatch)


class EveryChoice:
    """Replaces `Random`, so that master returns all the squares that it would choose among."""

    choice = set


def masters_squares(mode, moves, seconds=0):
    """Return every square that master might take after `moves`."""
    return choose_move(replay(mode, moves), "master", EveryChoice, seconds)


def play(mode, first, second, rng, seconds=1.0):
    """Play a game between two levels. Return its last position and its moves."""
    board = new_board(mode)
    moves = []
    while not board.is_over():
        level = first if board.turn == 1 else second
        moves.append(choose_move(board, level, rng, seconds))
        assert board.is_legal(moves[-1])
        board.move(board.turn, moves[-1])
    return board, moves


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="easy, medium, hard, master, not 'expert'"):
        choose_move(new_board(), "expert", random.Random(0))


@pytest.mark.parametrize("mode", MODES)
def test_a_finished_game_is_refused(mode):
    rng = random.Random(0)
    with pytest.raises(ValueError, match="the game is over"):
        choose_move(replay(mode, random_moves(mode, rng)), "easy", rng)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("level", SKILLS)
def test_a_move_is_legal_repeatable_and_leaves_the_board_alone(mode, level):
    moves = random_moves(mode, random.Random(0))[:4]
    board = replay(mode, moves)
    square = choose_move(board, level, random.Random(1))
    assert board.is_legal(square)
    assert board == replay(mode, moves)
    assert choose_move(board, level, random.Random(1)) == square


def test_master_is_exact_in_every_classic_position():
    states = solve("classic")
    assert len(states) == 5_478
    for moves, value, values in states.values():
        if values:
            squares = masters_squares("classic", moves)
            assert squares <= best_of(values), moves
            # Lost to two threats, it still blocks one, though any square lasts as long.
            assert squares == best_of(values) or value == -98, moves


def test_master_is_exact_in_every_vanishing_position():
    for moves, _, values in solve("vanishing").values():
        if values:
            assert masters_squares("vanishing", moves) == best_of(values), moves


def test_vanishing_is_won_from_an_edge_in_13_moves_and_otherwise_drawn():
    states = solve("vanishing")
    assert len(states) == 128_170
    _, _, openings = states[(), (), 0]
    assert openings == {square: 100 - 13 if square % 2 else 0 for square in range(9)}
    board, moves = play("vanishing", "master", "master", random.Random(0))
    assert (board.is_win(1), len(moves)) == (True, 13)


def test_master_knows_that_a_vanishing_win_after_move_60_is_a_tie():
    rng = random.Random(0)
    limit_mattered = False
    for length in [54, 55, 56, 57, 58] * 8:
        moves = reference.long_vanishing_game(rng, length)
        moves.append(rng.choice(replay("vanishing", moves).legal_moves()))
        squares = masters_squares("vanishing", moves)
        assert squares == best_of(minimax("vanishing", moves)), moves
        _, _, without_limit = solve("vanishing")[reference.state_after("vanishing", moves)]
        if squares != best_of(without_limit):
            limit_mattered = True
    assert limit_mattered


@pytest.mark.parametrize(("mode", "free"), [("five", 5), ("ultimate", 6)])
def test_master_plays_endings_perfectly(mode, free):
    rng = random.Random(0)
    seen = []
    while len(seen) < 12:
        moves = random_moves(mode, rng)
        while open_squares(replay(mode, moves[:-1])) <= free:
            moves.pop()
        if values := minimax(mode, moves):
            assert masters_squares(mode, moves, inf) <= best_of(values), moves
            seen.append(reference.sign(max(values.values())))
    assert set(seen) == {-1, 0, 1}


def open_squares(board):
    """Count the free squares, except those in a closed small board."""
    closed = getattr(board, "owners", [0] * 9)
    free = [square for square, mark in enumerate(board.cells) if not mark]
    return len([square for square in free if not closed[square // 9]])


@pytest.mark.parametrize("mode", MODES)
def test_from_medium_up_no_win_or_block_is_missed_even_with_no_time(mode):
    rng = random.Random(0)
    saw_a_win = False
    saw_a_block = False
    for _ in range(20):
        game = random_moves(mode, rng)
        for moves in (game[:-1], game[:-2]):
            values = minimax(mode, moves, depth=2)
            if 99 in values.values():
                saw_a_win = True
            if set(values.values()) == {0, -98}:
                saw_a_block = True
            for level in ("medium", "hard", "master"):
                assert choose_move(replay(mode, moves), level, rng, 0) in best_of(values), moves
    assert saw_a_win and saw_a_block


@pytest.mark.parametrize("mode", ["five", "ultimate"])
@pytest.mark.parametrize("seconds", [0.2, 1.0, 3.0])
def test_thinking_stops_on_time(clock, mode, seconds):
    start = clock()
    choose_move(new_board(mode), "master", random.Random(0), seconds)
    budget = seconds / 2 if mode == "five" else seconds  # five keeps half to prove its choice
    assert budget / 2 <= clock() - start <= budget + 0.01


@pytest.mark.parametrize("level", SKILLS)
def test_every_level_varies_its_play(level):
    rng = random.Random(0)
    assert len({tuple(play("classic", level, level, rng)[1]) for _ in range(10)}) >= 8


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_every_level_below_master_can_be_beaten_in_classic(level):
    rng = random.Random(0)
    assert any(play("classic", "master", level, rng)[0].is_win(1) for _ in range(40))


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(SKILLS)))
@pytest.mark.parametrize(
    ("mode", "pairs"), [("classic", 30), ("vanishing", 10), ("five", 4), ("ultimate", 3)]
)
def test_each_level_outscores_the_one_below(mode, pairs, lower, higher):
    rng = random.Random(0)
    winners = []
    for _ in range(pairs):
        as_x, _ = play(mode, higher, lower, rng, seconds=0.6)
        as_o, _ = play(mode, lower, higher, rng, seconds=0.6)
        winners.append({1: higher, 2: lower}.get(as_x.outcome().winner))
        winners.append({1: lower, 2: higher}.get(as_o.outcome().winner))
    assert winners.count(higher) > winners.count(lower)


def test_a_new_mode_needs_only_its_lines_and_a_row_in_the_table(monkeypatch):
    class Four(Board):
        title = "Four by four"
        rule = "Get three in a row on a larger board."
        side = 4
        lines = lines_of(4, 3)

    monkeypatch.setitem(MODES, "four", Four)
    board, moves = play("four", "master", "hard", random.Random(0))
    assert (board.is_win(1), len(moves)) == (True, 5)
    verdict = review("four", [5, 0, 6, 4, 15, 8])
    assert (verdict.decider.number, verdict.decider.better) == (5, 7)
