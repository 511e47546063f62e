"""Concurrent transactions on PostgreSQL, two copies of the bot, and deletions beside a game."""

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
async def far_chat(postgres_url, clock):
    """A `Chat` whose database is 4 ms away, so that its transactions overlap."""
    async with Proxy(postgres_url, 0.004) as proxy, Chat(proxy.url, clock) as chat:
        yield chat


async def run_after(seconds, work):
    await asyncio.sleep(seconds)
    return await work


def open_games(url):
    return [game for game in rows(url, "ttt_games") if not game["ending"]]


async def test_being_forgotten_as_the_opponent_wins_deadlocks_nothing(far_chat, postgres_url):
    for attempt in range(8):
        x = 10 * attempt + 1
        o = x + 1
        board = await far_chat.start(x, opponent=o)
        question = await far_chat.show(o, "ttt forget")
        await far_chat.play(board, x, o, "A1 A2 B1 B2")
        winning = run_after(0.005 * attempt, far_chat.press(x, board, "C1"))
        win, _ = await asyncio.gather(winning, far_chat.press(o, question, "Erase my data"))
        assert "is erased" in question.text
        assert "database" not in win.private
    assert [record["wins"] for record in rows(postgres_url, "ttt_records")] == [1] * 8


@pytest.mark.parametrize("button", ["B2", "Rematch"])
async def test_a_member_who_is_banned_as_a_game_is_accepted_is_left_in_no_game(
    far_chat, postgres_url, button
):
    for attempt in range(8):
        x = 10 * attempt + 1
        o = x + 1
        if button == "Rematch":
            board = await far_chat.win(x, o)
            await far_chat.press(x, board, "Rematch")
        else:
            board = await far_chat.start(x, opponent=o)
            await far_chat.press(x, board, "A1")
        ban = run_after(0.006 * attempt, far_chat.command(SAM, "ttt-mod ban", MODERATOR, member=x))
        press, _ = await asyncio.gather(run_after(0.02, far_chat.press(o, board, button)), ban)
        assert "database" not in press.private
        assert open_games(postgres_url) == []


@on_postgres
async def test_a_win_and_an_erasure_that_wait_for_the_same_member_lock_do_not_deadlock(
    chat, url, postgres_server
):
    """A press locks its game and then a member, so nothing may lock them in the other order."""
    board = await chat.start(ADA, opponent=LIN)
    question = await chat.show(LIN, "ttt forget")
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2")
    locked = threading.Event()
    release = threading.Event()

    def hold_lock(tx):
        locks.members(tx, ADA)
        locked.set()
        release.wait(30)

    tasks = [asyncio.create_task(chat.app.db.run(hold_lock))]
    await until(locked.is_set)
    for press in (chat.press(ADA, board, "C1"), chat.press(LIN, question, "Erase my data")):
        tasks.append(asyncio.create_task(press))
        await until(lambda: waiting_for_locks(postgres_server, url) == len(tasks) - 1)
    release.set()
    await asyncio.gather(*tasks)
    assert f"<@{ADA}> wins" in board.text
    assert "is erased" in question.text


@on_postgres
async def test_a_second_copy_of_the_bot_does_no_harm(world, discord, url, clock):
    first_session = discord.gateway.sessions[0]
    async with World(discord, url, clock) as second_bot:

        async def send_to_both(sending):
            exchange = await sending
            await discord.gateway.dispatch_to(first_session, "INTERACTION_CREATE", exchange.event)
            await until(lambda: exchange.id in world.app.admission._recent_ids)
            await asyncio.gather(second_bot.settle(), world.app.tasks.idle())
            return exchange

        for x in range(1, 9, 2):
            board = (await send_to_both(discord.command(x, "tictactoe", opponent=x + 1))).original
            for member, square in zip((x, x + 1) * 3, ("A1", "A2", "B1", "B2", "C1"), strict=False):
                assert (await send_to_both(discord.press(member, board, square))).private == ""
            assert f"<@{x}> wins" in board.text
        await send_to_both(discord.command(ADA, "tictactoe", opponent=LIN))
        assert (await send_to_both(discord.command(ADA, "ttt board"))).private == ""
    assert len(audit(url)) == 5
    assert discord.calls.count("callback") == len(discord.exchanges)


@on_both
async def test_other_servers_play_on_while_standings_are_reset(chat, url):
    ranked = [
        Record(member, GUILD, "classic", rated=5, mu=member % 40)
        for member in range(1, 10 * purge.BATCH_SIZE)
    ]
    await chat.app.db.run(standings.save, ranked)
    board = await chat.start(ADA, replace(HERE, guild=GUILD + (2 << 22)), opponent=LIN)
    question = await chat.show(ADA, "ttt-settings", MANAGER, reset="standings")
    reset = asyncio.create_task(chat.press(ADA, question, "Reset the standings"))
    while len(rows(url, "ttt_records")) == len(ranked):
        await asyncio.sleep(0)
    await chat.press(ADA, board, "A1")
    assert board.grid[0] == "X"
    assert not reset.done()
    await reset
    assert rows(url, "ttt_records") == []
    assert {bucket["members"] for bucket in rows(url, "ttt_rungs")} <= {0}
