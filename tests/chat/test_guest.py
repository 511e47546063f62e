"""The cog leaves its host as it found it."""

import ast
import asyncio
import logging
import re
import signal
import sqlite3
import threading
from contextlib import closing

import discord
import pytest
from discord.ext import commands

from tests.standin.payloads import ADA, LIN
from tests.standin.process import until
from tictactoe_bot import SetupError, TicTacToeCog
from tictactoe_bot.store.engine import sqlite_path


@pytest.fixture
async def host():
    async with commands.Bot("!", intents=discord.Intents.none()) as host:
        yield host


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/host.db"


def state(host):
    """Return the host's commands and listeners, and the running threads and tasks."""
    return {
        "commands": host.tree.get_commands(),
        "listeners": [listener for group in host.extra_events.values() for listener in group],
        # An earlier test's gateway may still be winding down.
        "threads": {thread for thread in threading.enumerate() if "keep-alive" not in thread.name},
        "tasks": asyncio.all_tasks(),
    }


async def test_the_cog_takes_over_nothing_of_its_host(host, url):
    def settings():
        return (
            host.tree.translator,
            host.tree.on_error,
            host.on_error,
            signal.getsignal(signal.SIGINT),
            signal.getsignal(signal.SIGTERM),
            logging.root.level,
            logging.root.handlers[:],
            logging.getLogger("discord").level,
        )

    before = settings()
    running = state(host)
    await host.add_cog(TicTacToeCog(host, database_url=url))
    assert settings() == before
    assert host.tree.get_command("tictactoe").to_dict(host.tree)["integration_types"] is None
    await host.remove_cog("TicTacToe")
    assert state(host) == running


@pytest.mark.parametrize("name", ["tictactoe", "ttt", "Play tic-tac-toe"])
async def test_a_clash_of_commands_undoes_the_start_and_names_the_fix(host, url, name):
    async def host_command(interaction, member: discord.User):
        """The host's own."""

    add = host.tree.context_menu if " " in name else host.tree.command
    command = add(name=name)(host_command)
    before = state(host)
    with pytest.raises(SetupError, match=name) as caught:
        await host.add_cog(TicTacToeCog(host, database_url=url))
    assert state(host) == before

    names = ast.literal_eval(re.search(r"names=(\{.*\})", str(caught.value))[1])
    await host.add_cog(TicTacToeCog(host, database_url=url, names=names))
    assert command in host.tree.get_commands()
    assert len(host.tree.get_commands()) == 7


async def test_a_host_with_no_room_for_another_command_is_told_the_fix(host, url):
    async def host_command(interaction):
        """The host's own."""

    for number in range(100):
        host.tree.command(name=f"theirs-{number}")(host_command)
    with pytest.raises(SetupError, match=r"no room.*names=\{'tictactoe': None\}"):
        await host.add_cog(TicTacToeCog(host, database_url=url))


async def test_a_host_with_a_cog_of_the_same_name_is_told_the_fix(host, url):
    class TicTacToe(commands.Cog):
        pass

    host_cog = TicTacToe()
    await host.add_cog(host_cog)
    with pytest.raises(SetupError, match="already has a cog named TicTacToe") as caught:
        await host.add_cog(TicTacToeCog(host, database_url=url))

    scope = {"TicTacToeCog": TicTacToeCog}
    exec(re.search("class Noughts.*pass", str(caught.value))[0], scope)
    game_cog = scope["Noughts"](host, database_url=url)
    await host.add_cog(game_cog)
    assert TicTacToeCog.of(host) == game_cog
    assert host.get_cog("TicTacToe") == host_cog


async def test_of_says_how_to_load_the_game_and_a_second_one_is_refused(host, url):
    class Second(TicTacToeCog):
        pass

    with pytest.raises(SetupError, match=r'load_extension\("tictactoe_bot"\)'):
        TicTacToeCog.of(host)
    await host.add_cog(TicTacToeCog(host, database_url=url))
    with pytest.raises(SetupError, match="already loaded"):
        await host.add_cog(Second(host, database_url=url))


@pytest.mark.logs_errors
@pytest.mark.parametrize("death", [ZeroDivisionError, asyncio.CancelledError])
async def test_the_clocks_task_is_logged_and_started_again_if_it_dies(
    host, url, clock, caplog, death
):
    starts = []

    async def each_second(tick):
        starts.append(tick)
        if len(starts) == 1:
            raise death
        await asyncio.Event().wait()

    bot_clock = clock.for_bot()
    bot_clock.each_second = each_second
    await host.add_cog(TicTacToeCog(host, database_url=url, _clock=bot_clock))
    await until(lambda: clock.timers, seconds=5)
    clock.fire_timers()
    await until(lambda: len(starts) == 2)
    assert "The clocks had stopped" in caplog.text
    assert ("ZeroDivisionError" in caplog.text) == (death is ZeroDivisionError)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"move_seconds": 0}, "move_seconds"),
        ({"invite_seconds": "60"}, "invite_seconds"),
        ({"database_url": None}, "database_url"),
        ({"database_url": "sqlite:///no/such/folder.db"}, "does not exist"),
        ({"database_url": "postgresql://127.0.0.1:1/games"}, "can't be used"),
    ],
)
async def test_a_cog_that_cannot_start_fails_to_load(host, options, named):
    before = state(host)
    with pytest.raises(SetupError, match=named):
        await host.add_cog(TicTacToeCog(host, **options))
    assert host.cogs == {}
    assert state(host) == before


async def test_unloading_finishes_the_work_in_flight(chat, url):
    board = await chat.start(ADA, opponent=LIN)
    with closing(sqlite3.connect(sqlite_path(url), isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        press = asyncio.create_task(chat.press(ADA, board, "A1"))
        await asyncio.sleep(0.01)
        unloading = asyncio.create_task(chat.bot.remove_cog("TicTacToe"))
        await asyncio.sleep(0.01)
        assert not unloading.done()
    await unloading
    assert board.grid == "X........"
    await press
