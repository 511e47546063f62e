"""Tic-tac-toe for Discord: the engine, and a discord.py extension.

Importing this loads neither discord.py nor the database. The package works under any name.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from . import reloading

reloading.restore_modules(__name__)  # this has to come before any other import of ours

from .core.classic import TicTacToe
from .core.computer import choose_move
from .core.levels import Level
from .core.modes import Mode, new_board
from .errors import SetupError

__version__ = "2.0.0"
__all__ = ["Level", "Mode", "SetupError", "TicTacToe", "choose_move", "new_board"]

# The public names that need discord.py. Each is imported from its module when it is first used.
_LOADED_ON_USE = {
    "TicTacToeCog": ".chat.cog",
    "Translator": ".chat.commands.translator",
    "GameInfo": ".chat.api_types",
    "ModeStats": ".chat.api_types",
    "Pace": ".chat.api_types",
    "Result": ".chat.api_types",
    "Standing": ".chat.api_types",
    "Refused": ".game.refusals",
}

if TYPE_CHECKING:
    from discord.ext import commands

    from .chat.api_types import GameInfo as GameInfo
    from .chat.api_types import ModeStats as ModeStats
    from .chat.api_types import Pace as Pace
    from .chat.api_types import Result as Result
    from .chat.api_types import Standing as Standing
    from .chat.cog import TicTacToeCog as TicTacToeCog
    from .chat.commands.translator import Translator as Translator
    from .game.refusals import Refused as Refused
else:  # a type checker that saw this function would accept any name

    def __getattr__(name: str) -> object:
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if __name__ == "bot" and "tictactoe_bot" in sys.modules:
            raise ImportError(f"Import {name} from tictactoe_bot. `bot` would be a second copy.")
        return getattr(import_module(_LOADED_ON_USE[name], __name__), name)


async def setup(bot: "commands.Bot | commands.AutoShardedBot") -> None:
    """Add the game to `bot`. This is what `bot.load_extension` calls."""
    from .chat.cog import TicTacToeCog

    await bot.add_cog(TicTacToeCog(bot))


async def teardown(bot: "commands.Bot | commands.AutoShardedBot") -> None:
    """Keep the package's classes for a later load. discord.py has removed the cog by now."""
    reloading.save_modules(__name__)
