"""The bot in this process, connected to the stand-in, on a clock that the test moves."""

import asyncio
from unittest.mock import AsyncMock

from bot.errors import Unavailable
from bot.standalone import connection
from bot.standalone.client import Bot
from bot.standalone.settings import Settings
from tests.mocked import Members
from tests.standin.payloads import HERE, TOKEN
from tests.standin.process import until


class Clock:
    def __init__(self):
        self.seconds = 1_800_000_000  # 08:00 UTC
        self.error = 0  # The bot's machine is this far ahead of Discord.

    def __call__(self):
        return self.seconds

    async def drive(self, cog):
        """Add the cog to its bot, on this clock, with a sweep that waits to be called."""
        cog.clock.machine = lambda: round((self.seconds + self.error) * 1000)
        cog.clock.elapsed = lambda: round(self.seconds * 1000)
        await cog.bot.add_cog(cog)
        cog.sweep._task.cancel()


class World(Members):
    """Commands and presses return when the bot has finished with them."""

    upload_emoji = False

    def __init__(self, discord, url, clock):
        self.discord, self.url, self.clock = discord, url, clock

    async def __aenter__(self, sweep=True):
        self.bot = Bot(Settings(database_url=self.url))
        self.cog = self.bot.game
        await self.bot.login(TOKEN)
        self.cog._upload_emoji = self.upload_emoji
        await self.clock.drive(self.cog)
        self._connection = asyncio.create_task(connection.stay_connected(self.bot))
        await until(lambda: self.cog.gateway.connected)
        if sweep:
            await self.tick()
        return self

    async def __aexit__(self, *_):
        await self.bot.finish()
        await self.bot.close()
        await self._connection

    async def restart(self, after=0, killed=False, sweep=True):
        if killed:  # It records nothing on its way out.
            self.cog.db.run = AsyncMock(side_effect=Unavailable("the process is gone"))
        await self.__aexit__()
        self.clock.seconds += after
        await self.__aenter__(sweep)

    async def command(self, member_id, name, place=HERE, /, **options):
        exchange = await self.discord.command(member_id, name, place, **options)
        await self.settle()
        return exchange

    async def press(self, member_id, message, which, place=None):
        exchange = await self.discord.press(member_id, message, which, place)
        await self.settle()
        return exchange

    async def settle(self):
        """Wait until the bot has read every event and finished the work that they led to."""
        socket = self.bot._get_websocket(shard_id=0)
        session = self.discord.gateway.sessions[0]
        while socket.sequence < session.sequence:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.001)
        await self.cog.workload.idle()
        await asyncio.gather(*self.bot._listening)

    async def tick(self):
        await self.cog.sweep.tick()
        await self.cog.workload.idle()

    async def wait(self, seconds):
        """Let time pass with the bot up all along, and sweep at the end of it."""
        await self.tick()
        await self.skip(seconds)
        await self.tick()

    async def skip(self, seconds):
        """The same, but stop just before the sweep."""
        self.clock.seconds += seconds
        self.cog.schedule.ticked_at += round(seconds * 1000)

    async def live(self, seconds, step=5):
        """Let time pass, and sweep all the way through it."""
        for _ in range(seconds // step):
            await self.wait(step)
