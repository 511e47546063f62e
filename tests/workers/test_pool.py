import asyncio
import math
import os
import sys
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
from tictactoe_bot.workers import pool as search_pool
from tictactoe_bot.workers import worker as workers
from tictactoe_bot.workers.pool import LEAST_SECONDS, MOST_SECONDS, SearchPool


async def test_the_more_searches_wait_the_less_time_each_gets(monkeypatch):
    monkeypatch.setattr(search_pool, "usable_cores", lambda: 3)
    async with SearchPool() as pool:
        run = pool._long.run
        assert await run(float) <= MOST_SECONDS  # as a search, float returns its budget
        assert len(search_workers()) == 1
        budgets = await asyncio.gather(*(run(float) for _ in range(42)))
        assert LEAST_SECONDS <= budgets[2] < MOST_SECONDS / 10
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


async def test_hard_on_a_large_board_leaves_the_thread_when_that_is_busy():
    release = threading.Event()
    game = Game(
        1,
        "five",
        Seats(COMPUTER, ADA, 2, "hard"),
        GameClock(1, 1),
        BoardMessage(1, 1, 1, "en", True, True),
    )
    async with SearchPool() as pool:
        blocking = asyncio.create_task(pool._brief.run(lambda _: release.wait(30)))
        await asyncio.sleep(0)
        assert game.board.is_legal(await pool.move(game))
        assert len(search_workers()) == 1
        release.set()
        assert await blocking


async def test_an_idle_worker_leaves_and_another_comes_when_needed(chat, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.2)
    for member in (ADA, LIN):
        board = await chat.start(member, mode="five", level="master", first="opponent")
        assert board.grid.count("X") == 1
        await until(lambda: not search_workers())


async def test_a_fault_in_a_worker_is_raised_here_and_a_print_does_no_harm():
    async with SearchPool() as pool:
        with pytest.raises(ValueError, match="In the search worker"):
            await pool._long.run(partial(math.log, -1))
        assert await pool._long.run(partial(print, flush=True)) is None
        assert await pool._long.run(float) > 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "250000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_the_cores_that_a_container_really_has(monkeypatch, tmp_path, files, cores):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8))
    monkeypatch.setattr(workers, "_CGROUP", tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert workers.usable_cores() == cores


async def test_a_game_is_reviewed_once_however_many_ask():
    game = Game(1, "classic", Seats(ADA, LIN, 1), None, None, moves=(0, 3, 1, 4, 2))
    async with SearchPool() as pool:
        first, *others = await asyncio.gather(*(pool.review(game) for _ in range(5)))
    assert all(other is first for other in others)
