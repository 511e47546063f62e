"""An extension that lets members bet coins on a game, as in /bet 50 @friend.

Load it after the game.

Each player pays their stake when they take a seat. One transaction pays a bet out and deletes it.
So each stake is paid out or returned exactly once, however often `settle` runs.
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
SEATS_IN_A_GAME = 2


class Wagers(commands.Cog):
    """Keeps the members' balances, and the bets that are not settled yet."""

    def __init__(self, bot: commands.Bot) -> None:
        self.games = TicTacToeCog.of(bot)
        self.db = sqlite3.connect("wagers.db")
        self.db.executescript(SCHEMA)
        # These games have a bet but may not be stored yet. `settle` must not treat them as gone.
        self.starting_game_ids: set[int] = set()

    async def cog_load(self) -> None:
        self.games.seat_check(self.take_stake)
        self.settle_all.add_exception_type(Refused)  # the loop tries again, instead of stopping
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
        await interaction.response.send_message(f"🪙 {self.balance_of(interaction.user.id)}")

    async def start_bet(
        self, interaction: discord.Interaction, stake: int, opponent: discord.User | None
    ) -> None:
        """Record a bet and post its game. If the game does not start, give the stake back."""
        game_id = interaction.id
        note = f"🪙 {stake} coins each, and the winner takes all"
        with self.db:
            self.db.execute("INSERT INTO bets VALUES (?, ?)", (game_id, stake))
        self.starting_game_ids.add(game_id)
        try:
            await self.games.challenge(interaction, opponent, note=note, rematch=False)
        finally:
            self.starting_game_ids.remove(game_id)
            await self.settle(game_id)

    async def take_stake(self, interaction: discord.Interaction, game: GameInfo) -> None:
        """Charge a member who takes a seat in a game with a bet, or refuse them.

        This is the seat check. An open seat is kept for the first member who pays for it.
        """
        member = interaction.user.id
        stake = self.stake_on(game.id)
        payers = self.payers_of(game.id)
        if stake is None or member in payers:
            return
        if len(payers) == SEATS_IN_A_GAME:
            raise app_commands.CheckFailure("Someone has already paid for that seat.")
        if self.balance_of(member) < stake:
            raise app_commands.CheckFailure(f"You need {stake} coins for this game.")
        with self.db:
            self.db.execute("INSERT INTO stakes VALUES (?, ?)", (game.id, member))
            self.add_coins(member, -stake)

    @commands.Cog.listener()
    async def on_tictactoe_end(self, result: Result) -> None:
        await self.settle(result.game_id)

    @commands.Cog.listener()
    async def on_tictactoe_cancel(self, game: GameInfo) -> None:
        await self.settle(game.id)

    @tasks.loop(minutes=1)
    async def settle_all(self) -> None:
        """Try to settle every bet, because a game's event is lost if the bot is killed."""
        for (game_id,) in self.db.execute("SELECT game FROM bets").fetchall():
            await self.settle(game_id)

    async def settle(self, game_id: int) -> None:
        """Pay the winner of a bet or return its stakes, if its game is over or does not exist."""
        if game_id in self.starting_game_ids or self.stake_on(game_id) is None:
            return
        game = await self.games.fetch_game(game_id)
        if game and game.state in ("waiting", "playing"):
            return
        result = game.result if game else None
        with self.db:  # one transaction
            # Another call may have settled the bet while we were fetching the game.
            stake = self.stake_on(game_id) or 0
            for member in recipients_of_stakes(self.payers_of(game_id), result):
                self.add_coins(member, stake)
            self.db.execute("DELETE FROM stakes WHERE game = ?", (game_id,))
            self.db.execute("DELETE FROM bets WHERE game = ?", (game_id,))

    def stake_on(self, game_id: int) -> int | None:
        """Return the coins that each player stakes on a game, or None if the game has no bet."""
        row = self.db.execute("SELECT coins FROM bets WHERE game = ?", (game_id,)).fetchone()
        return int(row[0]) if row else None

    def payers_of(self, game_id: int) -> list[int]:
        """Return the members who have paid for a game. The first is the challenger, who is X."""
        query = "SELECT member FROM stakes WHERE game = ? ORDER BY rowid"
        return [member for (member,) in self.db.execute(query, (game_id,))]

    def balance_of(self, member: int) -> int:
        """Return how many coins a member has."""
        row = self.db.execute("SELECT coins FROM balances WHERE member = ?", (member,)).fetchone()
        return int(row[0]) if row else STARTING_COINS

    def add_coins(self, member: int, coins: int) -> None:
        """Add coins to a member's balance. A negative number takes coins away."""
        balance = self.balance_of(member) + coins
        self.db.execute("INSERT OR REPLACE INTO balances VALUES (?, ?)", (member, balance))


def recipients_of_stakes(payers: list[int], result: Result | None) -> list[int]:
    """Return the member who receives each stake that was paid.

    The winner gets both stakes if two members paid and played. Otherwise every payer gets their
    own stake back, so the computer neither wins coins nor pays them.
    """
    if result is None or result.winner is None:
        return payers
    if result.level is not None or len(payers) != SEATS_IN_A_GAME:
        return payers
    # `winner_id` won't do, because it is None for a player who has used /ttt forget.
    x_member, o_member = payers
    winner = x_member if result.winner == 1 else o_member
    return [winner, winner]


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Wagers(bot))
