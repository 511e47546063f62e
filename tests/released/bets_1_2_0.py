"""The /bet example from the README of release 1.2.0, plus the names that it left undefined."""

import discord


async def setup(bot):
    def pay(winner, loser, coins):
        bot.paid = winner, loser, coins

    stakes = {}

    @bot.tree.command()
    async def bet(interaction, friend: discord.User, coins: int):
        stakes[interaction.id] = coins  # the game will have this id
        await bot.get_cog("TicTacToe").challenge(interaction, friend, note=f"🪙 {coins} each")

    @bot.listen()
    async def on_tictactoe_end(result):
        if (coins := stakes.pop(result.game_id, 0)) and result.winner_id:
            pay(result.winner_id, result.loser_id, coins)
