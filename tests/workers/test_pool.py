"""Where searches run, how much time each gets, and when worker processes start and stop."""

import asyncio
import math
import threading
from functools import partial
from itertools import product

import pytest

from tests.standin.payloads import ADA, LIN
from tests.standin.process import search_workers, until
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.game.clock import GameClock
from tictactoe_bot.game.game import Game
from tictactoe_bot.game.message import BoardMessage
from tictactoe_bot.game.seats import COMPUTER, Seats
from tictactoe_bot.workers.pool import MAX_SEARCH_SECONDS, MIN_SEARCH_SECONDS, SearchPool


async def test_the_more_searches_wait_the_less_time_each_gets(monkeypatch):
    monkeypatch.setattr("tictactoe_bot.workers.pool.usable_cores", lambda: 3)
    async with SearchPool() as pool:
        run = pool._process_queue.run
        assert await run(float) <= MAX_SEARCH_SECONDS  # as a search, float returns its budget
        assert len(search_workers()) == 1
        budgets = await asyncio.gather(*(run(float) for _ in range(42)))
        assert MIN_SEARCH_SECONDS <= budgets[2] < MAX_SEARCH_SECONDS / 10
        assert len(search_workers()) == 2
    assert search_workers() == []


async def test_only_master_on_a_large_board_starts_a_worker(chat):
    for member, (mode, level) in enumerate(product(MODES, LEVELS), 1):
        if level != "master" or mode in ("classic", "vanishing"):
            board = await chat.start(member, mode=mode, level=level, first="opponent")
            assert f"<@{member}> to move" in board.text
    board = await chat.win(ADA, LIN)
    assert "Move" in (await chat.press(ADA, board, "Review")).private
    assert search_workers() == []


async def test_hard_on_a_large_board_goes_to_a_process_when_the_thread_is_busy():
    release = threading.Event()
    game = Game(
        id=1,
        mode="five",
        seats=Seats(x=COMPUTER, o=ADA, challenger=2, level="hard"),
        clock=GameClock(per_invite=1, per_move=1),
        message=BoardMessage(
            first_game_id=1,
            guild_id=1,
            channel_id=1,
            locale="en",
            bot_in_channel=True,
            may_attach=True,
        ),
    )
    async with SearchPool() as pool:
        blocking = asyncio.create_task(pool._thread_queue.run(lambda _: release.wait(30)))
        await asyncio.sleep(0)
        assert game.board.is_legal(await pool.find_move(game))
        assert len(search_workers()) == 1
        release.set()
        assert await blocking


async def test_an_idle_worker_stops_and_another_starts_when_needed(chat, monkeypatch):
    monkeypatch.setattr("tictactoe_bot.workers.worker.IDLE_SECONDS", 0.2)
    for member in (ADA, LIN):
        board = await chat.start(member, mode="five", level="master", first="opponent")
        assert board.grid.count("X") == 1
        await until(lambda: not search_workers())


async def test_an_exception_in_a_worker_is_raised_in_the_bot_and_a_print_does_no_harm():
    async with SearchPool() as pool:
        with pytest.raises(ValueError, match="In the search worker"):
            await pool._process_queue.run(partial(math.log, -1))
        assert await pool._process_queue.run(partial(print, flush=True)) is None
        assert await pool._process_queue.run(float) > 0


async def test_a_game_is_reviewed_once_however_many_ask():
    game = Game(
        id=1,
        mode="classic",
        seats=Seats(x=ADA, o=LIN, challenger=1),
        clock=None,
        message=None,
        moves=(0, 3, 1, 4, 2),
    )
    async with SearchPool() as pool:
        first, *others = await asyncio.gather(*(pool.review(game) for _ in range(5)))
    assert all(other is first for other in others)
