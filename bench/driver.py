"""What the benchmarks share: a bot's process on the stand-in for Discord, and members to play."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from tests.standin.message import Message
from tests.standin.payloads import ADA
from tests.standin.process import BotProcess, Remote
from tests.standin.server import Discord
from tictactoe_bot import TicTacToe

# Settings under which no game runs out of time during a benchmark.
DAY_LONG_TIME_LIMITS = {"MOVE_SECONDS": 86400, "INVITE_SECONDS": 86400}

# Two of Discord's types of response to an interaction.
DEFERRED_UPDATE = 6
UPDATE_MESSAGE = 7

# After FROM, this selects every connection to a PostgreSQL database except the one that asks.
OTHER_CONNECTIONS = (
    "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
)

_unused_member_ids = itertools.count(ADA + 10**9)


class OpenGame(NamedTuple):
    """A game's board, and the members who play X and O."""

    board: Message
    x_id: int
    o_id: int

    def member_playing(self, player: int) -> int:
        """Return the member who is player 1 (X) or 2 (O)."""
        return self.x_id if player == 1 else self.o_id


@dataclass
class RunningBot:
    """A bot's process, the stand-in that it is connected to, and the members who use it."""

    discord: Discord
    process: BotProcess
    members: Remote

    @property
    def pid(self) -> int:
        """The id of the bot's process."""
        return self.process.process.pid

    @property
    def sqlite_url(self) -> str:
        """The URL of the database that the bot uses if it is given no other."""
        return f"sqlite:///{self.process.folder}/tictactoe.db"

    def cpu_seconds(self) -> float:
        """Return the CPU time that the process has used so far, in the kernel too."""
        # Linux counts nanoseconds for each thread, which is finer than what psutil reads.
        if stat_files := list(Path(f"/proc/{self.pid}/task").glob("*/schedstat")):
            nanoseconds = sum(int(path.read_text().split()[0]) for path in stat_files)
            return nanoseconds / 1e9
        times = psutil.Process(self.pid).cpu_times()
        return times.user + times.system

    def memory_bytes(self) -> int:
        """Return the resident memory of the process."""
        return psutil.Process(self.pid).memory_info().rss

    async def open_game(self) -> OpenGame:
        """Have two new members start a classic game."""
        x_id = next(_unused_member_ids)
        o_id = next(_unused_member_ids)
        board = await self.members.show(x_id, "tictactoe", opponent=o_id)
        # The baseline drops a press that arrives before it has read Discord's reply to the board.
        # Even a garbage collection can delay it that long, so wait until the process is idle.
        await asyncio.sleep(0.02)
        while psutil.Process(self.pid).status() == "running":
            await asyncio.sleep(0.002)
        return OpenGame(board, x_id, o_id)

    async def play_game(self, rng: Random) -> int:
        """Play a random classic game to its end, and return the number of presses."""
        game = await self.open_game()
        position = TicTacToe()
        presses = 0
        while squares := position.legal_moves():
            square = rng.choice(squares)
            member = game.member_playing(position.turn)
            await self.members.press(member, game.board, position.square_name(square))
            position.move(position.turn, square)
            presses += 1
        text = game.board.text
        assert "wins" in text or "tie" in text, text
        return presses


@asynccontextmanager
async def run_bot(**settings: Any) -> AsyncIterator[RunningBot]:
    """Run the bot in an empty folder, with a stand-in of its own.

    `settings` are environment variables, except that `program` is a command to run instead.
    """
    with TemporaryDirectory() as folder:
        async with Discord() as discord, BotProcess(discord, folder, **settings) as process:
            # Another program or release may never upload the emoji that `settle` waits for.
            if "program" not in settings and "BOT_PYTHON" not in os.environ:
                await process.settle()
            yield RunningBot(discord, process, Remote(discord))


def cancel_all(tasks: list[asyncio.Task[None]]) -> None:
    """Cancel tasks that should run for ever, and fail if one has already ended."""
    for task in tasks:
        was_running = task.cancel()
        assert was_running, task.exception()
