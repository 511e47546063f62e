"""Many daily posts come due at once. They keep to Discord's limits, and go behind the boards."""

import asyncio
from dataclasses import replace

import pytest

from tests.channels import configure, daily_posts, seconds_to_midnight
from tests.databases import rows
from tests.standin.limits import Limits
from tests.standin.payloads import GUILD, MANAGER
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot.chat.rest.api import BUSY_FROM, CALLS_PER_SECOND
from tictactoe_bot.chat.rest.calls import CallFailed
from tictactoe_bot.chat.rest.channels import check_visible

SERVER_COUNT = 4


@pytest.fixture
async def channels(world, clock):
    """The ids of several servers' games channels. Midnight has come, and the loop has not run."""
    channel_ids = list(range(1, SERVER_COUNT + 1))
    for number in channel_ids:
        await configure(world, replace(MANAGER, guild=GUILD + number), channel=number)
    await world.wait(seconds_to_midnight(clock) - 1)
    await world.skip(1)
    world.discord.limits = Limits()
    world.discord.calls.clear()
    return channel_ids


async def test_no_visit_begins_while_other_calls_need_the_room(world, discord, clock, channels):
    clock.pause_ends = asyncio.Event()  # so every call keeps its permit
    for _ in range(BUSY_FROM):
        await check_visible(world.app.api, 99)
    await world.app.loop.tick()
    await asyncio.sleep(0.3)
    assert "channel_edit" not in discord.calls

    clock.pause_ends.set()
    await world.settle()
    for channel in channels:
        assert "Puzzle 384 " in daily_posts(discord, channel)[0].text


async def test_a_server_whose_call_hangs_holds_up_no_other(world, discord, clock, url, channels):
    hang = Fault(until=asyncio.Event())
    discord.faults["channel_edit"].append(hang)
    await world.app.loop.tick()
    await until(lambda: discord.calls.count("channel_edit") == SERVER_COUNT)
    await world.skip(120)  # its hold runs out, but its visit is still in flight
    await world.app.loop.tick()
    await until(lambda: min(post["due_at"] for post in rows(url, "ttt_posts")) > clock() * 1000)
    hang.until.set()
    await world.settle()
    assert discord.calls.count("channel_edit") == SERVER_COUNT


async def test_forbidden_calls_stay_under_the_rate_at_which_discord_bans(world, discord):
    pauses = []

    async def pause(seconds):
        pauses.append(seconds)

    world.app.clock.pause = pause
    discord.hidden_channels.add(99)
    with pytest.raises(CallFailed):
        await check_visible(world.app.api, 99)
    await until(lambda: pauses)
    assert CALLS_PER_SECOND / pauses[0] * 600 < 10_000
