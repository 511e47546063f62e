"""/bet @friend 50: coins on a game. Load it as an extension, after the game.

A stake is taken as its member sits down, and a bet is deleted in the transaction that pays it.
So however often `settle` runs, each stake is paid or returned once.
"""

import sqlite3
from typing import cast

import discord
from discord import app_commands
from discord.ext import commands

from tictactoe_bot import GameInfo, Refused, Result, TicTacToeCog

SCHEMA = """
CREATE TABLE IF NOT EXISTS balances (member INTEGER PRIMARY KEY, coins INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS bets (game INTEGER PRIMARY KEY, coins INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS stakes (game INTEGER, member INTEGER, PRIMARY KEY (game, member));
"""
STARTING_COINS = 100


class Wagers(commands.Cog):
    """Balances, and the bets that are still open."""

    def __init__(self, games: TicTacToeCog) -> None:
        self.games = games
        self.db = sqlite3.connect("wagers.db")
        self.db.executescript(SCHEMA)

    async def cog_load(self) -> None:
        self.games.seat_check(self.take_stake)
        for (game_id,) in self.db.execute("SELECT game FROM bets").fetchall():
            await self.settle(game_id)  # its event may have been lost to a kill

    async def cog_unload(self) -> None:
        self.games.remove_seat_check(self.take_stake)

    @app_commands.command()
    async def bet(
        self,
        interaction: discord.Interaction,
        coins: app_commands.Range[int, 1, 1_000_000],
        opponent: discord.User | None = None,
    ) -> None:
        """Play tic-tac-toe for coins."""
        with self.db:
            self.db.execute("INSERT INTO bets VALUES (?, ?)", (interaction.id, coins))
        await interaction.response.defer(ephemeral=True)
        try:
            note = f"🪙 {coins} coins each, and the winner takes all"
            await self.games.challenge(interaction, opponent, note=note, rematch=False)
        except Refused as refusal:
            await interaction.followup.send(str(refusal), ephemeral=True)
            await self.settle(interaction.id)

    @app_commands.command()
    async def coins(self, interaction: discord.Interaction) -> None:
        """Count your coins."""
        await interaction.response.send_message(f"🪙 {self.add(interaction.user.id, 0)}")
        self.db.commit()

    async def take_stake(self, interaction: discord.Interaction, game: GameInfo) -> None:
        """Of two who race for an open seat both may pay, and `settle` repays the loser."""
        member = interaction.user.id
        with self.db:
            if bet := self.db.execute(
                "SELECT coins FROM bets WHERE game = ?", (game.id,)
            ).fetchone():
                new = self.db.execute(
                    "INSERT OR IGNORE INTO stakes VALUES (?, ?)", (game.id, member)
                )
                if new.rowcount and self.add(member, -bet[0]) < 0:
                    raise app_commands.CheckFailure(f"You need {bet[0]} coins for this game.")

    @commands.Cog.listener()
    async def on_tictactoe_end(self, result: Result) -> None:
        await self.settle(result.game_id)

    @commands.Cog.listener()
    async def on_tictactoe_cancel(self, game: GameInfo) -> None:
        await self.settle(game.id)

    async def settle(self, game_id: int) -> None:
        """If the game is over or gone, give the loser's stake to the winner and return the rest."""
        game = await self.games.fetch_game(game_id)
        if game and game.state in ("waiting", "playing"):
            return
        result = game.result if game else None
        heirs = {result.loser_id: result.winner_id} if result else {}  # the computer is None
        with self.db:
            owed = "SELECT member, coins FROM stakes JOIN bets USING (game) WHERE game = ?"
            for member, coins in self.db.execute(owed, (game_id,)).fetchall():
                self.add(heirs.get(member) or member, coins)
            for table in ("stakes", "bets"):
                self.db.execute(f"DELETE FROM {table} WHERE game = ?", (game_id,))

    def add(self, member: int, coins: int) -> int:
        """Change a balance, and return it."""
        self.db.execute("INSERT OR IGNORE INTO balances VALUES (?, ?)", (member, STARTING_COINS))
        change = "UPDATE balances SET coins = coins + ? WHERE member = ? RETURNING coins"
        return int(self.db.execute(change, (coins, member)).fetchone()[0])


async def setup(bot: commands.Bot) -> None:
    games = bot.get_cog("TicTacToe")
    assert games, "load the game first"
    await bot.add_cog(Wagers(cast(TicTacToeCog, games)))
