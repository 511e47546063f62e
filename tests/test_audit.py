"""The audit judges ties and ratings by itself, so it notices when the product is wrong."""

from random import Random

import pytest

from tests import ties
from tests.audit import audit
from tests.core.reference import random_moves
from tests.standin.payloads import ADA, LIN, SAM
from tictactoe_bot.core.board import Board
from tictactoe_bot.core.modes import MODES, new_board
from tictactoe_bot.core.ultimate import Ultimate
from tictactoe_bot.service import results
from tictactoe_bot.store import cursors

NEARLY_A_TIE = "A1 B2 B1 C1 A3 A2 C2 B3"  # classic. X is to move, and O can make no line


def first_position(mode, is_wanted):
    """Return the moves to the first unfinished position of seeded games that `is_wanted`."""
    for seed in range(999):
        moves = random_moves(mode, Random(seed))
        for count in range(len(moves)):
            if is_wanted(moves[:count]):
                return moves[:count]
    raise AssertionError("no such position")


async def play_squares(chat, mode, moves):
    """Start a game and play these squares, by their numbers. Return its board."""
    board = await chat.start(ADA, opponent=LIN, mode=mode)
    game_id = board.button_id("A1").split(":")[2]
    await chat.play(board, ADA, LIN, " ".join(f"ttt:move:{game_id}:{square}" for square in moves))
    return board


@pytest.mark.parametrize("mode", ["five", "ultimate"])
@pytest.mark.parametrize("waiting_player_can_win", [True, False])
async def test_it_rejects_a_tie_that_is_called_too_early(
    chat, url, monkeypatch, mode, waiting_player_can_win
):
    def only_one_player_can_win(moves):
        mover = 1 + len(moves) % 2
        hopeful = [player for player in (1, 2) if ties.can_make_line(mode, moves, player)]
        return hopeful == [3 - mover if waiting_player_can_win else mover]

    moves = first_position(mode, only_one_player_can_win)

    def broken_can_win(board, player):
        return len(board.cells) - board.cells.count(0) < len(moves)

    monkeypatch.setattr(Board, "can_win", broken_can_win)
    monkeypatch.setattr(Ultimate, "can_win", broken_can_win)
    board = await play_squares(chat, mode, moves)
    assert "It's a tie" in board.text
    with pytest.raises(AssertionError, match="a tie too early"):
        audit(url)


@pytest.mark.parametrize("mode", ["five", "ultimate"])
async def test_it_rejects_a_tie_that_is_not_called(chat, url, monkeypatch, mode):
    monkeypatch.setattr(MODES[mode], "can_win", lambda board, player: True)
    await play_squares(chat, mode, first_position(mode, lambda moves: ties.is_tie(mode, moves)))
    with pytest.raises(AssertionError, match="this should be a tie"):
        audit(url)


@pytest.mark.parametrize(
    ("squares", "can_win", "complaint"),
    [("A1 B2", False, "a tie too early"), (NEARLY_A_TIE, True, "this should be a tie")],
)
async def test_it_rejects_the_wrong_result_when_time_runs_out(
    world, url, monkeypatch, squares, can_win, complaint
):
    monkeypatch.setattr(Board, "can_win", lambda board, player: can_win)
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, squares)
    await world.wait(124)
    with pytest.raises(AssertionError, match=complaint):
        audit(url)


@pytest.mark.parametrize("mode", ["classic", "five", "ultimate"])
def test_it_agrees_with_the_product_in_every_position_of_random_games(mode):
    for seed in range(40):
        board = new_board(mode)
        moves = random_moves(mode, Random(seed))
        for count, square in enumerate(moves, 1):
            board.move(board.turn, square)
            for player in (1, 2):
                assert ties.can_make_line(mode, moves[:count], player) == board.can_win(player)
        assert ties.is_tie(mode, moves) == board.is_tie()


def test_vanishing_is_a_tie_only_at_60_moves_with_no_line():
    moves = [0, 1, 2, 3, 5, 7, 6, 8] * 8
    assert [count for count in range(61) if ties.is_tie("vanishing", moves[:count])] == [60]
    o_wins_with_the_last_move = [*moves[:54], 0, 3, 1, 4, 8, 5]
    assert not ties.is_tie("vanishing", o_wins_with_the_last_move)


async def test_it_replays_ratings_in_the_order_that_the_games_ended(chat, url):
    for _ in range(4):
        await chat.win(ADA, LIN)  # now Ada can gain no more from Lin
    newcomer = 1
    ends_last = await chat.start(LIN, opponent=newcomer)
    await chat.win(ADA, SAM)
    await chat.win(ADA, LIN)
    await chat.play(ends_last, LIN, newcomer, "A1 A2 B1 B2 C1")
    assert audit(url)[-1]["remark"] == "pair_limit"


async def test_it_rejects_results_whose_cursors_are_out_of_order(chat, url, monkeypatch):
    falling_cursors = [1, 2]
    monkeypatch.setattr(cursors, "take_next", lambda tx, now: falling_cursors.pop())
    await chat.win(ADA, LIN)
    await chat.win(ADA, SAM)
    with pytest.raises(AssertionError, match="wrong ratings before"):
        audit(url)


async def test_it_rejects_a_gain_past_the_limit_for_one_opponent(chat, url, monkeypatch):
    monkeypatch.setattr(results, "PAIR_ALLOWANCE", 1000)
    for _ in range(4):
        await chat.win(ADA, LIN)
    with pytest.raises(AssertionError, match="wrong ratings after"):
        audit(url)
