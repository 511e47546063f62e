"""Runs the game in Red-DiscordBot, which loads a cog only if it subclasses Red's own Cog."""

import discord
from redbot.core import commands
from redbot.core.bot import Red
from redbot.core.data_manager import cog_data_path
from redbot.core.utils import get_end_user_data_statement

from tictactoe_bot import TicTacToeCog

__red_end_user_data_statement__ = get_end_user_data_statement(__file__)


class TicTacToe(TicTacToeCog, commands.Cog):  # type: ignore[misc]
    """Tic-tac-toe on buttons: /tictactoe @friend."""

    def __init__(self, red: Red) -> None:
        folder = cog_data_path(raw_name="TicTacToe")
        super().__init__(red, database_url=f"sqlite:///{folder / 'tictactoe.db'}")
        self.red = red

    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        """Apply Red's blocklist and allowlist to the game's buttons, as well as its commands."""
        return bool(await self.red.allowed_by_whitelist_blacklist(interaction.user))

    async def red_delete_data_for_user(self, *, requester: str, user_id: int) -> None:
        """Erase a member's data when Red asks for that, whoever the requester is."""
        await self.forget(user_id)


async def setup(red: Red) -> None:
    await red.add_cog(TicTacToe(red))
