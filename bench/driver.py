"""What the benchmarks share: a real process on the stand-in, and members to play it."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from tests.standin.message import Message
from tests.standin.payloads import ADA
from tests.standin.process import BotProcess, Remote
from tests.standin.server import Discord
from tictactoe_bot import TicTacToe

_members = itertools.count(ADA + 10**9, 2)


@dataclass
class Subject:
    """A running bot."""

    discord: Discord
    bot: BotProcess
    members: Remote

    def cpu(self) -> float:
        """Return the CPU seconds used so far, in the kernel too."""
        pid = self.bot.process.pid
        # count nanoseconds
        if threads := list(Path(f"/proc/{pid}/task").glob("*/schedstat")):
            return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
        return sum(psutil.Process(pid).cpu_times()[:2])

    def memory(self) -> int:
        """Return the resident memory in bytes."""
        return psutil.Process(self.bot.process.pid).memory_info().rss

    async def open_game(self) -> tuple[Message, int]:
        """Have two new members start a classic game. Return its board and X; O is X + 1."""
        x = next(_members)
        board = await self.members.show(x, "tictactoe", opponent=x + 1)
        # The baseline drops a press that beats the board's receipt, even by a garbage collection.
        await asyncio.sleep(0.02)
        while psutil.Process(self.bot.process.pid).status() == "running":
            await asyncio.sleep(0.002)
        return board, x

    async def play_game(self, rng: Random) -> int:
        """Play a random classic game to its end, and return the number of presses."""
        (message, x), board, presses = await self.open_game(), TicTacToe(), 0
        while squares := board.legal_moves():
            square = rng.choice(squares)
            await self.members.press(x + board.turn - 1, message, board.square_name(square))
            board.move(board.turn, square)
            presses += 1
        assert "wins" in message.text or "tie" in message.text, message.text
        return presses


@asynccontextmanager
async def running(**settings: Any) -> AsyncIterator[Subject]:
    """Run the bot, or another `program`, in an empty folder with a stand-in of its own."""
    with TemporaryDirectory() as folder:
        async with Discord() as discord, BotProcess(discord, folder, **settings) as bot:
            if "program" not in settings and "BOT_PYTHON" not in os.environ:
                await bot.settle()
            yield Subject(discord, bot, Remote(discord))
