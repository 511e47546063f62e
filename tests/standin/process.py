"""The real bot, as its own process, connected to the stand-in."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.mocked import Members
from tests.standin.payloads import HERE, TOKEN
from tictactoe_bot.chat.views.faces import EMOJI_NAMES
from tictactoe_bot.standalone.settings import SETTING_NAMES

# BOT_PYTHON lets CI run the same tests on a copy installed outside the checkout.
PYTHON = os.environ.get("BOT_PYTHON", sys.executable)
BOT = (PYTHON, Path(PYTHON).with_name("tictactoe"))
GUARD = Path(__file__).with_name("guard")


async def until(condition, seconds=30):
    """Wait for something that another process does. The limit only stops a hang."""
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


def search_workers(pid=None):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if "worker_main.py" in " ".join(child.cmdline()):
                found.append(child)
    return found


def environment(port, **settings):
    """The caller's environment without its own bot settings, plus `settings`."""
    kept = {
        k: v for k, v in os.environ.items() if k.upper() not in SETTING_NAMES and "TOKEN" not in k
    }
    given = {"DISCORD_TOKEN": TOKEN, "STANDIN_PORT": port, "PYTHONPATH": GUARD} | settings
    return kept | {name: str(value) for name, value in given.items() if value is not None}


class Remote(Members):
    """Members of a bot in another process. Commands and presses return with its first response."""

    def __init__(self, discord):
        self.discord = discord

    async def command(self, member_id, name, place=HERE, /, **options):
        return await answer(await self.discord.command(member_id, name, place, **options))

    async def press(self, member_id, message, which, place=None):
        return await answer(await self.discord.press(member_id, message, which, place))


async def answer(exchange):
    async with asyncio.timeout(30):
        await exchange.answered.wait()
        if exchange.response_type == 5:
            await until(lambda: any(message.text for message in exchange.messages))
    return exchange


class BotProcess:
    """Use with `async with`, which starts it, waits until it is connected, and kills it after."""

    def __init__(self, discord, folder, program=BOT, **settings):
        self.discord, self.folder, self.program, self.settings = discord, folder, program, settings
        self.shard = int(settings.get("SHARD_IDS", 0))
        self.log_path = Path(folder, f"shard-{self.shard}.log")
        self.process = None

    @property
    def log(self):
        return self.log_path.read_text()

    async def launch(self):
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
        self.discord.gateway.sessions.pop(self.shard, None)
        await self.launch()
        await until(lambda: self.discord.gateway.is_up(self.shard) or self.exited, 60)
        assert not self.exited, self.log

    async def settle(self):
        """Wait for what the bot does in the background after its start."""
        await until(
            lambda: len(self.discord.emoji) == len(EMOJI_NAMES) and len(self.discord.commands) >= 5
        )
        await asyncio.sleep(0.1)

    @property
    def exited(self):
        return self.process.returncode is not None

    async def wait(self):
        return await asyncio.wait_for(self.process.wait(), 60)

    async def stop(self, how=signal.SIGKILL):
        if not self.exited:
            self.process.send_signal(how)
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
