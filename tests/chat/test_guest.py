"""The cog leaves its host as it found it."""

import asyncio
import logging
import signal
import sqlite3
import threading
from contextlib import closing

import discord
import pytest
from discord.ext import commands

from tests.standin.payloads import ADA, LIN
from tictactoe_bot import TicTacToeCog
from tictactoe_bot.errors import SetupError
from tictactoe_bot.store.engine import sqlite_path


@pytest.fixture
async def host():
    async with commands.Bot("!", intents=discord.Intents.none()) as host:
        yield host


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/host.db"


def state(host):
    return {
        "commands": host.tree.get_commands(),
        "listeners": [each for listeners in host.extra_events.values() for each in listeners],
        # An earlier test's gateway may still be winding down.
        "threads": {each for each in threading.enumerate() if "keep-alive" not in each.name},
        "tasks": asyncio.all_tasks(),
    }


async def test_it_takes_over_nothing(host, url):
    def settings():
        return (
            *(host.tree.translator, host.tree.on_error, host.on_error),
            *(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)),
            *(logging.root.level, logging.root.handlers[:], logging.getLogger("discord").level),
        )

    before, running = settings(), state(host)
    await host.add_cog(TicTacToeCog(host, database_url=url))
    assert settings() == before
    assert host.tree.get_command("tictactoe").to_dict(host.tree)["integration_types"] is None
    await host.remove_cog("TicTacToe")
    assert state(host) == running


async def test_a_clash_of_commands_undoes_the_whole_start(host, url):
    @host.tree.command()
    async def ttt(interaction):
        """The host's own."""

    before = state(host)
    with pytest.raises(discord.app_commands.CommandAlreadyRegistered, match="ttt"):
        await host.add_cog(TicTacToeCog(host, database_url=url))
    assert state(host) == before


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
    assert (host.cogs, state(host)) == ({}, before)


async def test_unloading_finishes_the_work_in_hand(chat, url):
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
