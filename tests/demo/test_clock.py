"""The demo's time stands still until it is moved on."""

import asyncio
from datetime import timedelta

import pytest

from tests.demo.scene import opened
from tictactoe_bot.chat.interactions import reply
from tictactoe_bot.chat.sync import computer
from tictactoe_bot.demo.clock import skip_until_the_bot_acts


@pytest.mark.parametrize(("pace", "to_warning", "to_loss"), [("normal", 99, 24), ("blitz", 13, 10)])
async def test_one_skip_shows_the_warning_and_the_next_the_loss(
    tmp_path, pace, to_warning, to_loss
):
    async with opened(tmp_path) as scene:
        x = scene.third
        o = scene.administrator
        board = await scene.slash(x, "tictactoe", opponent=o, pace=pace)
        await scene.press(x, board, "A1")
        await scene.press(o, board, "B2")
        assert "⚠️" not in scene.text(board)
        assert await skip_until_the_bot_acts(scene.env) == timedelta(seconds=to_warning)
        assert "⚠️" in scene.text(board)
        assert await skip_until_the_bot_acts(scene.env) == timedelta(seconds=to_loss)
        assert f"{o.mention} wins on time" in scene.text(board)


async def test_with_nothing_to_wait_for_a_skip_stops_after_ten_minutes(tmp_path):
    async with opened(tmp_path) as scene:
        await skip_until_the_bot_acts(scene.env)
        assert "expired" in scene.text(scene.challenge)
        before = scene.env.now()
        assert await skip_until_the_bot_acts(scene.env) is None
        assert scene.env.now() - before == timedelta(minutes=10)


async def test_a_search_that_outlasts_the_bot_s_timers_moves_no_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(computer, "QUICK_SECONDS", 0.001)
    monkeypatch.setattr(reply, "DEFER_SECONDS", 0)
    async with opened(tmp_path) as scene:
        before = scene.env.now()
        board = await scene.slash(scene.third, "tictactoe", level="master", mode="ultimate")
        await scene.press(scene.third, board, "A1 C2")
        assert f"{scene.third.mention} to move" in scene.text(board)
        assert scene.env.now() == before


async def test_a_skip_waits_for_a_press_that_is_under_way(tmp_path):
    async with opened(tmp_path) as scene:
        press = asyncio.create_task(scene.press(scene.first, scene.challenge, "B2"))
        await asyncio.sleep(0)
        assert not press.done()
        await scene.server.wait_until_free()
        assert "Last move: B2" in scene.text(scene.challenge)
        assert await skip_until_the_bot_acts(scene.env)
