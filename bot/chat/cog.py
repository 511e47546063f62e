"""The cog: all that a host sees."""

import logging

from discord.ext import commands

from ..errors import SetupError
from ..game.preferences import LONGEST_CLOCK, Clocks
from ..store.engine import DEFAULT_URL
from .app import App
from .clock import DiscordClock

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
        _clock: DiscordClock | None = None,
    ) -> None:
        """Keep the options. Nothing is opened or started until the cog is added to `bot`."""
        self.bot = bot
        clocks = Clocks(invite_seconds, move_seconds)
        if not isinstance(database_url, str):
            raise SetupError(f"database_url has to be a string, such as {DEFAULT_URL!r}.")
        for name, seconds in clocks._asdict().items():
            if type(seconds) is not int or not 1 <= seconds <= LONGEST_CLOCK:
                raise SetupError(f"{name} has to be a whole number from 1 to {LONGEST_CLOCK}.")
        self._app = App(bot, database_url, clocks, upload_emoji, _clock or DiscordClock())

    async def cog_load(self) -> None:
        """Start, or raise an error that says why not and leave nothing running."""
        await self._app.start()
        log.info("Games are stored in %s", self._app.db.place)

    async def cog_unload(self) -> None:
        """Finish the work in hand, and stop."""
        await self._app.stop()
