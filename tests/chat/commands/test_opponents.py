"""Open challenges and the computer."""

import asyncio
import random

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, BOT, BOT_DM, KIM, LIN, SAM
from tests.standin.process import search_workers, until
from tictactoe_bot.core.modes import MODES, discord_board_class
from tictactoe_bot.workers import pool as search_pool


@on_both
async def test_of_several_who_move_at_once_exactly_one_takes_the_open_seat(chat):
    board = await chat.start(ADA)
    assert board.pinged == set()
    assert board.controls == ["Play the computer", "Cancel"]
    await chat.press(ADA, board, "A1")
    assert "someone to take" in (await chat.press(ADA, board, "B2")).private
    offers = ((LIN, "B2"), (SAM, "C3"), (KIM, "A3"))
    answers = await asyncio.gather(*(chat.press(who, board, square) for who, square in offers))
    assert ["not your game" in answer.private for answer in answers] == [False, True, True]
    assert board.players == [ADA, LIN]
    assert board.grid == "X...O...."


async def test_only_the_challenger_cancels_or_calls_the_computer(chat):
    board = await chat.start(ADA)
    await chat.press(ADA, board, "A1")
    for control in board.controls:
        assert "not your game" in (await chat.press(LIN, board, control)).private
    button = board.button_id("Play the computer")
    await chat.press(ADA, board, button)
    assert "⭕ Computer · Medium" in board.text
    assert board.grid.count("O") == 1
    assert "already taken" in (await chat.press(ADA, board, button)).private


@pytest.mark.parametrize(
    ("options", "level"),
    [({"opponent": BOT}, "Medium"), ({"level": "hard"}, "Hard"), ({"place": BOT_DM}, "Medium")],
)
async def test_ways_to_play_the_computer(chat, options, level):
    assert f"Computer · {level}" in (await chat.start(ADA, **options)).text


async def test_a_level_with_a_member_is_explained(chat, url):
    answer = await chat.command(ADA, "tictactoe", opponent=LIN, level="easy")
    assert "only for games against the computer" in answer.private
    assert rows(url, "ttt_games") == []


@pytest.mark.parametrize("mode", MODES)
async def test_a_whole_game_takes_one_call_a_press_and_has_a_rematch_and_a_review(
    world, discord, mode
):
    rng = random.Random(1)
    presses = 1
    discord.calls.clear()
    board = await world.start(ADA, mode=mode, level="easy", first="opponent")
    assert (discord_board_class(mode).rule in board.text) == (mode != "classic")
    while squares := board.free:
        assert f"<@{ADA}> to move" in board.text
        assert (await world.press(ADA, board, rng.choice(squares))).private == ""
        presses += 1
    assert discord.calls == ["callback"] * presses

    (review,) = (await world.press(SAM, board, "Review")).messages
    assert review.private
    assert review.files["board.png"].startswith(b"\x89PNG")
    assert " played " in review.alt_text
    assert ("estimate" in review.text) == (MODES[mode].side > 5)

    await world.press(ADA, board, "Rematch")
    assert board.text.startswith(f"❌ **<@{ADA}> to move**\n⭕ Computer · Easy")
    assert set(board.grid) <= {".", "-"}


@pytest.mark.parametrize("mode", ["classic", "vanishing", "five"])
async def test_a_tap_made_before_the_reply_showed_is_no_second_move(world, discord, mode):
    board = await world.start(ADA, level="easy", mode=mode)
    before = board.payload()
    ids = [square["custom_id"] for square in board.squares]
    await world.press(ADA, board, ids[0])
    grid = board.grid
    board.payload = lambda: before
    for again in (ids[0], ids[grid.index(".")]):
        assert (await world.press(ADA, board, again)).private
    assert board.grid == grid


async def press_and_wait(world, board, seconds, **how):
    """Have Ada press A1, and check that the board is updated within this many seconds."""
    press = await world.discord.press(ADA, board, "A1", **how)
    await until(lambda: world.clock.fire_timers(within=seconds) or press.response_type)
    assert press.response_type == 7


async def test_a_slow_reply_comes_in_a_second_edit(world, discord, stuck_search):
    board = await world.start(ADA, level="master")
    shown = []
    discord.on_edit = lambda message: shown.append((message.grid, "thinking" in message.text))
    await press_and_wait(world, board, 1.5)
    stuck_search.set()
    await world.settle()
    assert shown == [("X........", True), ("X...O....", False)]


@pytest.fixture
def stuck_search(monkeypatch):
    """Every search waits until the event that this returns is set."""
    may_search = asyncio.Event()
    run = search_pool._SearchQueue.run

    async def held(*args):
        await may_search.wait()
        return await run(*args)

    monkeypatch.setattr(search_pool._SearchQueue, "run", held)
    return may_search


@on_both
async def test_after_a_restart_the_computer_makes_its_pending_move(world, discord, stuck_search):
    board = await world.start(ADA, level="master")
    await press_and_wait(world, board, 1.5)
    early = await discord.press(ADA, board, "C3")
    await until(lambda: "computer is thinking" in early.private)
    await world.restart(after=3600, killed=True, tick=False)
    stuck_search.set()
    await world.tick()
    assert board.grid == "X...O...."


async def test_the_time_to_answer_counts_from_the_press_and_not_from_its_arrival(
    world, discord, stuck_search
):
    board = await world.start(ADA, level="master")
    await press_and_wait(world, board, 0.1, on_the_way=world.skip(2.4))
    assert "thinking" in board.text
    stuck_search.set()


@pytest.mark.parametrize("fate", ["kill", "suspend"])
async def test_a_worker_that_dies_or_hangs_is_replaced(chat, monkeypatch, caplog, fate):
    board = await chat.start(ADA, mode="five", level="master")
    await chat.press(ADA, board, "A1")
    (worker,) = search_workers()
    getattr(worker, fate)()
    monkeypatch.setattr("tictactoe_bot.workers.worker.HUNG_SECONDS", 4)
    await chat.press(ADA, board, board.free[0])
    assert board.grid.count("O") == 2
    assert "died or hung" in caplog.text
