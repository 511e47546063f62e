"""/cup: a knock-out tournament in a channel. Load it as an extension, after the game.

`advance` reads every match from `fetch_game`, so the same code serves after a game's event and
after a restart.
"""

import asyncio
import json
import random
from pathlib import Path
from typing import TypedDict

import discord
from discord import app_commands
from discord.ext import commands

from tictactoe_bot import GameInfo, Refused, Result, TicTacToeCog

FILE = Path("cups.json")
NO_PINGS = discord.AllowedMentions.none()


class Match(TypedDict):
    """Two players with X first, or one who has a bye."""

    players: list[int]
    game: int | None
    winner: int | None


class Cup(TypedDict):
    """One channel's cup. It has no rounds until it starts."""

    guild: int
    players: list[int]
    rounds: list[list[Match]]


@app_commands.guild_only()
class Cups(commands.GroupCog, name="cup"):
    """A knock-out cup of tic-tac-toe."""

    def __init__(self, bot: commands.Bot) -> None:
        self.bot = bot
        self.games = TicTacToeCog.of(bot)
        self.lock = asyncio.Lock()
        self.cups: dict[str, Cup] = json.loads(FILE.read_text()) if FILE.exists() else {}

    async def cog_load(self) -> None:
        for channel_id in list(self.cups):
            await self.advance(int(channel_id))

    @app_commands.command()
    async def join(self, interaction: discord.Interaction) -> None:
        """Enter this channel's cup."""
        new = Cup(guild=interaction.guild_id or 0, players=[], rounds=[])
        cup = self.cups.setdefault(str(interaction.channel_id), new)
        if not cup["rounds"] and interaction.user.id not in cup["players"]:
            cup["players"].append(interaction.user.id)
            self.save()
        await interaction.response.send_message(describe(cup), allowed_mentions=NO_PINGS)

    @app_commands.command()
    async def start(self, interaction: discord.Interaction) -> None:
        """Draw the first round. Whoever entered first can."""
        cup = self.cups.get(str(interaction.channel_id))
        if (
            not cup
            or cup["rounds"]
            or len(cup["players"]) < 2
            or cup["players"][0] != interaction.user.id
        ):
            words = "Whoever entered first can start a cup, once there are two players."
            await interaction.response.send_message(words, ephemeral=True)
            return
        cup["rounds"].append(paired(random.sample(cup["players"], len(cup["players"]))))
        self.save()
        await interaction.response.send_message(describe(cup), allowed_mentions=NO_PINGS)
        await self.advance(interaction.channel_id or 0)

    @app_commands.command()
    async def bracket(self, interaction: discord.Interaction) -> None:
        """Show how the cup stands, and post any game that could not be posted before."""
        cup = self.cups.get(str(interaction.channel_id))
        words = describe(cup) if cup else "There is no cup here. Begin one with /cup join."
        await interaction.response.send_message(words, allowed_mentions=NO_PINGS)
        await self.advance(interaction.channel_id or 0)

    @commands.Cog.listener("on_tictactoe_end")
    @commands.Cog.listener("on_tictactoe_cancel")
    async def on_game_over(self, game: Result | GameInfo) -> None:
        await self.advance(game.channel_id)

    async def advance(self, channel_id: int) -> None:
        """Settle the matches that are over, and start whatever comes next."""
        async with self.lock:
            while (cup := self.cups.get(str(channel_id))) and cup["rounds"]:
                channel = self.bot.get_partial_messageable(channel_id, guild_id=cup["guild"])
                for match in cup["rounds"][-1]:
                    await self.play(match, channel, f"🏆 Round {len(cup['rounds'])} of the cup")
                    self.save()
                winners = [match["winner"] for match in cup["rounds"][-1] if match["winner"]]
                if len(winners) < len(cup["rounds"][-1]):
                    return
                if len(winners) > 1:  # reversed, so that nobody has two byes running
                    cup["rounds"].append(paired(winners[::-1]))
                else:
                    del self.cups[str(channel_id)]
                self.save()
                await channel.send(describe(cup), allowed_mentions=NO_PINGS)

    async def play(self, match: Match, channel: discord.PartialMessageable, note: str) -> None:
        """Note a match's winner, or see that it has a game. A no-show has lost on time."""
        game = await self.games.fetch_game(match["game"]) if match["game"] else None
        if match["winner"] or (game and game.state == "playing"):
            return
        if game and game.result and game.result.winner:
            match["winner"] = match["players"][game.result.winner - 1]
            return
        x, o = match["players"]
        if game and game.result:  # a tie is played again, with the sides swapped
            x, o = o, x
        try:
            game = await self.games.start_game(channel, x, o, note=note, rematch=False)
            match["players"] = [x, o]
            match["game"] = game.id
        except Refused as refusal:  # a banned player goes out; anything else is tried again
            match["winner"] = {"banned": o, "opponent_banned": x}.get(refusal.reason)

    def save(self) -> None:
        FILE.with_suffix(".new").write_text(json.dumps(self.cups))
        FILE.with_suffix(".new").replace(FILE)


def paired(players: list[int]) -> list[Match]:
    """Return a round. With an odd number, the last player has a bye."""
    pairs = [players[start : start + 2] for start in range(0, len(players), 2)]
    matches = []
    for pair in pairs:
        winner = pair[0] if len(pair) == 1 else None
        matches.append(Match(players=pair, game=None, winner=winner))
    return matches


def describe(cup: Cup) -> str:
    """Return the entrants or the bracket, cut to its last 2,000 characters."""
    lines = [] if cup["rounds"] else ["Entered: " + " ".join(f"<@{p}>" for p in cup["players"])]
    for number, matches in enumerate(cup["rounds"], 1):
        lines.append(f"**Round {number}**")
        for match in matches:
            names = " vs ".join(f"<@{player}>" for player in match["players"])
            won = f" → <@{match['winner']}>" if match["winner"] else ""
            lines.append(names + (won if match["players"][1:] else " has a bye"))
        if len(matches) == 1 and matches[0]["winner"]:
            lines.append(f"🏆 <@{matches[0]['winner']}> takes the cup!")
    return "\n".join(lines)[-2000:]


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Cups(bot))
