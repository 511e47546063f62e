"""Tic-tac-toe for Discord: the engine, and a discord.py extension.

Importing this loads neither discord.py nor the database. The package works under any name.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.classic import TicTacToe
from .core.computer import choose_move
from .core.modes import new_board

if TYPE_CHECKING:
    from discord.ext import commands

    from .chat.cog import TicTacToeCog as TicTacToeCog
    from .chat.commands.translator import Translator as Translator
    from .chat.extensions import GameInfo as GameInfo
    from .chat.extensions import ModeStats as ModeStats
    from .chat.extensions import Result as Result
    from .chat.extensions import Standing as Standing
    from .game.refusals import Refused as Refused

__version__ = "1.2.0"
__all__ = ["TicTacToe", "choose_move", "new_board"]

_LOADED_ON_USE = {
    "TicTacToeCog": ".chat.cog",
    "Translator": ".chat.commands.translator",
    "Refused": ".game.refusals",
    **dict.fromkeys(("GameInfo", "ModeStats", "Result", "Standing"), ".chat.extensions"),
}


async def setup(bot: "commands.Bot | commands.AutoShardedBot") -> None:
    """Add the game to `bot`. This is what `bot.load_extension` calls."""
    from .chat.cog import TicTacToeCog

    await bot.add_cog(TicTacToeCog(bot))


def __getattr__(name: str) -> object:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
