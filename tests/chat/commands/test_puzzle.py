"""/ttt puzzle."""

import re

import pytest

from tests.core.solver import winning_first_moves
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, LIN
from tests.standin.server import Fault
from tictactoe_bot.core.puzzle import puzzle_for_day
from tictactoe_bot.service.puzzles import puzzles


def position(world, day):
    """Return the position that has been reached in this day's puzzle, and its winning moves."""
    row = next((row for row in rows(world.url, "ttt_puzzles") if row["day"] == day), {"moves": ""})
    puzzle = puzzle_for_day(puzzles(), day)
    played = tuple(map(int, row["moves"].split()))
    right = winning_first_moves(puzzle.mode, puzzle.moves + played, puzzle.moves_left(played))
    return puzzle.board(played), right


async def move(world, message, right=True):
    """Have Ada make a right move in the puzzle, or a wrong one if `right` is false."""
    board, winning = position(world, int(message.squares[0]["custom_id"].split(":")[2]))
    square = min(winning if right else set(board.legal_moves()) - winning)
    names = board.square_name(square).split("/")
    for name in names if len(board.live_boards()) > 1 else names[-1:]:
        assert (await world.press(ADA, message, name)).private == ""


async def solve(world, message=None):
    """Have Ada solve the puzzle in this message, or else today's. Return the message."""
    message = message or await world.show(ADA, "ttt puzzle")
    while "Solved" not in message.text:
        await move(world, message)
    return message


@pytest.mark.parametrize("day", range(3))
async def test_a_wrong_move_a_solution_and_a_shared_result(world, day):
    await world.wait(day * 86_400)
    message = await world.show(ADA, "ttt puzzle")
    start = message.grid
    assert message.private
    assert re.search(r"You are ❌. Win in \d", message.text)
    assert (await world.show(LIN, "ttt puzzle")).grid == start

    await move(world, message, right=False)
    assert re.search("(does not win|too slowly).*\n.*answers", message.text)
    await world.press(ADA, message, "Try again")
    assert message.grid == start
    await solve(world, message)
    (shared,) = (await world.press(ADA, message, "Share")).messages
    assert shared.private is False
    assert shared.pinged == set()
    assert shared.buttons == []
    assert "🟥🟩" in shared.text
    assert not re.search("[A-E][1-5]", shared.text)
    assert "already shared" in (await world.press(ADA, message, "Share")).private
    await world.press(ADA, await world.show(ADA, "ttt forget"), "Erase my data")
    assert "no solved puzzle" in (await world.press(ADA, message, "Share")).private


@on_both
async def test_progress_survives_a_restart_and_midnight_and_makes_a_streak(world, url):
    await solve(world)
    await world.wait(86_400)
    earlier_puzzle = await world.show(ADA, "ttt puzzle")
    stale = earlier_puzzle.free[0]
    await move(world, earlier_puzzle)
    await world.restart()
    assert (await world.show(ADA, "ttt puzzle")).grid == earlier_puzzle.grid
    await world.press(ADA, earlier_puzzle, stale)  # a second tap is not a wrong move
    await world.wait(86_400)
    await solve(world)
    assert "Tries: 1 · Days in a row: 3" in (await solve(world, earlier_puzzle)).text
    await world.wait(86_400)
    assert "Puzzle days in a row: 3" in (await world.show(LIN, "ttt stats", member=ADA)).text
    assert "puzzle is over" in (await world.press(ADA, earlier_puzzle, "Share")).private
    await world.wait(86_400)
    assert (await world.show(ADA, "ttt stats")).text.endswith("Puzzles solved: 3")
    await world.press(ADA, await world.show(ADA, "ttt forget"), "Erase my data")
    assert rows(url, "ttt_puzzles") == []


async def test_a_double_tap_on_a_wrong_square_is_one_try(world):
    message = await world.show(ADA, "ttt puzzle")
    for tries in 1, 2:
        board, winning = position(world, world.clock() // 86_400)
        wrong = message.squares[0]["custom_id"].replace("pick", "move").split(":")
        wrong[3] = str(min(set(board.legal_moves()) - winning))
        await world.play(message, ADA, ADA, f"{':'.join(wrong)} " * 2)
        assert [row["misses"] for row in rows(world.url, "ttt_puzzles")] == [tries]
        await world.press(ADA, message, "Try again")


@on_both
async def test_a_wrong_square_on_each_of_two_messages_is_two_tries(world, url):
    for message in [await world.show(ADA, "ttt puzzle") for _ in range(2)]:
        await move(world, message, right=False)
    assert "Tries: 3" in (await solve(world)).text


async def test_a_result_that_discord_rejected_can_be_shared_again(world, discord):
    message = await solve(world)
    discord.faults["callback"].append(Fault(404, 10062))
    await world.press(ADA, message, "Share")
    (shared,) = (await world.press(ADA, message, "Share")).messages
    assert "solved it" in shared.text


async def test_the_screen_confirms_a_right_move_and_says_when_the_next_puzzle_comes(world):
    message = await world.show(ADA, "ttt puzzle")
    assert "win in 1 move" not in message.text.lower()
    await move(world, message)
    assert "is right. Answer:" in message.text
    midnight = (world.clock() // 86_400 + 1) * 86_400
    assert f"Next puzzle <t:{midnight}:R>" in message.text
    assert f"Next puzzle <t:{midnight}:R>" in (await solve(world, message)).text


async def test_vanishing_shows_the_order_of_every_mark(chat):
    board = await chat.start(ADA, opponent=LIN, mode="vanishing")
    await chat.play(board, ADA, LIN, "B2 B3 C2 A2 A3 C1")
    assert re.findall("(.) Vanish in order: (.*)", board.text) == [
        ("❌", "B2 → C2 → A3"),
        ("⭕", "B3 → A2 → C1"),
    ]
