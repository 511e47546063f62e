"""Our heartbeats share Discord's 120 sends a minute with whatever the host sends."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.standin.payloads import SAM

HEARTBEAT = 1


@pytest.fixture(autouse=True)
def send_limit_on_test_clock(monkeypatch, clock):
    """Make discord.py's limit on gateway sends use the test's clock."""
    for module in "discord.gateway", "tictactoe_bot.chat.undocumented":
        monkeypatch.setattr(
            f"{module}.time", SimpleNamespace(time=clock, perf_counter=time.perf_counter)
        )


async def pass_seconds(world, seconds):
    """Let this many seconds pass, with a tick in each."""
    for _ in range(seconds):
        await world.skip(1)
        await world.tick()


async def send_all_that_is_allowed(world):
    """Have the host use up its gateway sends, as one does that lists many servers' members."""
    while not world.bot.is_ws_ratelimited():
        await world.bot.change_presence()
    await asyncio.sleep(0.05)


@pytest.mark.parametrize("burst_at", [0, 5, 50, 61])
async def test_a_host_that_sends_all_it_may_is_not_taken_past_the_limit(world, discord, burst_at):
    await world.start_binding_game(seconds=50)
    await world.restart(tick=False)
    discord.gateway.received.clear()
    await pass_seconds(world, burst_at)
    await send_all_that_is_allowed(world)
    await pass_seconds(world, 60)
    assert 80 <= discord.gateway.most_in_a_minute() <= 120


async def test_the_clocks_run_again_after_a_host_has_sent_all_it_may(world):
    board = await world.start_binding_game(seconds=15)
    await world.restart(tick=False)
    await send_all_that_is_allowed(world)
    await pass_seconds(world, 120 + 15 + 2)  # until the burst has passed, and then a whole turn
    assert board.warns
    await pass_seconds(world, 1)
    assert "wins on time" in board.text


async def test_nobody_loses_a_turn_in_which_no_heartbeat_could_be_sent(world, discord):
    board = await world.start_binding_game(seconds=15)
    await world.restart(tick=False)
    await send_all_that_is_allowed(world)
    discord.gateway.silent = True
    await pass_seconds(world, 20)
    discord.gateway.silent = False
    await world.command(SAM, "ttt games")
    await pass_seconds(world, 1)
    assert not board.is_over


@pytest.mark.parametrize(("is_busy", "beats"), [(True, 0), (False, 10)])
async def test_no_heartbeat_is_sent_while_frames_arrive(world, discord, is_busy, beats):
    await world.start_binding_game(seconds=50)
    await pass_seconds(world, 2)
    discord.gateway.received.clear()
    for _ in range(20):
        if is_busy:
            await world.command(SAM, "ttt games")
        await pass_seconds(world, 1)
    assert [opcode for _, opcode in discord.gateway.received] == [HEARTBEAT] * beats
