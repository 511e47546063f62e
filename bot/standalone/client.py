"""The standalone bot: a host with the cog, and the owner's extensions."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from ..chat.cog import TicTacToeCog
from ..chat.workload import DRAIN_SECONDS
from ..core.refusals import Why
from . import network
from .settings import Settings

log = logging.getLogger(__name__)

_OUT_OF_DATE = (
    app_commands.CommandNotFound,
    app_commands.CommandSignatureMismatch,
    app_commands.TransformerError,
)


class Bot(commands.AutoShardedBot):
    """A sharded client with no intents and no caches: the database is the only state."""

    def __init__(self, settings: Settings) -> None:
        options = network.client_options(settings)
        self._connector: network.Connector = options["connector"]
        super().__init__(
            commands.when_mentioned,  # A prefix is required, though no message ever arrives.
            help_command=None,
            intents=discord.Intents.none(),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=settings.shard_count,
            shard_connect_timeout=30,
            **options,
        )
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.game = TicTacToeCog(
            self,
            database_url=settings.database_url,
            move_seconds=settings.move_seconds,
            invite_seconds=settings.invite_seconds,
        )
        self.tree.fallback_to_global = False  # Another program's server command may share a name.
        self.tree.error(self._on_command_error)
        self._listening: set[asyncio.Task[None]] = set()
        self.connecting: asyncio.Task[Any] | None = None
        self.before_login: Callable[[], Awaitable[None]] | None = None
        self._suggested_cog = False

    def has_game(self) -> bool:
        """Tell whether the cog is running."""
        return self.game.qualified_name in self.cogs

    async def load_extensions(self, names: Iterable[str]) -> None:
        """Load each extension, from the working folder or an installed package. Skip failures."""
        for name in names:
            if str(Path.cwd()) not in sys.path:
                sys.path.append(str(Path.cwd()))
            try:
                await self.load_extension(name)
            except (commands.ExtensionNotFound, ModuleNotFoundError):
                log.error("EXTENSIONS names %s, but there is no such module.", name)
            except (Exception, SystemExit):
                log.exception("The extension %s failed to load. Going on without it.", name)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Keep to the day's allowance of logins, as well as to discord.py's own spacing."""
        self._connector.greeted()
        await super().before_identify_hook(shard_id, initial=initial)
        if self.before_login:
            await self.before_login()

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Keep the connection, which has answered."""
        self._connector.greeted()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Be back soon after the network is. A try that fails uses no login."""
        self.game.gateway.keep_retries_short(shard_id)

    async def close(self) -> None:
        """Close, unless it is `connect` that asks: connection.py decides about that."""
        if asyncio.current_task() is not self.connecting:
            await super().close()

    async def finish(self) -> None:
        """Stop the game, and let the extensions hear its last results before they are unloaded."""
        deadline = self.loop.time() + DRAIN_SECONDS
        await self.remove_cog(self.game.qualified_name)
        if self._listening:
            await asyncio.wait(self._listening, timeout=deadline - self.loop.time())

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Dispatch as usual, but keep track of the listeners to `tictactoe_end`."""
        if event != "tictactoe_end":
            super().dispatch(event, *args, **kwargs)
            return
        discord.Client.dispatch(self, event, *args)  # This reaches only @bot.event and wait_for.
        for listener in self.extra_events.get("on_tictactoe_end", ()):
            task = asyncio.create_task(_logged(listener, *args))
            self._listening.add(task)
            task.add_done_callback(self._listening.discard)

    def suggest_cog(self) -> None:
        """Say, once, that there is a better way than sharing an app with another program."""
        if not self._suggested_cog:
            log.warning(
                "This app has commands of another program, which are left alone. If that is a "
                "discord.py bot, it is better to load the game into it as a cog: see docs/cog.md."
            )
        self._suggested_cog = True

    async def _on_command_error(
        self, interaction: "discord.Interaction[Any]", error: app_commands.AppCommandError
    ) -> None:
        data: Any = interaction.data
        ours = self.tree.get_command(data["name"]) in self.game.tree_commands
        if ours and "guild_id" not in data and isinstance(error, _OUT_OF_DATE):
            await self.game.intake.refuse(interaction, Why.UNKNOWN_COMMAND)
        elif isinstance(error, app_commands.CommandNotFound):
            self.suggest_cog()
        elif not isinstance(error, app_commands.CheckFailure):
            log.error("The command %s failed.", data["name"], exc_info=error)
            if not interaction.response.is_done():
                await self.game.intake.refuse(interaction, Why.FAULT)


async def _logged(listener: Callable[..., Awaitable[None]], *args: Any) -> None:
    try:
        await listener(*args)
    except (Exception, SystemExit):
        log.exception("An extension's on_tictactoe_end failed.")
