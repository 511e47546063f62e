"""PostgreSQL at a distance, across a restart, and behind PgBouncer."""

import asyncio
import os
import socket
import subprocess
import tempfile
from itertools import product
from pathlib import Path

import pytest
from sqlalchemy import make_url

from tests.audit import audit
from tests.mocked import Chat
from tests.standin.payloads import ADA, LIN, MANAGER, SAM
from tests.standin.process import until
from tests.standin.proxy import Proxy


@pytest.fixture
async def proxy(postgres_url):
    async with Proxy(postgres_url) as proxy:
        yield proxy


@pytest.fixture
def url(proxy):
    """Make `chat` and `world` reach PostgreSQL through the proxy."""
    return proxy.url


@pytest.fixture
async def pgbouncer_url(postgres_url, installed):
    """The URL of the test's database, through a PgBouncer that pools by transaction."""
    program = installed("pgbouncer")
    server = make_url(postgres_url)
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    password = f"password={server.password}" if server.password else ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\n* = host={server.host} port={server.port} "
            f"user={server.username} {password}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        user = ["-u", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root

        def is_listening():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        with subprocess.Popen([program, "-q", *user, settings]) as pgbouncer:
            try:
                await until(is_listening)
                yield server.set(port=port).render_as_string(hide_password=False)
            finally:
                pgbouncer.kill()


async def test_the_bot_plays_behind_pgbouncer_across_restarts(pgbouncer_url, postgres_url, clock):
    for _ in range(2):
        async with Chat(pgbouncer_url, clock) as chat:
            games = [chat.win(winner, winner + 1) for winner in range(ADA, ADA + 8)]
            boards = await asyncio.gather(*games)
            assert all("wins" in board.text for board in boards)
        clock.seconds += 1
    assert len(audit(postgres_url)) == 16


async def round_trips_of_a_game(chat, proxy):
    """Play a game that Ada wins, and return the round trips of each press."""
    board = await chat.start(ADA, opponent=LIN)
    trips = []
    for member, square in ((ADA, "A1"), (LIN, "A2"), (ADA, "B1"), (LIN, "B2"), (ADA, "C1")):
        before = proxy.round_trips
        await chat.press(member, board, square)
        trips.append(proxy.round_trips - before)
    return trips


async def test_a_press_takes_an_exact_number_of_round_trips(chat, proxy):
    for _ in range(4):
        assert await round_trips_of_a_game(chat, proxy) == [4, 7, 4, 4, 14]
    # The fifth game ranks both members, so their buckets on the leaderboard are written too.
    assert await round_trips_of_a_game(chat, proxy) == [4, 7, 4, 4, 15]


async def test_limits_and_ratings_hold_when_transactions_run_side_by_side(
    chat, proxy, postgres_url
):
    pairs = []
    for winner, loser in product(range(1, 7), repeat=2):
        if (loser - winner) % 6 in (1, 2):  # each of six members beats the next two
            pairs.append((winner, loser))
    for _ in range(3):
        await asyncio.gather(*(chat.win(winner, loser) for winner, loser in pairs))
    assert sum(game["x_change"] is not None for game in audit(postgres_url)) == 36

    starts = await asyncio.gather(
        *(chat.command(ADA, "tictactoe", opponent=opponent) for opponent in range(1, 8))
    )
    assert sum(not start.private for start in starts) == 3
    await chat.command(ADA, "ttt-settings", MANAGER, games_per_channel=5)
    # Each names an opponent, or a later command would accept an earlier one's open game.
    starts = await asyncio.gather(
        *(chat.command(member, "tictactoe", opponent=member + 10) for member in range(11, 19))
    )
    assert sum(not start.private for start in starts) == 4
    assert 1 < proxy.most_connections <= 10


async def test_a_connection_that_the_server_dropped_loses_no_press(chat, proxy):
    board = await chat.start(ADA, opponent=LIN)
    proxy.cut()
    assert (await chat.press(ADA, board, "A1")).private == ""


@pytest.mark.logs_errors
async def test_a_commit_whose_answer_is_lost_is_still_shown(world, proxy):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    proxy.lose_answer_to = b"COMMIT\0"
    press = await world.press(ADA, board, "C1")
    await asyncio.sleep(0.1)
    await world.wait(25)
    assert f"<@{ADA}> wins" in board.text
    assert "try again" in press.private


async def test_a_slow_loop_is_not_an_outage(world, proxy):
    boards = [await world.start(member, opponent=SAM) for member in range(1000, 1060)]
    await world.wait(302)
    proxy._delay = 0.01
    for _ in range(600):  # seconds go by while the loop is still at work
        await world.skip(1)
        await world.app.loop.tick()
        await asyncio.sleep(0.05)
        if all("expired" in board.text for board in boards):
            break
    assert world.discord.calls.count("token_edit") == 60
    assert all("expired" in board.text for board in boards)
