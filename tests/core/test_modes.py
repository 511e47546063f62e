"""What every mode must do, and then the rules of each mode."""

import random

import pytest

from tictactoe_bot import new_board
from tictactoe_bot.core.geometry import other
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.search.node import WIN, proven_result
from tictactoe_bot.core.ultimate import DRAWN


def random_game(mode, seed):
    """Play a random game. After each move, yield its board and the moves so far."""
    rng = random.Random(seed)
    board = new_board(mode)
    moves = []
    while not board.is_over():
        moves.append(rng.choice(board.legal_moves()))
        board.move(board.turn, moves[-1])
        yield board, moves


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_keeps_the_board_s_contract(mode):
    empty = new_board(mode)
    squares = range(len(empty.cells))
    assert empty.title and empty.rule and "\n" not in empty.rule
    assert (empty.turn, empty.legal_moves()) == (1, list(squares))
    assert len({empty.square_name(square) for square in squares}) == len(squares)
    assert [name for name in MODES if new_board(name) == empty] == [mode]

    for seed in range(12):
        before = empty
        node = empty.node()
        for board, moves in random_game(mode, seed):
            mover = before.turn
            legal = board.legal_moves()
            assert (board.turn, board.cells[moves[-1]]) == (other(mover), mover)
            assert before != board == replay(mode, moves)
            assert board.text() != before.text()
            assert not board.is_win(board.turn)
            assert board.is_win(mover) == bool(board.winning_line(mover))
            assert [board.is_win(mover), board.is_tie(), bool(legal)].count(True) == 1
            if legal:
                assert legal == [square for square in squares if board.is_legal(square)]

            before = board.copy()
            for square in (-1, *squares, len(squares)):
                if not board.is_legal(square):
                    board.move(board.turn, square)
            assert board == before

            node = node.after(moves[-1])
            assert set(node.moves()) == set(board.node().moves()) <= set(legal)
            assert bool(node.moves()) == bool(legal)
            expected = -1 if board.is_win(mover) else 0
            assert proven_result(node.score()) == proven_result(board.node().score()) == expected
        assert node.score() == before.node().score() == (0 if before.is_tie() else -WIN)


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match="classic, vanishing, five"):
        new_board("chess")


def test_five_needs_four_in_a_row():
    assert len(set(new_board("five").lines)) == 28
    assert not replay("five", [1, 20, 7, 21, 13]).is_over()
    assert replay("five", [1, 20, 7, 21, 13, 22, 19]).winning_line(1) == (1, 7, 13, 19)
    assert not replay("five", [3, 20, 4, 21, 5, 22, 6]).is_over()  # rows do not wrap


def test_vanishing_shows_the_oldest_mark_and_then_removes_it():
    assert replay("vanishing", [0, 3, 1, 4, 8]).fading is None
    board = replay("vanishing", [0, 3, 1, 4, 8, 6])
    assert board.fading == 0
    assert board.text().startswith(" x | X ")
    assert not board.is_legal(0)
    board.move(1, 5)
    assert board.cells == (0, 1, 0, 2, 2, 1, 2, 0, 1)
    assert board.fading == 3


def test_vanishing_looks_for_a_line_only_after_the_removal():
    assert not replay("vanishing", [0, 3, 1, 4, 8, 6, 2]).is_over()
    assert replay("vanishing", [8, 3, 1, 4, 0, 6, 2]).is_win(1)


def test_vanishing_tells_positions_apart_by_the_age_of_their_marks():
    assert replay("vanishing", [0, 3, 1]) != replay("vanishing", [1, 3, 0])


def test_vanishing_is_a_tie_at_60_moves():
    moves = [0, 1, 2, 3, 5, 7, 6, 8] * 8
    assert not replay("vanishing", moves[:59]).is_over()
    assert replay("vanishing", moves[:60]).is_tie()


def test_ultimate_sends_the_opponent_to_the_board_of_your_cell():
    board = replay("ultimate", [9 * 4 + 2])
    assert board.legal_moves() == list(range(18, 27))
    assert board.square_name(9 * 4 + 2) == "B2/C1"


def test_ultimate_closes_a_won_board_and_frees_whoever_is_sent_there():
    board = replay("ultimate", [1, 9, 2, 18, 0])
    assert board.owners == (1, 0, 0, 0, 0, 0, 0, 0, 0)
    assert board.legal_moves() == [square for square in range(10, 81) if square != 18]


def test_ultimate_is_decided_by_won_boards_alone():
    endings = set()
    for seed in range(60):
        *_, (board, _) = random_game("ultimate", seed)
        trios = [{board.owners[small] for small in line} for line in board.lines]
        assert [board.is_win(1), board.is_win(2)] == [{1} in trios, {2} in trios]
        if board.is_tie():
            assert 0 not in board.owners
            if {1, DRAWN} in trios and {2, DRAWN} in trios:
                endings.add("a tie, where a drawn board would have made a line")
        for small, owner in enumerate(board.owners):
            cells = board.cells[9 * small : 9 * small + 9]
            winners = [cells[a] for a, b, c in board.lines if cells[a] == cells[b] == cells[c] != 0]
            if winners:
                assert owner == winners[0]
            else:
                assert owner == (0 if 0 in cells else DRAWN)
    assert endings


def test_ultimate_has_the_known_number_of_games():
    counts = [0] * 5

    def walk(moves):
        legal = replay("ultimate", moves).legal_moves()
        counts[len(moves)] += len(legal)
        if len(moves) < 4:
            for square in legal:
                walk([*moves, square])

    walk([])
    assert counts == [81, 720, 6_336, 55_080, 473_256]
