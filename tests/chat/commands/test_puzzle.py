"""/ttt puzzle."""

import re

import pytest

from bot.core.puzzle import of_day
from bot.service.puzzles import puzzles
from tests.core.solver import winning_first_moves
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, LIN


def position(world, day):
    row = next((row for row in rows(world.url, "ttt_puzzles") if row["day"] == day), {"moves": ""})
    puzzle, played = of_day(puzzles(), day), tuple(map(int, row["moves"].split()))
    right = winning_first_moves(puzzle.mode, puzzle.moves + played, puzzle.moves_left(played))
    return puzzle.board(played), right


async def move(world, message, right=True):
    board, winning = position(world, int(message.squares[0]["custom_id"].split(":")[2]))
    square = min(winning if right else set(board.legal_moves()) - winning)
    names = board.square_name(square).split("/")
    for name in names if len(board.live_boards()) > 1 else names[-1:]:
        assert (await world.press(ADA, message, name)).private == ""


async def solve(world, message=None):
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
    assert re.search(r"❌ to move and win in \d", message.text)
    assert (await world.show(LIN, "ttt puzzle")).grid == start

    await move(world, message, right=False)
    assert re.search("doesn't work.*\n.*(answers|doesn't win)", message.text)
    await world.press(ADA, message, "Try again")
    assert message.grid == start
    await solve(world, message)
    (shared,) = (await world.press(ADA, message, "Share")).messages
    assert (shared.private, shared.pinged, shared.buttons) == (False, set(), [])
    assert "🟥🟩" in shared.text
    assert not re.search("[A-E][1-5]", shared.text)
    assert "already shared" in (await world.press(ADA, message, "Share")).private
    await world.press(ADA, await world.show(ADA, "ttt forget"), "Erase my data")
    assert "no solved puzzle" in (await world.press(ADA, message, "Share")).private


@on_both
async def test_progress_survives_a_restart_and_midnight_and_makes_a_streak(world, url):
    await solve(world)
    await world.wait(86_400)
    yesterdays = await world.show(ADA, "ttt puzzle")
    stale = yesterdays.free[0]
    await move(world, yesterdays)
    await world.restart()
    assert (await world.show(ADA, "ttt puzzle")).grid == yesterdays.grid
    await world.press(ADA, yesterdays, stale)  # a second tap is not a wrong move
    await world.wait(86_400)
    await solve(world)
    assert "Tries: 1 · Days in a row: 3" in (await solve(world, yesterdays)).text
    await world.wait(86_400)
    assert "Puzzle days in a row: 3" in (await world.show(LIN, "ttt stats", member=ADA)).text
    assert "puzzle is over" in (await world.press(ADA, yesterdays, "Share")).private
    await world.wait(86_400)
    assert "Puzzle" not in (await world.show(ADA, "ttt stats")).text
    await world.press(ADA, await world.show(ADA, "ttt forget"), "Erase my data")
    assert rows(url, "ttt_puzzles") == []
