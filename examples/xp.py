"""An extension that gives experience for games between two members, and shows it with /xp.

Load it after the game.

It reads the stored results a page at a time. One transaction awards a page's points and stores
the page's last cursor. So each result counts exactly once, even if the bot is killed. Games from
before this extension was first loaded count too.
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
POINTS_FOR_A_WIN = 10
POINTS_FOR_A_TIE = 5


class Experience(commands.Cog):
    """Keeps the members' points, and the cursor of the last result that was counted."""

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
            answer = f"⭐ {self.points_of(interaction.user.id)} XP"
        except Refused as refusal:
            answer = str(refusal)
        await interaction.followup.send(answer, ephemeral=True)

    @commands.Cog.listener()
    async def on_tictactoe_end(self, result: Result) -> None:
        """Count all new results and not only this one, as an earlier event may have been lost."""
        await self.catch_up()

    async def catch_up(self) -> None:
        """Count every result that has not been counted yet."""
        while True:
            (cursor,) = self.db.execute("SELECT cursor FROM progress").fetchone()
            page = await self.games.fetch_results(after=cursor)
            if not page:
                return
            with self.db:  # one transaction
                # Another call may have counted this page while we were fetching it.
                if self.advance_cursor(old=cursor, new=page[-1].cursor):
                    for result in page:
                        self.award_points(result)

    def advance_cursor(self, *, old: int, new: int) -> bool:
        """Store the new cursor if the stored one is still `old`, and return whether it was."""
        update = self.db.execute("UPDATE progress SET cursor = ? WHERE cursor = ?", (new, old))
        return update.rowcount > 0

    def award_points(self, result: Result) -> None:
        """Give the players their points for one result. A game against the computer earns none."""
        if result.level is not None:
            return
        if result.winner:
            self.add_points(result.winner_id, POINTS_FOR_A_WIN)
        else:
            self.add_points(result.x_id, POINTS_FOR_A_TIE)
            self.add_points(result.o_id, POINTS_FOR_A_TIE)

    def points_of(self, member: int) -> int:
        """Return a member's points."""
        row = self.db.execute("SELECT points FROM xp WHERE member = ?", (member,)).fetchone()
        return int(row[0]) if row else 0

    def add_points(self, member: int | None, points: int) -> None:
        """Add to a member's points. `member` is None if they have used /ttt forget."""
        if member is None:
            return
        total = self.points_of(member) + points
        self.db.execute("INSERT OR REPLACE INTO xp VALUES (?, ?)", (member, total))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Experience(bot))
