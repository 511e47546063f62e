"""The cog: builds the parts, and starts and stops them."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from ..core.preferences import LONGEST_CLOCK, Clocks
from ..errors import SetupError
from ..store.database import Database
from ..store.engine import DEFAULT_URL
from . import extensions
from .clock import Clock
from .commands.board import BoardMover
from .commands.challenge import ChallengeCommands
from .commands.mentions import CommandIds
from .commands.moderation import ModeratorCommands
from .commands.presses import Presses
from .commands.puzzle import Puzzles
from .commands.server_settings import SettingsCommands
from .commands.ttt import MemberCommands
from .emoji import AppEmoji
from .intake import Intake
from .painter import Painter
from .search_pool import SearchPool
from .sync.boards import Boards
from .sync.editor import Editor
from .sync.gateway import Gateway
from .sync.loop import Loop
from .sync.records import Records
from .sync.trouble import Troubles
from .workload import Workload

Command = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu

log = logging.getLogger(__name__)

_DEFAULT = Clocks()


class TicTacToeCog(commands.Cog, name="TicTacToe"):
    """Tic-tac-toe, with its commands, clocks and computer player."""

    def __init__(
        self,
        bot: commands.Bot | commands.AutoShardedBot,
        *,
        database_url: str = DEFAULT_URL,
        move_seconds: int = _DEFAULT.move_seconds,
        invite_seconds: int = _DEFAULT.invite_seconds,
        upload_emoji: bool = True,
    ) -> None:
        """Keep the options. Nothing is opened or started until the cog is added to `bot`."""
        self.bot = bot
        self.clock = Clock(lambda by: self.troubles.note_jump(by))
        self._database_url = database_url
        self._upload_emoji = upload_emoji
        self._clocks = Clocks(invite_seconds, move_seconds)
        if not isinstance(database_url, str):
            raise SetupError(f"database_url has to be a string, such as {DEFAULT_URL!r}.")
        for name, seconds in self._clocks._asdict().items():
            if type(seconds) is not int or not 1 <= seconds <= LONGEST_CLOCK:
                raise SetupError(f"{name} has to be a whole number from 1 to {LONGEST_CLOCK}.")

    async def cog_load(self) -> None:
        """Start every part. If one fails, those before it are stopped and the error is raised."""
        async with AsyncExitStack() as stack:
            await self._start(stack)
            self._running = stack.pop_all()
        log.info("Games are stored in %s", self.db.place)

    async def cog_unload(self) -> None:
        """Finish the work in hand, and stop every part."""
        await self._running.aclose()

    async def _start(self, stack: AsyncExitStack) -> None:
        """Build the parts. They stop in the reverse order."""
        bot, clock, clocks = self.bot, self.clock, self._clocks
        self.troubles = troubles = Troubles(clock)
        self.gateway = gateway = Gateway(bot, troubles.note)

        def on_outage() -> None:
            troubles.note()
            records.expect(0)  # the loop then keeps asking, and so learns when the outage ends

        database = Database(self._database_url, gateway.shard_ids, on_outage)
        self.db = db = await stack.enter_async_context(database)
        searches = await stack.enter_async_context(SearchPool())
        # With one thread, a rush of pictures can't take every core or hold up DNS look-ups.
        pictures = stack.enter_context(ThreadPoolExecutor(1, "tictactoe-pictures"))
        self.workload = workload = Workload(clock, troubles.note)
        self.intake = intake = Intake(clock, workload, pictures)
        self.records = records = Records(db)
        self.emoji = emoji = await stack.enter_async_context(
            AppEmoji(bot, pictures, self._upload_emoji)
        )
        self.editor = editor = Editor(bot, clock, pictures)
        painter = Painter(db, emoji)
        announce = partial(extensions.announce, bot.dispatch)
        boards = Boards(db, clock, records, editor, painter, searches, workload, announce)
        self.loop = Loop(db, clock, troubles, gateway, records, editor, boards, workload)

        challenges = ChallengeCommands(intake, boards, clocks)
        mover, puzzles = BoardMover(db, boards, editor), Puzzles(db, searches, painter)
        members = MemberCommands(intake, db, boards, mover, puzzles, CommandIds(bot.tree))
        moderators = ModeratorCommands(intake, db, boards)
        settings = SettingsCommands(intake, db, clocks)
        buttons = challenges.buttons | members.buttons | moderators.buttons | settings.buttons
        self.presses = Presses(intake, db, boards, painter, searches, clocks, buttons)

        # The commands and listeners are added here and not by decorators, so that a clash of
        # names undoes the whole start, and so that members still get an answer during the stop.
        self.tree_commands: list[Command] = [
            *challenges.commands(),
            members,
            moderators,
            settings.command(),
        ]
        for command in self.tree_commands:
            bot.tree.add_command(command)
            kind = getattr(command, "type", discord.AppCommandType.chat_input)
            stack.callback(bot.tree.remove_command, command.name, type=kind)
        listeners: list[tuple[str, Any]] = [
            *gateway.listeners().items(),
            ("on_connect", emoji.start),
            ("on_interaction", self.presses.on_interaction),
        ]
        for event, listener in listeners:
            bot.add_listener(listener, event)
            stack.callback(bot.remove_listener, listener, event)
        stack.push_async_callback(records.close)
        stack.push_async_callback(workload.drain)
        await stack.enter_async_context(self.loop)
