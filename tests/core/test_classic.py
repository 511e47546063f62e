"""The engine: `from tictactoe_bot import TicTacToe`."""

import inspect
import subprocess
import sys
from collections import Counter

import pytest

from tictactoe_bot import TicTacToe
from tictactoe_bot.core.modes import MODES

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def board_of(picture):
    """Return a classic board from its squares in order, such as "X.O .X. O.."."""
    board = TicTacToe()
    for square, mark in enumerate(picture.replace(" ", "")):
        if mark != ".":
            board.move(".XO".index(mark), square)
    return board


def test_a_new_board_is_nine_private_zeros():
    assert vars(TicTacToe()) == {"_board": [0] * 9}


def test_it_prints_like_a_board(capsys):
    board_of("X.O .X. O..").print_board()
    assert capsys.readouterr().out.splitlines() == [
        " X |   | O ",
        "---+---+---",
        "   | X |   ",
        "---+---+---",
        " O |   |   ",
    ]


def test_only_free_squares_from_0_to_8_are_legal():
    board = board_of("X.. .O. ...")
    assert [square for square in range(-20, 20) if board.is_legal(square)] == [1, 2, 3, 5, 6, 7, 8]


def test_move_marks_the_square_and_returns_nothing():
    board = TicTacToe()
    assert board.move(2, 5) is None
    assert board.cells == (0, 0, 0, 0, 0, 2, 0, 0, 0)


@pytest.mark.parametrize("square", [0, -1, 9, 1.0, "1", None])
def test_an_illegal_move_does_nothing(square):
    board = board_of("X.. ... ...")
    assert board.move(2, square) is None
    assert board == board_of("X.. ... ...")


def test_move_does_not_check_whose_turn_it_is():
    assert board_of("OO. ... ...").cells[:3] == (2, 2, 0)


@pytest.mark.parametrize("player", [0, 3, -1, "1", None])
def test_only_players_1_and_2_may_move(player):
    board = TicTacToe()
    with pytest.raises(ValueError, match="player must be 1 or 2"):
        board.move(player, 0)
    assert board == TicTacToe()


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("player", [1, 2])
def test_each_line_wins(player, line):
    board = TicTacToe()
    for square in line:
        assert not board.is_win(player)
        board.move(player, int(square))
    assert [board.is_win(anyone) for anyone in (0, 1, 2)] == [False, player == 1, player == 2]


@pytest.mark.parametrize(
    ("picture", "full", "tie"),
    [("XOX XOO OX.", False, False), ("XOX XOO OXX", True, True), ("XOX OXO OXX", True, False)],
)
def test_a_tie_is_a_full_board_without_a_winner(picture, full, tie):
    board = board_of(picture)
    assert (board.board_full(), board.is_tie()) == (full, tie)


def test_boards_are_equal_exactly_when_all_squares_agree():
    backwards = TicTacToe()
    backwards.move(2, 8)
    backwards.move(1, 0)
    assert backwards == board_of("X.. ... ..O")
    assert backwards != backwards.cells
    pictures = ["." * square + mark for square in range(9) for mark in "XO"] + [""]
    for picture in pictures:
        assert [other for other in pictures if board_of(picture) == board_of(other)] == [picture]


def test_the_known_counts_of_positions_and_games():
    games_from = {}
    finals = Counter()

    def games(board):
        if board.cells not in games_from:
            results = games_from[board.cells] = Counter()
            if board.is_over():
                if board.is_win(1):
                    results["X"] = 1
                elif board.is_win(2):
                    results["O"] = 1
                else:
                    results["tie"] = 1
                finals.update(results)
            for square in board.legal_moves():
                child = board.copy()
                child.move(child.turn, square)
                results.update(games(child))
        return games_from[board.cells]

    assert games(TicTacToe()) == {"X": 131_184, "O": 77_904, "tie": 46_080}
    assert len(games_from) == 5_478
    assert finals == {"X": 626, "O": 316, "tie": 16}


@pytest.mark.parametrize("board_class", MODES.values())
def test_every_public_class_and_method_has_a_docstring(board_class):
    assert board_class.__doc__
    for name, member in inspect.getmembers(board_class):
        if name.startswith("__annotate"):  # from 3.14, Python writes this function itself
            continue
        is_public = not name.startswith("_") or name.endswith("__")
        if is_public and (inspect.isfunction(member) or isinstance(member, property)):
            assert member.__doc__, name


def test_importing_the_engine_loads_nothing_heavy():
    code = (
        "from tictactoe_bot import TicTacToe, choose_move, new_board\n"
        "import tictactoe_bot.core.review, sys\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tictactoe_bot.core.computer" in loaded
    assert not loaded & {"discord", "sqlalchemy", "sqlite3", "PIL"}
