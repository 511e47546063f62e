"""Builds the standalone bot to run in SimCord."""

from collections.abc import Iterable
from pathlib import Path

import simcord

from ..standalone.client import Bot
from ..standalone.settings import Settings
from .clock import SimulatedClock

NAME = "Tic-tac-toe"


def make_bot(env: simcord.Env, folder: Path, extensions: Iterable[str] = ()) -> Bot:
    """Return a bot with the default settings, which keeps its database in `folder`."""
    settings = Settings(database_url=f"sqlite:///{folder / 'demo.db'}", shard_count=1)
    bot = Bot(settings, SimulatedClock(env))

    @bot.event
    async def setup_hook() -> None:
        assert bot.user
        await bot.user.edit(username=NAME)
        await bot.add_cog(bot.game)
        await bot.load_extensions(extensions)
        await bot.tree.sync()

    return bot
