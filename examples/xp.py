"""/xp: experience from every game between two members. Load it as an extension, after the game.

The points and the cursor change in one transaction. So each result counts exactly once, whenever
the bot is killed, and games from before this was first loaded count too.
"""

import sqlite3

import discord
from discord import app_commands
from discord.ext import commands

from tictactoe_bot import Refused, Result, TicTacToeCog

SCHEMA = """
CREATE TABLE IF NOT EXISTS xp (member INTEGER PRIMARY KEY, points INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, cursor INTEGER NOT NULL);
INSERT OR IGNORE INTO progress VALUES (1, 0);
"""
FOR_A_WIN = 10
FOR_A_TIE = 5


class Experience(commands.Cog):
    """Members' points, and how far the results have been counted."""

    def __init__(self, bot: commands.Bot) -> None:
        self.games = TicTacToeCog.of(bot)
        self.db = sqlite3.connect("xp.db")
        self.db.executescript(SCHEMA)

    @app_commands.command()
    async def xp(self, interaction: discord.Interaction) -> None:
        """Count your experience."""
        await interaction.response.defer(ephemeral=True)
        try:
            await self.catch_up()
            words = f"⭐ {self.points(interaction.user.id)} XP"
        except Refused as refusal:
            words = str(refusal)
        await interaction.followup.send(words, ephemeral=True)

    @commands.Cog.listener()
    async def on_tictactoe_end(self, result: Result) -> None:
        """Take the event only as a prompt to read, since an earlier one may have been lost."""
        await self.catch_up()

    async def catch_up(self) -> None:
        """Count every result that has not been counted yet."""
        while True:
            (after,) = self.db.execute("SELECT cursor FROM progress").fetchone()
            page = await self.games.fetch_results(after=after)
            if not page:
                return
            with self.db:
                advance = "UPDATE progress SET cursor = ? WHERE cursor = ?"
                # If no row matches, another call has counted this page while we waited for it.
                if self.db.execute(advance, (page[-1].cursor, after)).rowcount:
                    for result in page:
                        self.award(result)

    def award(self, result: Result) -> None:
        """Give the points for one result. A game against the computer has none."""
        if result.level is not None:
            return
        if result.winner:
            self.add(result.winner_id, FOR_A_WIN)
        else:
            self.add(result.x_id, FOR_A_TIE)
            self.add(result.o_id, FOR_A_TIE)

    def points(self, member: int) -> int:
        """Return a member's points."""
        row = self.db.execute("SELECT points FROM xp WHERE member = ?", (member,)).fetchone()
        return int(row[0]) if row else 0

    def add(self, member: int | None, points: int) -> None:
        """Add to a member's points. One who has used /ttt forget has no id."""
        if member is not None:
            total = self.points(member) + points
            self.db.execute("INSERT OR REPLACE INTO xp VALUES (?, ?)", (member, total))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Experience(bot))
