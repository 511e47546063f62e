"""The game, and the extensions that build on it, are reloaded and unloaded."""

import asyncio
import sys
from pathlib import Path

import pytest
from discord.ext import commands

from tests.standin.payloads import ADA, HERE, LIN, SAM
from tests.standin.process import until
from tictactoe_bot import Refused, TicTacToeCog

COUNTER = """
from functools import partial

from helper import count

async def setup(bot):
    games = bot.get_cog("TicTacToe")
    games.seat_check(partial(count, bot))

    @games.seat_check
    async def own(interaction, game):
        bot.checked.append("own")
"""
HELPER = "def count(bot, interaction, game): bot.checked.append('borrowed')"


@pytest.fixture
async def checks_run(world, load, monkeypatch):
    """Load the extension `counter`. Return a function that tells which checks a challenge runs."""

    async def checks_run():
        world.bot.checked = []
        await world.press(ADA, await world.start(ADA), "Cancel")
        return world.bot.checked

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("helper.py").write_text(HELPER)
    await load(counter=COUNTER)
    yield checks_run
    del sys.modules["helper"]


async def replace_cog(world):
    """Do what a reload does to the cog, in a way that keeps the test's clock."""
    await world.bot.remove_cog("TicTacToe")
    cog = TicTacToeCog(
        world.bot, database_url=world.url, upload_emoji=False, _clock=world.clock.for_bot()
    )
    await world.bot.add_cog(cog)
    world.app = cog._app


async def test_an_extension_s_checks_leave_with_it(world, checks_run):
    for _ in range(2):
        await world.bot.reload_extension("counter")
    assert await checks_run() == ["borrowed", "own"]
    await world.bot.unload_extension("counter")
    assert await checks_run() == []


async def test_a_reload_that_fails_leaves_the_old_checks_once(world, checks_run):
    Path("counter.py").write_text(COUNTER + "    1 / 0\n")
    with pytest.raises(commands.ExtensionFailed):
        await world.bot.reload_extension("counter")
    assert await checks_run() == ["borrowed", "own"]


async def test_checks_and_a_held_cog_outlast_the_cog(world, checks_run):
    old_cog = world.cog
    for _ in range(2):
        await replace_cog(world)
    assert await checks_run() == ["borrowed", "own"]
    await world.win(ADA, LIN)
    assert [result.winner_id for result in await old_cog.fetch_results()] == [ADA]


async def test_calls_all_through_a_reload_are_answered(world):
    await world.win(ADA, LIN)
    reloading = asyncio.create_task(replace_cog(world))
    pages = []
    while not reloading.done():
        pages.append(await world.cog.fetch_results())
    assert {len(page) for page in pages} == {1}


async def test_a_game_that_a_host_is_posting_is_posted_before_a_reload(world, discord, held):
    async def start_and_live_on():
        started.set_result(await world.cog.start_game(HERE.channel, ADA, LIN))
        await asyncio.Event().wait()

    go_on = held("post")
    started = asyncio.Future()
    host_task = asyncio.create_task(start_and_live_on())
    await until(lambda: not discord.faults["post"])
    reloading = asyncio.create_task(replace_cog(world))
    await asyncio.sleep(0.1)
    go_on.set()
    await reloading
    game = await world.cog.fetch_game((await asyncio.wait_for(started, 5)).id)
    assert game.message_id in discord.messages
    assert not host_task.done()
    host_task.cancel()


async def test_a_held_cog_says_when_the_game_is_not_loaded(world, duel, clock):
    await world.bot.remove_cog("TicTacToe")
    call = asyncio.create_task(world.cog.fetch_game(1))
    await until(lambda: clock.timers or call.done())
    clock.fire_timers()
    with pytest.raises(Refused, match="switched off") as caught:
        await call
    assert caught.value.reason == "not_loaded"


async def test_an_extension_that_loads_the_game_does_not_unload_the_standalone_bot_s(world, load):
    await load(dependent="async def setup(bot): await bot.load_extension('tictactoe_bot')")
    assert "dependent" in world.bot.extensions
    assert "wins" in (await world.win(ADA, SAM)).text
