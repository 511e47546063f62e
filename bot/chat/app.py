"""Builds the parts of the running game, and starts and stops them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, AsyncExitStack
from dataclasses import dataclass
from typing import Any

from discord import app_commands
from discord.ext import commands

from ..errors import SetupError
from ..game.refusals import Refused, Why
from ..game.settings import TimeLimits
from ..locales.names import CommandNames
from ..service.changes import Change
from ..store.database import Database
from ..workers.pool import SearchPool
from . import events
from .admission import Admission
from .clock import DiscordClock
from .cooldowns import MemberCooldown
from .rest.api import BotApi
from .rest.command_ids import CommandIds
from .rest.editor import BoardEditor
from .rest.emoji import AppEmoji
from .rest.sender import ScreenSender
from .sync.alarm import Alarm
from .sync.changer import GameChanger
from .sync.computer import Computer
from .sync.cups import CupRunner
from .sync.daily import DailyRunner
from .sync.daily_queue import DailyQueue
from .sync.edit_buffer import EditBuffer
from .sync.erasures import Erasures
from .sync.gateway import Gateway
from .sync.loop import Loop, Visitors
from .sync.outages import Outages
from .sync.painter import BoardPainter
from .sync.pings import Pings
from .sync.poller import Poller
from .sync.post_painter import PostPainter
from .sync.posts import PostVisitor
from .sync.prizes import PrizeGiver
from .sync.ticker import Ticker
from .sync.updater import BoardUpdater
from .sync.visitor import Visitor
from .tasks import Tasks

Bot = commands.Bot | commands.AutoShardedBot
Command = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu

RELOAD_SECONDS = 2  # a host that waits no longer than this can still answer its interaction

_RUNNING: dict[Bot, "App"] = {}


@dataclass
class Config:
    """What the host has chosen for the cog."""

    database_url: str
    time_limits: TimeLimits
    upload_emoji: bool
    names: CommandNames
    interaction_check: Callable[[Any], Any]


class App:
    """The running game, which a handler reaches as `ctx.app`. `start` builds its parts."""

    def __init__(self, bot: Bot, clock: DiscordClock, config: Config) -> None:
        self.bot = bot
        self.clock = clock
        self.config = config

    async def start(
        self, register_handlers: Callable[["App"], AbstractContextManager[list[Command]]]
    ) -> None:
        """Start every part. If one fails, stop those before it and raise the error.

        `register_handlers` adds the commands and buttons to the bot, and removes them on exit.
        """
        if self.bot in _RUNNING:
            raise SetupError("Tic-tac-toe is already loaded in this bot, under another cog's name.")
        # `stop` undoes these steps from the last to the first.
        async with AsyncExitStack() as stack:
            await self._open_resources(stack)
            self._build_parts()
            self.commands = stack.enter_context(register_handlers(self))
            self._listen_for_connections(stack)
            stack.push_async_callback(self.edit_buffer.close)
            _RUNNING[self.bot] = self
            stack.callback(_RUNNING.pop, self.bot)
            stack.push_async_callback(self.tasks.drain)
            await stack.enter_async_context(self._ticker)
            self._started = stack.pop_all()

    async def stop(self) -> None:
        """Finish the work in flight, and stop every part."""
        await self._started.aclose()

    async def current(self) -> "App":
        """Return the bot's running game: this one, or the one that a reload has replaced it by."""
        if self.bot not in _RUNNING:
            try:
                await self.clock.within(RELOAD_SECONDS, self._wait_for_reload())
            except TimeoutError:
                raise Refused(Why.NOT_LOADED) from None
        return _RUNNING[self.bot]

    async def _open_resources(self, stack: AsyncExitStack) -> None:
        """Open the database, the threads and the workers, and build what those report to."""
        self.tasks = Tasks()
        self.alarm = Alarm()
        self.outages = Outages(self.clock)
        self.api = BotApi(self.bot, self.clock)
        stack.push_async_callback(self.api.close)
        self.gateway = Gateway(self.bot, self.clock, self.outages, self.tasks)
        self.db = await stack.enter_async_context(
            Database(self.config.database_url, self.gateway.shard_ids, self._on_database_outage)
        )
        self.searches = await stack.enter_async_context(SearchPool())
        # With one thread, a rush of pictures can't take every core or hold up DNS look-ups.
        self.picture_thread = stack.enter_context(ThreadPoolExecutor(1, "tictactoe-pictures"))
        self.emoji = await stack.enter_async_context(
            AppEmoji(self.api, self.picture_thread, enabled=self.config.upload_emoji)
        )

    def _build_parts(self) -> None:
        """Build the parts that need no closing."""
        # Letting interactions in
        self.admission = Admission(self.clock, on_overload=self.outages.record)
        self.review_cooldown = MemberCooldown(uses=20, seconds=10)  # each use draws a picture

        # Calling Discord
        self.command_ids = CommandIds(self.api, self.bot.tree, self.config.names.full_name("ttt"))
        self.editor = BoardEditor(self.api, self.clock, self.picture_thread)
        self.sender = ScreenSender(self.db, self.emoji)
        self.pings = Pings(self.api, self.db)

        # Changing a game and showing it
        self.edit_buffer = EditBuffer(self.db, self.alarm)
        changer = GameChanger(self.db, self.clock, self.edit_buffer, self.alarm, self._announce)
        self.painter = BoardPainter(
            self.clock, self.editor, self.sender, self.edit_buffer, self.tasks
        )
        computer = Computer(self.searches, self.clock)
        self.boards = BoardUpdater(changer, self.painter, computer, self.pings, self.tasks)

        # Running cups and games channels
        self.post_painter = PostPainter(
            self.api, self.db, self.editor, self.clock, self.picture_thread
        )
        prizes = PrizeGiver(self.api, self.db)
        cups = CupRunner(self.db, self.boards, self.post_painter, prizes, self.config.time_limits)
        self.cups = PostVisitor(self.db, self.clock, cups, self.alarm, self.tasks)
        self.daily = DailyRunner(self.db, self.post_painter, self.sender, prizes, self.config.names)
        daily_visitor = PostVisitor(self.db, self.clock, self.daily, self.alarm, self.tasks)
        self.daily_queue = DailyQueue(self.api, self.clock, daily_visitor, self.tasks)

        # The loop
        self.poller = Poller(self.db, self.clock, self.outages, self.edit_buffer, self.alarm)
        visitor = Visitor(self.db, self.boards, self.editor, self.gateway, self.outages)
        erasures = Erasures(self.db, self.clock, self.tasks)
        visitors = Visitors(games=visitor, cups=self.cups, daily_posts=self.daily_queue)
        self.loop = Loop(self.gateway, self.poller, visitors, erasures, self.tasks)
        self._ticker = Ticker(self.clock, self.loop.tick, on_crash=self.poller.mark_failing)

    def _listen_for_connections(self, stack: AsyncExitStack) -> None:
        listeners: list[tuple[str, Any]] = list(self.gateway.listeners().items())
        listeners.append(("on_connect", self.emoji.start))
        listeners.append(("on_connect", self._ticker.move_to_running_loop))
        for event, listener in listeners:
            self.bot.add_listener(listener, event)
            stack.callback(self.bot.remove_listener, listener, event)

    async def _wait_for_reload(self) -> None:
        while self.bot not in _RUNNING:
            await asyncio.sleep(0.01)

    def _announce(self, change: Change) -> None:
        """Tell the host of a committed change to a game, and have any post follow it."""
        events.announce(self.bot, change)
        if cup_id := change.changed_cup_id:
            self.cups.visit_soon(cup_id)
        if change.changes_daily_post:
            self.alarm.ring_now()

    def _on_database_outage(self) -> None:
        self.outages.record()
        self.alarm.ring_now()  # the loop then keeps polling, and so learns when the outage ends
