"""The example extension from the manual of release 1.2.0, unchanged."""

from datetime import timedelta

import discord
from discord import app_commands

from tictactoe_bot import Refused

CHAMPION = discord.Object(123456789012345678)


async def setup(bot):
    games = bot.get_cog("TicTacToe")

    @bot.tree.command()
    async def duel(interaction, rival: discord.User):
        """Play for the champion's role."""
        await interaction.response.defer(ephemeral=True)
        try:
            await games.challenge(interaction, rival, note="For the title", rematch=False)
        except Refused as refusal:
            await interaction.followup.send(str(refusal), ephemeral=True)

    @games.seat_check
    async def is_old_enough(interaction, game):
        if interaction.created_at - interaction.user.created_at < timedelta(days=7):
            raise app_commands.CheckFailure("Your account has to be a week old.")

    @bot.listen()
    async def on_tictactoe_end(result):
        game = await games.fetch_game(result.game_id)
        if game.note == "For the title" and result.winner_id and result.guild_id:
            server = await bot.fetch_guild(result.guild_id)
            await (await server.fetch_member(result.winner_id)).add_roles(CHAMPION)
