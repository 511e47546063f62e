"""Each extension in the manual and in examples/, in each way that the manual offers to run one.

CI runs these again on a wheel, and the bare ones with nothing but requirements.txt installed.
"""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing

import pytest

from tests import snippets
from tests.examples.test_wager import coins
from tests.snippets import ROOT
from tests.standin.guard.sitecustomize import UNUSED_PORT
from tests.standin.payloads import ADA, BOT, KIM, LIN
from tests.standin.process import BOT as INSTALLED
from tests.standin.process import PYTHON, BotProcess, Remote, environment, until

X_WINS = "A1 A2 B1 B2 C1"
PROGRAMS = {
    "host": (PYTHON, "host.py"),
    "installed": INSTALLED,
    "bare_main": (PYTHON, "main.py"),
    "bare_module": (PYTHON, "-m", "bot"),
}


def example_source(name):
    return (ROOT / f"examples/{name}.py").read_text("utf-8")


@pytest.fixture(params=PROGRAMS)
def running(request, discord, tmp_path):
    """Return a context manager that runs a bot with an extension, and checks its log."""

    @asynccontextmanager
    async def running(source, command_name, expected_error=None):
        (tmp_path / "extension.py").write_text(source, "utf-8")
        (tmp_path / "host.py").write_text(snippets.host_with("extension"), "utf-8")
        if request.param.startswith("bare"):
            shutil.copytree(ROOT / "bot", tmp_path / "bot")
            shutil.copy(ROOT / "main.py", tmp_path)
        program = PROGRAMS[request.param]
        async with BotProcess(discord, tmp_path, program, EXTENSIONS="extension") as process:
            await until(lambda: command_name in [command["name"] for command in discord.commands])
            yield process
        errors = re.findall("(?:ERROR|Traceback).*", process.log)
        if expected_error:
            errors = [error for error in errors if expected_error not in error]
        assert not errors, process.log

    return running


@pytest.fixture
def members(discord):
    return Remote(discord)


def last_announcement(discord):
    """Return the text of the last message that has no components."""
    return [message.text for message in discord.messages.values() if not message.components][-1]


async def board_of(exchange):
    """Wait for the board that follows a private placeholder."""
    await until(lambda: any(message.squares for message in exchange.undeleted_messages))
    return next(message for message in exchange.undeleted_messages if message.squares)


async def test_the_readme_s_blitz(running, members):
    async with running(snippets.BLITZ, "blitz"):
        assert "challenge yourself" in (await members.command(ADA, "blitz", friend=ADA)).private
        board = await board_of(await members.command(ADA, "blitz", friend=LIN))
        assert "Blitz" in board.text
        assert len(board.grid) == 25


async def test_the_manual_s_duels(running, members, discord):
    async with running(snippets.DUELS, "duel"):
        assert "between people" in (await members.command(ADA, "duel", rival=BOT)).private
        newcomer = next(discord._ids)
        assert "a week old" in (await members.command(newcomer, "duel", rival=ADA)).private
        await members.win(KIM, LIN)
        board = await board_of(await members.command(ADA, "duel", rival=LIN))
        await members.play(board, ADA, LIN, X_WINS)
        await until(lambda: "takes the title" in last_announcement(discord))
    texts = [message.text for message in discord.messages.values()]
    titles = [text for text in texts if "takes the title" in text]
    assert titles == [f"👑 <@{ADA}> takes the title!"]


async def test_the_wager(running, members, tmp_path):
    async with running(example_source("wager"), "bet") as process:
        assert "You need 500 coins" in (await members.command(ADA, "bet", coins=500)).private
        board = await board_of(await members.command(ADA, "bet", coins=40, opponent=LIN))
        await process.stop()
        await process.start()
        await members.play(board, ADA, LIN, X_WINS)
        await until(lambda: coins(ADA, LIN, folder=tmp_path) == [140, 60])


async def test_xp(running, members, tmp_path):
    async with running(example_source("xp"), "xp", "database is unavailable") as process:
        await members.win(ADA, LIN)
        await process.stop()
        await process.start()
        assert (await members.command(ADA, "xp")).private == "⭐ 10 XP"
        with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            assert "can't use my database" in (await members.command(ADA, "xp")).private


def test_the_simcord_test_in_the_manual_passes(tmp_path):
    (tmp_path / "test_wager.py").write_text(snippets.SIMCORD_TEST, "utf-8")
    shutil.copy(ROOT / "examples/wager.py", tmp_path)
    result = subprocess.run(
        [sys.executable, "-m", "pytest"],
        cwd=tmp_path,
        env=environment(UNUSED_PORT),
        capture_output=True,
        text=True,
    )
    assert "1 passed" in result.stdout, result.stdout
