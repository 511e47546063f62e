"""The standalone bot's discord.py client, which holds the game and the owner's extensions."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

import discord
from discord.ext import commands

from ..chat import undocumented
from ..chat.app import App
from ..chat.clock import DiscordClock
from ..chat.cog import TicTacToeCog
from ..chat.tasks import DRAIN_SECONDS, Tasks
from . import extensions, network
from .command_errors import CommandErrorHandler
from .listeners import Listener, ListenerGuards
from .settings import Settings

log = logging.getLogger(__name__)

_SHARD_CONNECT_SECONDS = 30
_MAX_BACKOFF_DOUBLINGS = 3  # at most 8 s between attempts to reconnect


class _StandaloneCog(TicTacToeCog, name="TicTacToe"):
    """The game's cog, with its running parts exposed to the standalone bot."""

    @property
    def app(self) -> App:
        return self._app


class Bot(commands.AutoShardedBot):
    """A sharded client with no intents and no caches: the database is the only state.

    Attributes:
        game: the game's cog. It runs once it is passed to `add_cog`.
        app: the cog's running parts.
        listener_tasks: the tasks in which extensions are handling the game's events.
        before_gateway_login: if set, is awaited before each shard logs in to the gateway.
    """

    def __init__(self, settings: Settings, clock: DiscordClock | None = None) -> None:
        network_options = network.client_options(settings)
        super().__init__(
            commands.when_mentioned,  # a prefix is required, though no message ever arrives
            help_command=None,
            intents=discord.Intents.none(),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=settings.shard_count,
            shard_connect_timeout=_SHARD_CONNECT_SECONDS,
            **network_options,
        )
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.before_gateway_login: Callable[[], Awaitable[None]] | None = None
        self._connector: network.GatewayTimeoutConnector = network_options["connector"]
        self._connect_task: asyncio.Task[Any] | None = None

        self.game = _StandaloneCog(
            self,
            database_url=settings.database,
            move_seconds=settings.move_seconds,
            invite_seconds=settings.invite_seconds,
            _clock=clock,
        )
        self.app = self.game.app

        self.tree.fallback_to_global = False  # another program's server command may share a name
        error_handler = CommandErrorHandler(self.tree, self.app, self.warn_about_foreign_commands)
        self.tree.error(error_handler.on_error)
        self._warned_about_foreign_commands = False

        self.listener_tasks = Tasks()
        self._listener_guards = ListenerGuards(self.listener_tasks)

    def is_game_loaded(self) -> bool:
        """Return whether the game's cog is running."""
        return self.game.qualified_name in self.cogs

    def warn_about_foreign_commands(self) -> None:
        """Log, the first time only, that another program has commands in this Discord app."""
        if self._warned_about_foreign_commands:
            return
        self._warned_about_foreign_commands = True
        log.warning(
            "This app has commands of another program, which are left alone. If that is a "
            "discord.py bot, it is better to load the game into it as a cog: see docs/cog.md."
        )

    # Extensions

    async def load_extensions(self, names: Iterable[str]) -> None:
        """Load the owner's extensions. One that fails is logged and skipped."""
        for name in names:
            await extensions.load_or_skip(self, name)

    async def load_extension(self, name: str, *, package: str | None = None) -> None:
        """Load an extension, unless it is the game: a failed second load would remove the first."""
        if name != "tictactoe_bot":
            await super().load_extension(name, package=package)

    def add_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        """Add a listener, inside a guard if it is for one of the game's events."""
        event_name = name or func.__name__
        super().add_listener(self._listener_guards.wrap(func, event_name), event_name)

    def remove_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        """Remove a listener, or the guard that was added in its place."""
        event_name = name or func.__name__
        super().remove_listener(self._listener_guards.as_added(func, event_name), event_name)

    # The gateway

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Before a shard logs in, wait for discord.py's spacing and for `before_gateway_login`."""
        self._connector.cancel_timeout()  # the gateway has sent its HELLO
        await super().before_identify_hook(shard_id, initial=initial)
        if self.before_gateway_login:
            await self.before_gateway_login()

    async def on_ready(self) -> None:
        """Log that the bot has started."""
        server_count = len(self.guilds)
        noun = "server" if server_count == 1 else "servers"
        log.info("Ready as %s in %d %s.", self.user, server_count, noun)

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Keep the resumed connection from being dropped as a silent one."""
        self._connector.cancel_timeout()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Keep the waits between attempts to reconnect short. A failed attempt uses no login."""
        undocumented.limit_backoff(self.get_shard(shard_id), _MAX_BACKOFF_DOUBLINGS)

    async def connect(self, *, reconnect: bool = True) -> None:
        """Run the gateway connection. Unlike discord.py's, an error leaves the bot open.

        The caller can then connect again, or let the game finish its work before closing.
        """
        self._connect_task = asyncio.current_task()
        try:
            await super().connect(reconnect=reconnect)
        finally:
            self._connect_task = None

    # Stopping

    async def close(self) -> None:
        """Close the bot, unless the call comes from inside `connect`.

        discord.py's `connect` calls this before it raises any error, which would unload every
        cog and close the HTTP session; `clear` restores neither. It has no option or hook to
        prevent that, and only the task tells its call from an extension's, which has to work.
        """
        if asyncio.current_task() is not self._connect_task:
            await super().close()

    async def stop_game(self) -> None:
        """Stop the game, then wait for the extensions' listeners to handle its last results.

        Call this before `close`, which unloads the extensions.
        """
        deadline = asyncio.get_running_loop().time() + DRAIN_SECONDS
        await self.remove_cog(self.game.qualified_name)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self.listener_tasks.idle()
