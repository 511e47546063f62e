"""The bot in this process, connected to the stand-in, on a clock that the test moves."""

import asyncio
from contextlib import suppress
from math import ceil, inf
from unittest.mock import AsyncMock

from tests.mocked import Members
from tests.standin.payloads import ADA, HERE, LIN, MANAGER, TOKEN
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot.chat.clock import DiscordClock
from tictactoe_bot.errors import DatabaseUnavailable
from tictactoe_bot.standalone import connection
from tictactoe_bot.standalone.client import Bot
from tictactoe_bot.standalone.settings import Settings

LIN_WINS = f"<@{LIN}> wins on time"
GRACE_SECONDS = 3  # how long after its deadline a turn is lost


class Clock:
    """The time, which stands still until a test moves it. Timers wait for `fire_timers`."""

    def __init__(self):
        self.seconds = 1_800_000_000  # 08:00 UTC
        self.error = 0  # how many seconds the bot's machine is ahead of Discord
        self.timers = []
        self.pause_ends = None  # set this to an asyncio.Event, to make the bot's pauses wait for it

    def __call__(self):
        return self.seconds

    def for_bot(self):
        """Return a `DiscordClock` that follows this clock."""
        return _BotClock(self)

    def fire_timers(self, within=inf, at_least=-inf):
        """Fire the bot's timers: all, or those set for between `at_least` and `within` seconds."""
        for timer in self.timers.copy():
            is_pending = timer in self.timers  # an earlier callback may have cancelled it
            if is_pending and at_least <= timer.seconds <= within:
                timer.cancel()
                timer.callback()


class _Timer:
    """A timer of the bot's. It is in the list `timers` until it fires or is cancelled."""

    def __init__(self, timers, seconds, callback):
        self.seconds = seconds
        self.callback = callback
        self._timers = timers
        timers.append(self)

    def cancel(self):
        with suppress(ValueError):
            self._timers.remove(self)


class _BotClock(DiscordClock):
    """The bot's view of the test's `Clock`."""

    def __init__(self, test_clock):
        self._test_clock = test_clock
        super().__init__()

    def machine(self):
        return round((self._test_clock() + self._test_clock.error) * 1000)

    def elapsed(self):
        return round(self._test_clock() * 1000)

    def call_later(self, seconds, callback):
        return _Timer(self._test_clock.timers, seconds, callback)

    async def pause(self, seconds):
        if self._test_clock.pause_ends:
            await self._test_clock.pause_ends.wait()

    async def each_second(self, tick):
        """Do nothing, because the test runs each tick itself."""


class World(Members):
    """The standalone bot in this process, and its members. Use it with `async with`."""

    upload_emoji = False
    extensions = ()  # the names of those to load at every start

    def __init__(self, discord, url, clock):
        self.discord = discord
        self.url = url
        self.clock = clock

    async def __aenter__(self, tick=True):
        self.bot = Bot(Settings(database_url=self.url), self.clock.for_bot())
        self.cog = self.bot.game
        self.app = self.bot.app
        await self.bot.login(TOKEN)
        self.app.config.upload_emoji = self.upload_emoji
        await self.bot.add_cog(self.cog)
        await self.bot.load_extensions(self.extensions)
        self._connection = asyncio.create_task(connection.stay_connected(self.bot))
        await until(lambda: self.app.gateway.is_up(0))
        if tick:
            await self.tick()
        return self

    async def __aexit__(self, *_):
        await self.bot.stop_game()
        await self.bot.close()
        await self._connection

    async def restart(self, after=0, killed=False, tick=True):
        """Stop or kill the bot, and start a new one `after` so many seconds."""
        if killed:  # it records nothing on its way out
            self.app.db.run = AsyncMock(side_effect=DatabaseUnavailable("the process is gone"))
            for task in self.app.tasks.running:
                task.cancel()
        await self.__aexit__()
        self.clock.seconds += after
        await self.__aenter__(tick=tick)

    async def command(self, member_id, name, place=HERE, /, **options):
        """Use a command, and return its Exchange once the bot has finished with it."""
        exchange = await self.discord.command(member_id, name, place, **options)
        await self.settle()
        return exchange

    async def press(self, member_id, message, button, place=None):
        """Press a button, and return its Exchange once the bot has finished with it."""
        exchange = await self.discord.press(member_id, message, button, place)
        await self.settle()
        return exchange

    async def start_binding_game(self, place=HERE, seconds=None):
        """Return a board on which Ada's clock has just started, and forget the calls so far."""
        if seconds:
            await self.command(ADA, "ttt-settings", MANAGER, move_seconds=seconds)
        board = await self.start(ADA, place, opponent=LIN)
        await self.play(board, ADA, LIN, "A1 B2")
        self.discord.calls.clear()
        return board

    async def assert_runs_out_in(self, board, seconds):
        """Check that the board shows this much time, warns, and ends after the grace period."""
        assert f"<t:{int(self.clock() + seconds)}:R>" in board.text
        await self.wait(seconds + GRACE_SECONDS - 1)
        assert board.warns
        await self.wait(1)
        assert "wins on time" in board.text

    async def press_unanswered(self, member_id, board, square):
        """Make a move that is committed, while no call that would show it reaches Discord."""
        self.discord.outage = Fault(reset=True)
        await self.press(member_id, board, square)
        self.discord.outage = None

    async def press_and_be_killed(self, member_id, board, square):
        """Make a move that is committed, then kill the bot for 3 s before it can answer."""
        self.discord.faults["callback"].append(Fault(until=asyncio.Event()))
        await self.discord.press(member_id, board, square)
        await until(lambda: not self.discord.faults["callback"])
        await self.restart(after=3, killed=True)

    async def settle(self):
        """Wait until the bot has read every event and finished the work that they led to."""
        socket = self.bot._get_websocket(shard_id=0)
        session = self.discord.gateway.sessions[0]
        while socket.sequence < session.sequence:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.001)
        while tasks := self._tasks_in_flight():
            await asyncio.wait(tasks)

    def _tasks_in_flight(self):
        """Return the running tasks of the game, of listeners, and of a host's commands."""
        commands = {
            task for task in asyncio.all_tasks() if task.get_name() == "CommandTree-invoker"
        }
        return self.app.tasks.running | self.bot.listener_tasks.running | commands

    async def tick(self):
        """Run the bot's loop once, and wait for the work that it starts."""
        await self.app.loop.tick()
        await self.app.tasks.idle()

    async def wait(self, seconds):
        """Let time pass with the bot running, and run its loop whenever something is due."""
        end = self.clock.seconds + seconds
        await self.tick()
        while self.clock.seconds < end:
            seconds_left = end - self.clock.seconds
            due_in = ceil((self.app.alarm.at - self.app.clock.now()) / 1000)
            await self.skip(min(seconds_left, max(1, due_in)))
            await self.tick()

    async def skip(self, seconds):
        """Let time pass without running the loop, and without the bot seeing an outage."""
        self.clock.seconds += seconds
        self.app.outages.last_running_at += round(seconds * 1000)
