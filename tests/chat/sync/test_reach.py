"""Nobody loses a game that could not be played, and one that could be is played to its end."""

from dataclasses import replace

import pytest
from discord import Permissions

from tests.audit import audit
from tests.databases import on_both, rows
from tests.standin.payloads import (
    ADA,
    BOT,
    GUILD,
    LIN,
    PRIVATE_THREAD,
    SAM,
    THREAD,
    UNJOINED,
)
from tests.standin.server import Fault
from tests.world import LIN_WINS

HOUR = 3600


def endings(url):
    """Audit the database, and return how each game ended."""
    return [game["ending"] for game in audit(url)]


async def daily_game(world, place):
    """Start a daily game in a thread and play two moves. Return the board and the thread."""
    board = await world.start(ADA, place, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    return board, world.discord.threads[place.channel]


@on_both
@pytest.mark.parametrize(("seconds", "removed_at"), [(120, 0), (120, 110), (HOUR, 0)])
async def test_a_game_in_a_server_that_removed_the_bot_has_no_result(
    world, discord, url, seconds, removed_at
):
    await world.start_binding_game(seconds=seconds)
    await world.wait(removed_at)
    discord.removed_from.add(GUILD)
    await world.wait(3 * seconds)
    assert endings(url) == ["void"]
    assert rows(url, "ttt_records") == []
    assert len(discord.calls) <= 7  # Discord bans an address that keeps being rejected


async def test_a_game_whose_app_left_a_member_s_account_has_no_result(world, discord, url):
    await world.start_binding_game(UNJOINED)
    discord.removed_from.add(UNJOINED.guild)
    await world.wait(360)
    assert endings(url) == ["void"]


async def test_a_game_goes_on_if_the_bot_is_added_again(world, discord):
    board = await world.start_binding_game(seconds=HOUR)
    discord.removed_from.add(GUILD)
    await world.wait(HOUR + 3)
    discord.removed_from.clear()
    await world.wait(HOUR)
    await world.assert_runs_out_in(board, HOUR)


@on_both
async def test_a_daily_game_in_a_quiet_thread_is_reminded_warned_and_lost_on_time(world):
    board, thread = await daily_game(world, THREAD)
    thread.archived = True
    await world.wait(22 * HOUR)
    assert not thread.archived
    await world.wait(HOUR)
    thread.archived = True
    await world.assert_runs_out_in(board, HOUR)


async def test_a_daily_deadline_holds_even_if_the_bot_may_not_reopen_the_thread(
    world, discord, url
):
    board, thread = await daily_game(world, THREAD)
    discord.faults["reopen"] += [Fault(403, 50013)] * 9
    for seconds in 22 * HOUR, 2 * HOUR + 3:
        thread.archived = True
        await world.wait(seconds)
    assert endings(url) == ["time"]
    await world.wait(25)  # the last ping has reopened it
    assert LIN_WINS in board.text


async def test_a_reminder_needs_no_edit_and_so_a_bad_minute_adds_no_day(world, discord):
    board, _ = await daily_game(world, THREAD)
    await world.wait(22 * HOUR - 1)
    discord.outage = Fault(503, page="down")
    await world.wait(60)
    discord.outage = None
    await world.assert_runs_out_in(board, 2 * HOUR - 59)


@pytest.mark.parametrize("manages_threads", [False, True])
@pytest.mark.parametrize(("seconds", "locked_at"), [(120, 0), (120, 110), (HOUR, 0)])
@pytest.mark.parametrize("archived", [False, True])
async def test_a_game_in_a_locked_thread_has_no_result(
    world, discord, url, manages_threads, seconds, locked_at, archived
):
    discord.manages_threads = manages_threads
    await world.start_binding_game(THREAD, seconds)
    await world.wait(locked_at)
    thread = discord.threads[THREAD.channel]
    thread.locked = True
    thread.archived = archived
    await world.wait(2 * seconds + 5 - locked_at)
    assert endings(url) == ["void"]
    assert thread.archived == archived


async def test_a_game_goes_on_in_a_thread_that_is_unlocked_again(world, discord):
    board = await world.start_binding_game(THREAD)
    discord.threads[THREAD.channel].locked = True
    await world.wait(150)
    discord.threads[THREAD.channel].locked = False
    await world.wait(69)
    await world.assert_runs_out_in(board, 120)


async def test_a_private_thread_that_the_bot_is_not_in_plays_by_its_tokens(world):
    await world.assert_runs_out_in(await world.start_binding_game(PRIVATE_THREAD), 120)


async def test_a_daily_game_in_a_private_thread_is_lost_on_time_and_shows_it_when_pressed(
    world, url
):
    board, _ = await daily_game(world, PRIVATE_THREAD)
    await world.wait(24 * HOUR + 3)
    assert endings(url) == ["time"]
    assert board.is_over is False
    assert "game is over" in (await world.press(ADA, board, "C3")).private
    assert LIN_WINS in board.text


async def test_once_in_a_private_thread_the_bot_refuses_an_opponent_who_is_not(world, discord):
    await world.command(ADA, "ttt help", PRIVATE_THREAD)
    discord.threads[PRIVATE_THREAD.channel].members = {BOT, ADA, LIN}
    refusal = await world.command(ADA, "tictactoe", PRIVATE_THREAD, opponent=SAM)
    assert "can't see this" in refusal.private
    moderator = Permissions(manage_threads=True, view_channel=True).value
    await world.start(ADA, replace(PRIVATE_THREAD, others=moderator), opponent=SAM)
    board, _ = await daily_game(world, PRIVATE_THREAD)
    await world.assert_runs_out_in(board, 24 * HOUR)
