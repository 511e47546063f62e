"""Whole games in a plain host, unpatched, under SimCord: a simulator that we did not write."""

import random
from datetime import timedelta

import discord
import pytest
from discord.ext import commands

from tests.demo.scene import text_of
from tictactoe_bot import TicTacToeCog
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.demo.server import buttons_of, simulated_server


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

    def __init__(self, server):
        self.server = server
        self.channel = server.channel
        self.ada = server.add_member("ada")
        self.lin = server.add_member("lin")

    async def start(self, **options):
        self.id = (await self.ada.slash(self.channel, "tictactoe", **options)).response.id

    @property
    def board(self):
        return self.server.find_message(self.id)

    @property
    def text(self):
        return text_of(self.board)

    async def play_out(self, rng):
        """Press random free squares until the game is over."""
        while squares := [
            button.custom_id
            for button in buttons_of(self.board)
            if button.custom_id.startswith(("ttt:move", "ttt:pick"))
            and button.emoji.name[-1].isdigit()
            and not button.disabled
        ]:
            mover = self.ada if f"{self.ada.mention} to move" in self.text else self.lin
            await mover.click(self.board, custom_id=rng.choice(squares))


@pytest.mark.parametrize("mode", MODES)
async def test_a_rated_game_with_a_restart_a_review_and_a_rematch(url, mode):
    async with simulated_server("kim") as server:
        await server.start(make_host(url))
        table = Table(server)
        await table.start(opponent=table.lin, mode=mode)
        await server.start(make_host(url))
        await table.play_out(random.Random(1))
        (result,) = server.env.bot.results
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


async def test_master_is_not_beaten(url):
    async with simulated_server("kim") as server:
        await server.start(make_host(url))
        table = Table(server)
        await table.start(level="master")
        await table.play_out(random.Random(1))
        assert [result.winner_id for result in server.env.bot.results] == [None]


async def test_a_clock_runs_out_where_the_gateway_has_no_heartbeat_to_read(url):
    async with simulated_server("kim") as server:
        await server.start(make_host(url, invite_seconds=10))
        table = Table(server)
        await table.start(opponent=table.lin)
        await server.env.advance_time(8)
        assert "to move" in table.text
        await server.env.advance_time(7)
        assert "expired" in table.text


async def test_an_administrator_can_not_challenge_a_member_who_is_timed_out(url):
    """SimCord does not say what the opponent may do, and the caller's own rights don't count."""
    async with simulated_server("kim") as server:
        await server.start(make_host(url))
        ada = server.add_member("ada", administrator=True)
        lin = server.add_member("lin")
        member = await server.env.bot.get_guild(server.guild.id).fetch_member(lin.id)
        await member.timeout(server.env.now() + timedelta(hours=1))
        answer = await ada.slash(server.channel, "tictactoe", opponent=lin)
        assert "timed out" in answer.response.content
