"""The standalone bot: a host with the cog, and the owner's extensions."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from functools import wraps
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from ..chat import undocumented
from ..chat.app import App
from ..chat.clock import DiscordClock
from ..chat.cog import TicTacToeCog
from ..chat.interactions import dispatch
from ..chat.tasks import DRAIN_SECONDS, Tasks
from ..game.refusals import Why
from . import extensions, network
from .settings import Settings

log = logging.getLogger(__name__)

Listener = Callable[..., Coroutine[Any, Any, Any]]

_BACKOFF_DOUBLINGS = 3  # so 8 s at most between tries
_OUT_OF_DATE = (
    app_commands.CommandNotFound,
    app_commands.CommandSignatureMismatch,
    app_commands.TransformerError,
)


class _Cog(TicTacToeCog, name="TicTacToe"):
    @property
    def app(self) -> App:
        return self._app


class Bot(commands.AutoShardedBot):
    """A sharded client with no intents and no caches: the database is the only state."""

    def __init__(self, settings: Settings, clock: DiscordClock | None = None) -> None:
        options = network.client_options(settings)
        self._connector: network.Connector = options["connector"]
        super().__init__(
            commands.when_mentioned,  # a prefix is required, though no message ever arrives
            help_command=None,
            intents=discord.Intents.none(),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=settings.shard_count,
            shard_connect_timeout=30,
            **options,
        )
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.game = _Cog(
            self,
            database_url=settings.database,
            move_seconds=settings.move_seconds,
            invite_seconds=settings.invite_seconds,
            _clock=clock,
        )
        self.app = self.game.app
        self.tree.fallback_to_global = False  # another program's server command may share a name
        self.tree.error(self._on_command_error)
        self.listening = Tasks()
        self._guards: dict[Listener, Listener] = {}
        self.connecting: asyncio.Task[Any] | None = None
        self.before_login: Callable[[], Awaitable[None]] | None = None
        self._suggested_cog = False

    def has_game(self) -> bool:
        """Tell whether the cog is running."""
        return self.game.qualified_name in self.cogs

    async def load_extensions(self, names: Iterable[str]) -> None:
        """Load each extension, from the working folder or an installed package. Skip failures."""
        for name in names:
            extensions.search_working_folder()
            try:
                await self.load_extension(name)
            except (commands.ExtensionNotFound, ModuleNotFoundError):
                log.error("EXTENSIONS names %s, but there is no such module.", name)
            except (Exception, SystemExit):
                log.exception("The extension %s failed to load. Going on without it.", name)

    async def load_extension(self, name: str, *, package: str | None = None) -> None:
        """Load an extension, unless it is the game: a failed second load would remove the first."""
        if name != "tictactoe_bot":
            await super().load_extension(name, package=package)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Keep to the day's allowance of logins, as well as to discord.py's own spacing."""
        self._connector.greeted()
        await super().before_identify_hook(shard_id, initial=initial)
        if self.before_login:
            await self.before_login()

    async def on_ready(self) -> None:
        """Say that the start has worked."""
        count = len(self.guilds)
        log.info("Ready as %s in %d server%s.", self.user, count, "s" * (count != 1))

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Keep the connection, which has answered."""
        self._connector.greeted()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Be back soon after the network is. A try that fails uses no login."""
        undocumented.limit_backoff(self.get_shard(shard_id), _BACKOFF_DOUBLINGS)

    async def close(self) -> None:
        """Close, unless it is `connect` that asks: connection.py decides about that."""
        if asyncio.current_task() is not self.connecting:
            await super().close()

    async def finish(self) -> None:
        """Stop the game, and let the extensions hear its last results before they are unloaded."""
        deadline = asyncio.get_running_loop().time() + DRAIN_SECONDS
        await self.remove_cog(self.game.qualified_name)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self.listening.idle()

    def add_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        """Add a listener. A stop waits for one to the game's events, and none can end the bot."""
        name = name or func.__name__
        if name.startswith("on_tictactoe_"):
            func = self._guards.setdefault(func, self._guarded(func, name))
        super().add_listener(func, name)

    def remove_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        """Remove a listener."""
        super().remove_listener(self._guards.get(func, func), name or func.__name__)

    def _guarded(self, listener: Listener, name: str) -> Listener:
        @wraps(listener)
        async def guarded(*args: Any) -> None:
            try:
                with self.listening.track_current():
                    await listener(*args)
            except (Exception, SystemExit):
                log.exception("An extension's %s failed.", name)

        return guarded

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
        ours = self.tree.get_command(data["name"]) in self.app.commands
        if ours and "guild_id" not in data and isinstance(error, _OUT_OF_DATE):
            await dispatch.refuse(self.app, interaction, Why.UNKNOWN_COMMAND)
        elif isinstance(error, app_commands.CommandNotFound):
            self.suggest_cog()
        elif not isinstance(error, app_commands.CheckFailure):
            log.error("The command %s failed.", data["name"], exc_info=error)
            if not interaction.response.is_done():
                await dispatch.refuse(self.app, interaction, Why.FAULT)
