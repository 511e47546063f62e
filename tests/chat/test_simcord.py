"""Whole games in a plain host, unpatched, under SimCord: a simulator that we did not write."""

import random
from datetime import timedelta

import discord
import pytest
import simcord
from discord.ext import commands

from tictactoe_bot import TicTacToeCog
from tictactoe_bot.core.modes import MODES


def make_host(url, **options):
    """Return a bot that loads the cog, and collects the results of games in `results`."""
    host = commands.Bot("!", intents=discord.Intents.default())
    host.results = []

    @host.event
    async def setup_hook():
        await host.add_cog(TicTacToeCog(host, database_url=url, **options))
        await host.tree.sync()

    @host.listen()
    async def on_tictactoe_end(result):
        host.results.append(result)

    return host


class Table:
    """Two members in a channel, and the board between them."""

    def __init__(self, env):
        guild = env.create_guild()
        self.channel = guild.create_text_channel("games")
        self.ada = guild.add_member(env.create_user("ada"))
        self.lin = guild.add_member(env.create_user("lin"))

    async def start(self, **options):
        self.id = (await self.ada.slash(self.channel, "tictactoe", **options)).response.id

    @property
    def board(self):
        return next(message for message in self.channel.history() if message.id == self.id)

    def parts(self, kind):
        """Return the board's components of this class."""
        view = discord.ui.LayoutView.from_message(self.board)
        return [part for part in view.walk_children() if isinstance(part, kind)]

    @property
    def text(self):
        return "\n".join(part.content for part in self.parts(discord.ui.TextDisplay))

    async def play_out(self, rng):
        """Press random free squares until the game is over."""
        while squares := [
            button.custom_id
            for button in self.parts(discord.ui.Button)
            if button.custom_id.startswith(("ttt:move", "ttt:pick"))
            and button.emoji.name[-1].isdigit()
            and not button.disabled
        ]:
            mover = self.ada if f"{self.ada.mention} to move" in self.text else self.lin
            await mover.click(self.board, custom_id=rng.choice(squares))


@pytest.mark.parametrize("mode", MODES)
async def test_a_rated_game_with_a_restart_a_review_and_a_rematch(url, mode):
    async with simcord.run(make_host(url), settle_timeout=120) as env:
        table = Table(env)
        await table.start(opponent=table.lin, mode=mode)
        await env.bot.remove_cog("TicTacToe")
        await env.restart_bot(make_host(url))
        await table.play_out(random.Random(1))
        (result,) = env.bot.results
        assert result.mode == mode
        assert result.rated is True
        assert result.message_id == table.id
        assert (f"<@{result.winner_id}> wins" if result.winner else "tie") in table.text

        answer = await table.lin.click(table.board, label="Review")
        assert (answer.followups or [answer.response])[0].ephemeral  # a slow review is deferred
        for member in (table.ada, table.lin):
            await member.click(table.board, label="Rematch")
        assert f"{table.lin.mention} to move" in table.text
        for name in ("stats", "leaderboard", "games", "help"):
            assert (await table.ada.slash(table.channel, f"ttt {name}")).response.components
        await env.bot.remove_cog("TicTacToe")


async def test_master_is_not_beaten(url):
    async with simcord.run(make_host(url), settle_timeout=120) as env:
        table = Table(env)
        await table.start(level="master")
        await table.play_out(random.Random(1))
        assert [result.winner_id for result in env.bot.results] == [None]
        await env.bot.remove_cog("TicTacToe")


async def test_a_clock_runs_out_where_the_gateway_has_no_heartbeat_to_read(url):
    async with simcord.run(make_host(url, invite_seconds=10), settle_timeout=120) as env:
        table = Table(env)
        await table.start(opponent=table.lin)
        await env.advance_time(8)
        assert "to move" in table.text
        await env.advance_time(7)
        assert "expired" in table.text
        await env.bot.remove_cog("TicTacToe")


async def test_an_administrator_can_not_challenge_a_member_who_is_timed_out(url):
    """SimCord does not say what the opponent may do, and the caller's own rights don't count."""
    async with simcord.run(make_host(url), settle_timeout=120) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("games")
        role = guild.create_role("Admins", permissions=discord.Permissions(administrator=True))
        ada = guild.add_member(env.create_user("ada"), roles=[role])
        lin = guild.add_member(env.create_user("lin"))
        member = await env.bot.get_guild(guild.id).fetch_member(lin.id)
        await member.timeout(env.now() + timedelta(hours=1))
        answer = await ada.slash(channel, "tictactoe", opponent=lin)
        assert "timed out" in answer.response.content
        await env.bot.remove_cog("TicTacToe")
