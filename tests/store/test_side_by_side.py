"""Transactions that meet on PostgreSQL, two copies of the bot, and deletions beside a game."""

import asyncio
import threading
from dataclasses import replace

import pytest

from tests.audit import audit
from tests.databases import on_both, rows, waiting_for_locks
from tests.mocked import Chat
from tests.standin.payloads import ADA, GUILD, HERE, LIN, MANAGER, MODERATOR, SAM
from tests.standin.process import until
from tests.standin.proxy import Proxy
from tests.world import World
from tictactoe_bot.game.ratings import Record
from tictactoe_bot.store import locks, purge, standings

on_postgres = pytest.mark.parametrize("url", ["postgres"], indirect=True)


@pytest.fixture
async def far(postgres_url, clock):
    async with Proxy(postgres_url, 0.004) as proxy, Chat(proxy.url, clock) as chat:
        yield chat


async def after(seconds, work):
    await asyncio.sleep(seconds)
    return await work


def open_games(url):
    return [game for game in rows(url, "ttt_games") if not game["ending"]]


async def test_being_forgotten_as_the_opponent_wins_deadlocks_nothing(far, postgres_url):
    for n in range(8):
        x, o = 10 * n + 1, 10 * n + 2
        board, question = await far.start(x, opponent=o), await far.show(o, "ttt forget")
        await far.play(board, x, o, "A1 A2 B1 B2")
        winning = after(0.005 * n, far.press(x, board, "C1"))
        win, _ = await asyncio.gather(winning, far.press(o, question, "Erase my data"))
        assert ("is erased" in question.text, "database" in win.private) == (True, False)
    assert [record["wins"] for record in rows(postgres_url, "ttt_records")] == [1] * 8


@pytest.mark.parametrize("button", ["B2", "Rematch"])
async def test_a_member_who_is_banned_as_a_game_is_agreed_is_left_in_none(
    far, postgres_url, button
):
    for n in range(8):
        x, o = 10 * n + 1, 10 * n + 2
        board = await (far.win(x, o) if button == "Rematch" else far.start(x, opponent=o))
        await far.press(x, board, "Rematch" if button == "Rematch" else "A1")
        ban = after(0.006 * n, far.command(SAM, "ttt-mod ban", MODERATOR, member=x))
        press, _ = await asyncio.gather(after(0.02, far.press(o, board, button)), ban)
        assert ("database" in press.private, open_games(postgres_url)) == (False, [])


@on_postgres
async def test_a_press_waits_for_a_member_with_its_game_locked_and_nothing_waits_the_other_way(
    chat, url, postgres_server
):
    board, question = await chat.start(ADA, opponent=LIN), await chat.show(LIN, "ttt forget")
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2")
    held, go_on = threading.Event(), threading.Event()
    holding = chat.app.db.run(lambda tx: (locks.members(tx, ADA), held.set(), go_on.wait(30)))
    work = [asyncio.create_task(holding)]
    await until(held.is_set)
    for press in (chat.press(ADA, board, "C1"), chat.press(LIN, question, "Erase my data")):
        work.append(asyncio.create_task(press))
        await until(lambda: waiting_for_locks(postgres_server, url) == len(work) - 1)
    go_on.set()
    await asyncio.gather(*work)
    assert (f"<@{ADA}> wins" in board.text, "is erased" in question.text) == (True, True)


@on_postgres
async def test_a_second_copy_of_the_bot_does_no_harm(world, discord, url, clock):
    first = discord.gateway.sessions[0]
    async with World(discord, url, clock) as second:

        async def both(sending):
            exchange = await sending
            await discord.gateway.dispatch_to(first, "INTERACTION_CREATE", exchange.event)
            await until(lambda: exchange.id in world.app.admission._recent_ids)
            await asyncio.gather(second.settle(), world.app.tasks.idle())
            return exchange

        for x in range(1, 9, 2):
            board = (await both(discord.command(x, "tictactoe", opponent=x + 1))).original
            for member, square in zip((x, x + 1) * 3, ("A1", "A2", "B1", "B2", "C1"), strict=False):
                assert (await both(discord.press(member, board, square))).private == ""
            assert f"<@{x}> wins" in board.text
        await both(discord.command(ADA, "tictactoe", opponent=LIN))
        assert (await both(discord.command(ADA, "ttt board"))).private == ""
    assert (len(audit(url)), discord.calls.count("callback")) == (5, len(discord.exchanges))


@on_both
async def test_other_servers_play_on_while_standings_are_reset(chat, url):
    ranked = [
        Record(n, GUILD, "classic", rated=5, mu=n % 40) for n in range(1, 10 * purge.BATCH_SIZE)
    ]
    await chat.app.db.run(standings.save, ranked)
    board = await chat.start(ADA, replace(HERE, guild=GUILD + (2 << 22)), opponent=LIN)
    question = await chat.show(ADA, "ttt-settings", MANAGER, reset="standings")
    reset = asyncio.create_task(chat.press(ADA, question, "Reset the standings"))
    while len(rows(url, "ttt_records")) == len(ranked):
        await asyncio.sleep(0)
    await chat.press(ADA, board, "A1")
    assert (board.grid[0], reset.done()) == ("X", False)
    await reset
    assert rows(url, "ttt_records") == []
    assert {bucket["members"] for bucket in rows(url, "ttt_rungs")} <= {0}
