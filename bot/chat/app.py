"""The cog's inside: builds the parts, and starts and stops them."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import discord
from discord.ext import commands

from ..errors import SetupError
from ..game.refusals import Refused, Why
from ..game.settings import TimeLimits
from ..locales.names import Names
from ..store.database import Database
from ..workers.pool import SearchPool
from . import api_types
from .clock import DiscordClock
from .commands import tree
from .commands.arrange import Arranger
from .commands.challenge import ChallengeCommands, Challenger
from .commands.mentions import CommandIds
from .commands.moderation import ModeratorCommands
from .commands.presses import Presses
from .commands.puzzle import Puzzles
from .commands.repost import Reposts
from .commands.review import Reviews
from .commands.server_settings import SettingsCommands
from .commands.ttt import MemberCommands
from .interactions.admission import Admission
from .interactions.checks import Checks
from .interactions.intake import Intake
from .rest.editor import Editor
from .rest.emoji import AppEmoji
from .rest.sender import Sender
from .sync.gateway import Gateway
from .sync.loop import Loop
from .sync.pings import Pings
from .sync.receipts import Receipts
from .sync.trouble import Troubles
from .sync.updater import BoardUpdater
from .tasks import Tasks

RELOAD_SECONDS = 2  # a host that waits no longer can still answer its interaction

_RUNNING: dict[discord.Client, "App"] = {}


class App:
    """The running game. Its parts exist once it has started, and stop in the reverse order."""

    def __init__(
        self,
        bot: commands.Bot | commands.AutoShardedBot,
        database_url: str,
        clocks: TimeLimits,
        upload_emoji: bool,
        names: Names,
        clock: DiscordClock,
        challenge: Callable[..., Awaitable[object]],
        interaction_check: Callable[[Any], Any],
    ) -> None:
        self.names = names
        self.checks = Checks(bot, clock, interaction_check)
        self._challenge = challenge
        self.bot, self.clocks, self.clock = bot, clocks, clock
        self._database_url, self._upload_emoji = database_url, upload_emoji

    async def start(self) -> None:
        """Start every part. If one fails, those before it are stopped and the error is raised."""
        if self.bot in _RUNNING:
            raise SetupError("Tic-tac-toe is already loaded in this bot, under another cog's name.")
        async with AsyncExitStack() as stack:
            await self._build(stack)
            self._register(stack)
            stack.push_async_callback(self.receipts.close)
            _RUNNING[self.bot] = self
            stack.callback(_RUNNING.pop, self.bot)
            stack.push_async_callback(self.tasks.drain)
            await stack.enter_async_context(self.loop)
            self._running = stack.pop_all()

    async def stop(self) -> None:
        """Finish the work in hand, and stop every part."""
        await self._running.aclose()

    async def current(self) -> "App":
        """Return the bot's running game: this one, or one that a reload has put in its place."""

        async def started() -> None:
            while self.bot not in _RUNNING:
                await asyncio.sleep(0.01)

        if self.bot not in _RUNNING:
            try:
                await self.clock.within(RELOAD_SECONDS, started())
            except TimeoutError:
                raise Refused(Why.NOT_LOADED) from None
        return _RUNNING[self.bot]

    async def _build(self, stack: AsyncExitStack) -> None:
        bot, clock, enter = self.bot, self.clock, stack.enter_async_context
        self.tasks = tasks = Tasks()
        self.troubles = troubles = Troubles(clock)
        self.gateway = gateway = Gateway(bot, clock, troubles.note)
        self.db = db = await enter(Database(self._database_url, gateway.shard_ids, self._on_outage))
        self.receipts = receipts = Receipts(db)
        self.searches = searches = await enter(SearchPool())
        # with one thread, a rush of pictures can't take every core or hold up DNS look-ups
        pictures = stack.enter_context(ThreadPoolExecutor(1, "tictactoe-pictures"))
        self.emoji = await enter(AppEmoji(bot, pictures, self._upload_emoji))
        self.editor = editor = Editor(bot, clock, pictures)
        self.sender = sender = Sender(db, self.emoji)
        announce = partial(api_types.announce, bot.dispatch)
        pings = Pings(bot, db)
        self.boards = BoardUpdater(
            db, clock, receipts, editor, sender, searches, pings, tasks, announce
        )
        self.loop = Loop(db, clock, troubles, gateway, receipts, editor, self.boards, tasks)
        admission = Admission(clock, troubles.note)
        self.intake = Intake(db, clock, admission, self.checks, tasks, pictures, self.names)
        self.challenger = Challenger(self.boards, pings, self.checks, self.clocks)
        self.arranger = Arranger(bot, clock, self.boards, pictures, self.clocks)

    def _register(self, stack: AsyncExitStack) -> None:
        """Add the commands and listeners.

        Decorators would not undo the start after a clash of names, nor answer during the stop.
        """
        bot, db, intake, boards = self.bot, self.db, self.intake, self.boards
        challenges = ChallengeCommands(intake, self._challenge)
        reposts, puzzles = Reposts(db, boards, self.editor), Puzzles(db, self.searches, self.sender)
        ids = CommandIds(bot.tree, self.names.of("ttt"))
        self.members = members = MemberCommands(intake, db, boards, reposts, puzzles, ids)
        moderators = ModeratorCommands(intake, db, boards)
        settings = SettingsCommands(intake, db, self.clocks)
        buttons = challenges.buttons | members.buttons | moderators.buttons | settings.buttons
        buttons |= Reviews(db, self.searches, self.sender).buttons
        presses = Presses(intake, self.checks, db, boards, self.sender, self.clocks, buttons)

        ours: list[tree.Command] = [
            *challenges.commands(self.names),
            members,
            moderators,
            settings.command(),
        ]
        self.commands = stack.enter_context(tree.added(bot.tree, ours, self.names))
        listeners: list[tuple[str, Any]] = [
            *self.gateway.listeners().items(),
            ("on_connect", self.emoji.start),
            ("on_connect", self.loop.on_connect),
            ("on_interaction", presses.on_interaction),
        ]
        for event, listener in listeners:
            bot.add_listener(listener, event)
            stack.callback(bot.remove_listener, listener, event)

    def _on_outage(self) -> None:
        self.troubles.note()
        self.receipts.expect(0)  # the loop then keeps asking, and so learns when the outage ends
