"""The installed bot, as its own process, over a real gateway and HTTP connection."""

import asyncio
import random
import signal
import socket
import sqlite3
from contextlib import closing, suppress

import aiohttp
import psutil
import pytest

from tests.audit import audit, grid_of
from tests.standin.payloads import ADA, BOT, GUILD, LIN, SAM, TOKEN, Place
from tests.standin.process import BotProcess, Remote, until
from tests.standin.server import Fault


@pytest.fixture
def members(discord):
    return Remote(discord)


async def test_whole_games_are_played_with_a_quiet_log(discord, members, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\nLOG_LEVEL=debug\n")
    async with BotProcess(discord, tmp_path, DISCORD_TOKEN=None) as bot:
        await bot.settle()
        assert (discord.calls.count("gateway_bot"), discord.gateway.intents) == (1, 0)
        discord.calls.clear()
        assert f"<@{ADA}> wins" in (await members.win(ADA, LIN)).text
        assert discord.calls == ["callback"] * 6

        german = Place(guild_locale="de")
        board = await members.start(ADA, german, mode="ultimate", level="easy", first="opponent")
        await until(lambda: "ist am Zug" in board.text)
        assert board.files["board.png"].startswith(b"\x89PNG")
        assert await bot.stop(signal.SIGTERM) == 0
    assert str(tmp_path / "tictactoe.db") in bot.log
    assert f"https://discord.com/oauth2/authorize?client_id={BOT}" in bot.log
    assert not any(word in bot.log for word in ("WARNING", "ERROR", "Traceback", "secret"))


async def test_the_clock_runs_by_itself(discord, members, tmp_path):
    async with BotProcess(discord, tmp_path, INVITE_SECONDS=1):
        board = await members.start(ADA, opponent=LIN)
        await until(lambda: "expired" in board.text)


@pytest.mark.provokes_discord
async def test_after_a_kill_with_presses_in_flight_every_board_carries_on(
    discord, members, tmp_path
):
    rng = random.Random(1)
    async with BotProcess(discord, tmp_path) as bot:
        players = {}
        for x in range(1000, 1040, 2):
            players[await members.start(x, opponent=x + 1)] = x
        discord.faults["callback"] += [Fault(stall=rng.choice((0, 60))) for _ in players]
        presses = [await discord.press(x, board, "B2") for board, x in players.items()]
        await until(lambda: sum(press.answered.is_set() for press in presses) >= 3)
        await bot.stop(signal.SIGKILL)
        discord.faults.clear()

        stored = {
            game["first_game_id"]: grid_of(game)
            for game in audit(f"sqlite:///{tmp_path}/tictactoe.db")
        }
        for board in players:
            game_id = int(board.squares[0]["custom_id"].split(":")[2])
            assert board.grid in (stored[game_id], ".........")
        await bot.start()
        for board, x in players.items():
            if board.grid == ".........":
                await members.press(x, board, "B2")
            await members.play(board, x + 1, x, "A1 B1 A2 B3")
            assert f"<@{x}> wins" in board.text


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGINT])
async def test_a_stop_finishes_the_work_in_flight(discord, members, tmp_path, stop_signal):
    async with BotProcess(discord, tmp_path) as bot:
        board = await members.start(ADA, opponent=LIN)
        await members.press(SAM, board, "A1")  # and so the start's bookkeeping is done
        with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            await discord.press(ADA, board, "A1")
            await members.command(SAM, "ttt help")  # and so the press has arrived
            bot.process.send_signal(stop_signal)
            await until(lambda: "Stopping" in bot.log)
            assert "Try again" in (await members.press(LIN, board, "B2")).private
        assert await bot.wait() == 0
    assert board.grid == "X........"
    assert "Traceback" not in bot.log


async def test_a_killed_bot_leaves_no_worker_behind(discord, members, tmp_path):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    async with BotProcess(discord, tmp_path) as bot:
        board = await members.start(ADA, mode="five", level="master", first="opponent")
        await until(lambda: "X" in board.grid)
        workers = psutil.Process(bot.process.pid).children()
    assert workers
    await until(lambda: not any(map(alive, workers)))


async def test_health_and_metrics_follow_the_bot(discord, members, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    async def get(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
            return response.status, await response.text()

    async with BotProcess(discord, tmp_path, METRICS_PORT=port) as bot:
        board = await members.win(ADA, LIN)
        discord.faults["callback"].append(Fault(404, 10062))
        await discord.press(SAM, board, "Rematch")
        await until(lambda: "10062" in bot.log)
        assert await get("/healthz") == (200, '{"gateway": true, "database": true}')
        _, metrics = await get("/metrics")
        for line in (
            'tictactoe_games_started_total{mode="classic"} 1.0',
            'tictactoe_games_ended_total{ending="line",mode="classic"} 1.0',
            'tictactoe_presses_total{outcome="ok"} 5.0',
            'tictactoe_presses_total{outcome="not_your_game"} 1.0',
            'tictactoe_discord_errors_total{cause="10062"} 1.0',
            "tictactoe_answer_seconds_count 6.0",
        ):
            assert line in metrics
        sockets = psutil.Process(bot.process.pid).net_connections()
        assert [sock.laddr.ip for sock in sockets if sock.status == "LISTEN"] == ["127.0.0.1"]

        discord.gateway.open.clear()
        await discord.gateway.drop()
        with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            assert await get("/healthz") == (503, '{"gateway": false, "database": false}')


async def test_two_processes_share_postgres_and_one_is_killed(
    discord, members, tmp_path, postgres_url
):
    shared = {"DATABASE_URL": postgres_url, "SHARD_COUNT": 2, "INVITE_SECONDS": 60}
    shard_0 = BotProcess(discord, tmp_path, SHARD_IDS=0, MOVE_SECONDS=3, **shared)
    shard_1 = BotProcess(discord, tmp_path, SHARD_IDS=1, MOVE_SECONDS=3, **shared)
    places = [Place(guild=GUILD + (shard << 22), channel=shard + 1) for shard in (0, 1)]
    try:
        await asyncio.gather(shard_0.start(), shard_1.start())
        for _ in range(5):  # results at the same moment, for the same two members
            await asyncio.gather(members.win(ADA, LIN, places[0]), members.win(LIN, ADA, places[1]))

        boards = [
            await members.start(ADA, places[0], opponent=LIN),
            await members.start(LIN, places[1], opponent=ADA, first="opponent"),
        ]
        for board in reversed(boards):
            await members.play(board, ADA, LIN, "A1 A2")
        await shard_1.stop(signal.SIGKILL)
        await until(lambda: "wins on time" in boards[0].text)  # so the other's time is up too
        await shard_1.start()
        await members.play(boards[1], ADA, LIN, "B1 B2 C1")
    finally:
        await asyncio.gather(shard_0.stop(), shard_1.stop())
    assert f"<@{ADA}> wins**" in boards[1].text
    assert discord.calls.count("list_commands") == 1
    assert sorted(game["ending"] for game in audit(postgres_url)) == ["line"] * 11 + ["time"]
    assert "ERROR" not in shard_0.log + shard_1.log
