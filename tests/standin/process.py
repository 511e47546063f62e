"""The real bot, as its own process, connected to the stand-in."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.mocked import Members
from tests.standin.codes import ResponseType
from tests.standin.payloads import HERE, TOKEN
from tictactoe_bot.chat.views.faces import EMOJI_NAMES
from tictactoe_bot.standalone.settings import SETTING_NAMES

# BOT_PYTHON lets CI run the same tests on a copy installed outside the checkout.
PYTHON = os.environ.get("BOT_PYTHON", sys.executable)
BOT = (PYTHON, Path(PYTHON).with_name("tictactoe"))  # the command that runs the bot
GUARD = Path(__file__).with_name("guard")
COMMAND_COUNT = 6  # how many commands the bot registers


async def until(condition, seconds=30):
    """Wait until `condition()` is true. The time limit is only there to stop a hang."""
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


def search_workers(pid=None):
    """Return the search workers of a process, by default of this one."""
    workers = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if "worker_main.py" in " ".join(child.cmdline()):
                workers.append(child)
    return workers


def environment(port, **settings):
    """Return the environment for a bot that uses the stand-in on this port.

    It is this process's environment without any bot settings or tokens, plus `settings`.
    A setting of None is not set.
    """
    variables = {
        name: value
        for name, value in os.environ.items()
        if name.upper() not in SETTING_NAMES and "TOKEN" not in name
    }
    defaults = {"DISCORD_TOKEN": TOKEN, "STANDIN_PORT": port, "PYTHONPATH": GUARD}
    for name, value in (defaults | settings).items():
        if value is not None:
            variables[name] = str(value)
    return variables


class Remote(Members):
    """Acts as the members of a bot in another process."""

    def __init__(self, discord):
        self.discord = discord

    async def command(self, member_id, name, place=HERE, /, **options):
        """Use a command, and return its Exchange once the bot has first answered."""
        return await answer(await self.discord.command(member_id, name, place, **options))

    async def press(self, member_id, message, button, place=None):
        """Press a button, and return its Exchange once the bot has first answered."""
        return await answer(await self.discord.press(member_id, message, button, place))


async def answer(exchange):
    """Wait for the bot's first answer, past any "thinking" placeholder, and return the exchange."""
    async with asyncio.timeout(30):
        await exchange.answered.wait()
        if exchange.response_type == ResponseType.DEFERRED_MESSAGE:
            await until(lambda: any(message.text for message in exchange.messages))
    return exchange


class BotProcess:
    """A bot in a process of its own, with `settings` as its environment variables.

    `async with` starts it, waits until it is connected, and kills it at the end.
    """

    def __init__(self, discord, folder, program=BOT, **settings):
        self.discord = discord
        self.folder = folder
        self.program = program
        self.settings = settings
        self.shard = int(settings.get("SHARD_IDS", 0))
        self.log_path = Path(folder, f"shard-{self.shard}.log")
        self.process = None

    @property
    def log(self):
        """All that the bot has printed, over all of its starts."""
        return self.log_path.read_text()

    async def launch(self):
        """Start the process, without waiting for it to connect."""
        with self.log_path.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.program,
                cwd=self.folder,
                env=environment(self.discord.port, **self.settings),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self):
        """Start the process, and wait until it is connected."""
        self.discord.gateway.sessions.pop(self.shard, None)
        await self.launch()
        await until(lambda: self.discord.gateway.is_up(self.shard) or self.exited, seconds=60)
        assert not self.exited, self.log

    async def settle(self):
        """Wait until the bot has uploaded its emoji and registered its commands."""

        def is_set_up():
            has_emoji = len(self.discord.emoji) == len(EMOJI_NAMES)
            return has_emoji and len(self.discord.commands) >= COMMAND_COUNT

        await until(is_set_up)
        await asyncio.sleep(0.1)

    @property
    def exited(self):
        """Whether the process has ended."""
        return self.process.returncode is not None

    async def wait(self):
        """Wait for the process to end, and return its exit code."""
        return await asyncio.wait_for(self.process.wait(), 60)

    async def stop(self, signal_number=signal.SIGKILL):
        """Send the process a signal, wait for it to end, and return its exit code."""
        if not self.exited:
            self.process.send_signal(signal_number)
        return await self.wait()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.stop()
            raise
        return self

    async def __aexit__(self, *_):
        await self.stop()
