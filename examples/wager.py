"""/bet 50 @friend: coins on a game. Load it as an extension, after the game.

A stake is taken as its member sits down, and a bet is deleted in the transaction that pays it.
So however often `settle` runs, each stake is paid or returned once.
"""

import sqlite3

import discord
from discord import app_commands
from discord.ext import commands, tasks

from tictactoe_bot import GameInfo, Refused, Result, TicTacToeCog

SCHEMA = """
CREATE TABLE IF NOT EXISTS balances (member INTEGER PRIMARY KEY, coins INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS bets (game INTEGER PRIMARY KEY, coins INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS stakes (game INTEGER, member INTEGER, PRIMARY KEY (game, member));
"""
STARTING_COINS = 100


class Wagers(commands.Cog):
    """Balances, and the bets that are still open."""

    def __init__(self, bot: commands.Bot) -> None:
        self.games = TicTacToeCog.of(bot)
        self.db = sqlite3.connect("wagers.db")
        self.db.executescript(SCHEMA)
        self.starting: set[int] = set()  # bets whose games may not exist yet

    async def cog_load(self) -> None:
        self.games.seat_check(self.take_stake)
        self.settle_all.add_exception_type(Refused)  # after this one, the loop tries again
        self.settle_all.start()

    async def cog_unload(self) -> None:
        self.games.remove_seat_check(self.take_stake)
        self.settle_all.cancel()

    @app_commands.command()
    async def bet(
        self,
        interaction: discord.Interaction,
        coins: app_commands.Range[int, 1, 1_000_000],
        opponent: discord.User | None = None,
    ) -> None:
        """Play tic-tac-toe for coins."""
        await interaction.response.defer(ephemeral=True)
        try:
            await self.start_bet(interaction, coins, opponent)
        except Refused as refusal:
            await interaction.followup.send(str(refusal), ephemeral=True)

    @app_commands.command()
    async def coins(self, interaction: discord.Interaction) -> None:
        """Count your coins."""
        await interaction.response.send_message(f"🪙 {self.balance(interaction.user.id)}")

    async def start_bet(
        self, interaction: discord.Interaction, coins: int, opponent: discord.User | None
    ) -> None:
        """Record a bet and post its game. If no game comes of it, the stake is returned."""
        game_id = interaction.id
        note = f"🪙 {coins} coins each, and the winner takes all"
        with self.db:
            self.db.execute("INSERT INTO bets VALUES (?, ?)", (game_id, coins))
        self.starting.add(game_id)
        try:
            await self.games.challenge(interaction, opponent, note=note, rematch=False)
        finally:
            self.starting.remove(game_id)
            await self.settle(game_id)

    async def take_stake(self, interaction: discord.Interaction, game: GameInfo) -> None:
        """Charge a member who sits down to a bet. An open seat is kept for whoever pays first."""
        member = interaction.user.id
        coins = self.coins_on(game.id)
        paid = self.payers(game.id)
        if coins is None or member in paid:
            return
        if len(paid) == 2:
            raise app_commands.CheckFailure("Someone has already paid for that seat.")
        if self.balance(member) < coins:
            raise app_commands.CheckFailure(f"You need {coins} coins for this game.")
        with self.db:
            self.db.execute("INSERT INTO stakes VALUES (?, ?)", (game.id, member))
            self.add(member, -coins)

    @commands.Cog.listener()
    async def on_tictactoe_end(self, result: Result) -> None:
        await self.settle(result.game_id)

    @commands.Cog.listener()
    async def on_tictactoe_cancel(self, game: GameInfo) -> None:
        await self.settle(game.id)

    @tasks.loop(minutes=1)
    async def settle_all(self) -> None:
        """Settle the bets whose events were lost, as they can be to a kill."""
        for (game_id,) in self.db.execute("SELECT game FROM bets").fetchall():
            await self.settle(game_id)

    async def settle(self, game_id: int) -> None:
        """If a bet's game is over or gone, pay the winner, or else return the stakes."""
        if game_id in self.starting or self.coins_on(game_id) is None:
            return
        game = await self.games.fetch_game(game_id)
        if game and game.state in ("waiting", "playing"):
            return
        with self.db:
            coins = self.coins_on(game_id) or 0  # it may have been settled meanwhile
            for member in payees(self.payers(game_id), game.result if game else None):
                self.add(member, coins)
            self.db.execute("DELETE FROM stakes WHERE game = ?", (game_id,))
            self.db.execute("DELETE FROM bets WHERE game = ?", (game_id,))

    def coins_on(self, game_id: int) -> int | None:
        """Return the stake for each seat, or None if there is no bet on this game."""
        row = self.db.execute("SELECT coins FROM bets WHERE game = ?", (game_id,)).fetchone()
        return int(row[0]) if row else None

    def payers(self, game_id: int) -> list[int]:
        """Return who has paid. The challenger pays first, and plays X."""
        query = "SELECT member FROM stakes WHERE game = ? ORDER BY rowid"
        return [member for (member,) in self.db.execute(query, (game_id,))]

    def balance(self, member: int) -> int:
        """Return a member's coins."""
        row = self.db.execute("SELECT coins FROM balances WHERE member = ?", (member,)).fetchone()
        return int(row[0]) if row else STARTING_COINS

    def add(self, member: int, coins: int) -> None:
        """Change a member's balance."""
        balance = self.balance(member) + coins
        self.db.execute("INSERT OR REPLACE INTO balances VALUES (?, ?)", (member, balance))


def payees(payers: list[int], result: Result | None) -> list[int]:
    """Return who gets each stake. The computer neither wins coins nor pays them.

    This goes by the winner's seat, since a player who uses /ttt forget has no id in a result.
    """
    if result and result.winner and result.level is None and len(payers) == 2:
        winner = payers[result.winner - 1]
        return [winner, winner]
    return payers


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Wagers(bot))
