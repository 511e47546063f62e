"""Discord or the database misbehaves, and nothing is lost."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import make_url, text

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, LIN, MANAGER, SAM
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot.chat.rest.calls import CallFailed, call
from tictactoe_bot.store import tables

FAULTS = {
    "unknown interaction": [Fault(404, 10062)],
    "already acknowledged": [Fault(400, 40060)],
    "server error": [Fault(502)],
    "applied, then a server error": [Fault(502, applied=True)],
    "rate limited": [Fault(429)] * 5,
    "reset": [Fault(reset=True)],
    "applied, then reset": [Fault(reset=True, applied=True)],
    "garbled": [Fault(garbled=True, applied=True)],
    "no answer": [Fault(502, stall=60)],
}


@pytest.fixture
def lock(url):
    """A second connection to the SQLite database, with which a test can lock it."""
    with closing(sqlite3.connect(make_url(url).database, isolation_level=None)) as connection:
        yield connection


@pytest.mark.provokes_discord
@pytest.mark.parametrize("faults", FAULTS.values(), ids=FAULTS)
async def test_after_a_failed_answer_the_next_press_brings_the_board_up_to_date(
    world, discord, quick_calls, faults
):
    board = await world.start(ADA, opponent=LIN)
    square = board.button_id("A1")
    discord.faults["callback"] += faults
    await world.press(ADA, board, square)
    discord.faults.clear()
    assert "not your turn" in (await world.press(ADA, board, square)).private
    assert board.grid == "X........"


async def test_after_a_failed_answer_the_last_good_token_repaints_the_board(world, discord):
    board = await world.start(ADA, GROUP_DM, opponent=LIN)
    discord.faults["callback"].append(Fault(404, 10062))
    await world.press(ADA, board, "A1")
    assert board.grid == "X........"


async def test_a_repairing_press_s_token_becomes_the_board_s(world, discord):
    board = await world.start(ADA, opponent=LIN)
    await world.press_unanswered(ADA, board, "A1")
    repair = await world.press(SAM, board, "B2")
    await world.wait(20)
    assert rows(world.url, "ttt_games")[0]["token"] == repair.event["token"]


async def test_an_update_that_discord_blocks_is_explained(world, discord):
    board = await world.start(ADA, opponent=LIN)
    discord.faults["callback"].append(Fault(400, 200000))
    assert "move you made is saved" in (await world.press(ADA, board, "A1")).private


async def test_a_challenge_that_never_appeared_blocks_nothing(world, discord, url):
    discord.faults["callback"].append(Fault(404, 10062))
    await world.command(ADA, "tictactoe", opponent=LIN)
    assert rows(url, "ttt_games") == []


async def test_a_challenge_that_appeared_despite_an_error_is_kept(world, discord, url):
    discord.faults["callback"].append(Fault(reset=True, applied=True))
    board = await world.start(ADA, opponent=LIN)
    await world.wait(20)
    assert [game["message_id"] for game in rows(url, "ttt_games")] == [board.id]


@pytest.mark.parametrize("rejection", [Fault(404, 10062), Fault(400, 200000)])
@pytest.mark.parametrize("appeared", [False, True])
async def test_a_challenge_whose_retry_is_rejected_is_kept_only_if_it_appeared(
    world, discord, clock, url, rejection, appeared
):
    discord.faults["callback"] += [Fault(502, applied=appeared), rejection]
    discord.on_fault = lambda *_: setattr(clock, "seconds", clock.seconds + 1)
    start = await world.command(ADA, "tictactoe", opponent=LIN)
    await world.wait(25)
    boards = [message.id for message in start.undeleted_messages if message.squares]
    assert [game["message_id"] for game in rows(url, "ttt_games")] == boards
    assert len(boards) == (1 if appeared else 0)


async def test_an_event_delivered_twice_counts_once(world, discord, url):
    start = await discord.command(ADA, "tictactoe", opponent=LIN)
    await discord.deliver(start)
    await world.settle()
    press = await discord.press(ADA, start.original, "A1")
    await discord.deliver(press)
    await world.settle()
    assert [game["moves"] for game in rows(url, "ttt_games")] == ["0"]
    assert press.private == ""


@pytest.mark.provokes_discord
async def test_an_event_delivered_again_after_a_restart_counts_once(world, discord, url):
    start = await world.command(ADA, "tictactoe", opponent=LIN)
    first = await world.press(ADA, start.original, "A1")
    await world.press(LIN, start.original, "B2")
    await world.restart()
    for exchange in (start, first):
        await discord.deliver(exchange)
    await world.settle()
    assert [game["moves"] for game in rows(url, "ttt_games")] == ["0 4"]


async def test_edits_of_one_message_land_in_order(world, discord):
    board = await world.start(ADA, opponent=LIN)
    shown = []
    discord.on_edit = lambda message: shown.append(message.grid)
    discord.faults["callback"].append(Fault(stall=0.2))
    await discord.press(ADA, board, "A1")
    await until(lambda: not discord.faults["callback"])
    await world.press(LIN, board, "B2")
    assert shown == ["X........", "X...O...."]


async def test_a_slow_answer_is_deferred_and_then_shown(world, discord, lock, clock):
    board = await world.start(ADA, opponent=LIN)
    lock.execute("BEGIN IMMEDIATE")
    move = await discord.press(ADA, board, "A1")
    refused = await discord.press(SAM, board, "A1")
    command = await discord.command(SAM, "tictactoe", opponent=LIN)
    await until(lambda: len(clock.timers) == 3)
    clock.fire_timers(within=2.4)
    await asyncio.gather(*(exchange.answered.wait() for exchange in (move, refused, command)))
    lock.execute("ROLLBACK")
    await world.settle()
    assert move.response_type == 6
    assert board.grid == "X........"
    assert "not your game" in refused.private
    assert [(message.private, message.pinged) for message in command.undeleted_messages] == [
        (False, {LIN})
    ]


@pytest.mark.logs_errors
@pytest.mark.parametrize("problem", ["locked", "full"])
async def test_a_locked_or_full_database_gets_an_answer_and_one_log_entry(
    world, lock, problem, caplog
):
    board = await world.start(ADA, opponent=LIN)
    if problem == "locked":
        await world.app.db.run(lambda tx: tx.execute(text("PRAGMA busy_timeout = 0")))
        lock.execute("BEGIN IMMEDIATE")
    else:  # a real SQLITE_FULL: the file may not grow, and a trigger makes the write need room
        lock.executescript(
            "CREATE TABLE ballast (weight); CREATE TRIGGER heavy AFTER UPDATE ON ttt_games "
            "BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END"
        )
        await world.app.db.run(lambda tx: tx.execute(text("PRAGMA max_page_count = 1")))
    caplog.clear()
    assert "try again" in (await world.press(ADA, board, "A1")).private
    assert [problem in record.getMessage() for record in caplog.records] == [True]
    lock.rollback()
    lock.execute("DROP TRIGGER IF EXISTS heavy")
    await world.press(ADA, board, "B2")
    assert board.grid == "....X...."


@pytest.mark.logs_errors
@pytest.mark.parametrize("url", ["postgres"], indirect=True)
async def test_nobody_loses_while_postgres_is_away(world, url, postgres_server, clock):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 B2")
    await world.tick()
    name = make_url(url).database
    postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    postgres_server.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
    )
    for _ in range(2):
        assert "try again" in (await world.press(ADA, board, "C3")).private
    clock.seconds += 600
    postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    await world.tick()
    assert (await world.press(ADA, board, "C3")).private == ""


async def test_past_its_limit_the_bot_says_busy_and_then_recovers(
    world, discord, lock, monkeypatch
):
    boards = [await world.start(member, opponent=LIN) for member in range(1000, 1006)]
    monkeypatch.setattr("tictactoe_bot.chat.admission.MAX_TASKS", 4)
    lock.execute("BEGIN IMMEDIATE")
    presses = [await discord.press(1000 + n, board, "A1") for n, board in enumerate(boards)]
    await asyncio.gather(*(press.answered.wait() for press in presses[4:]))
    lock.execute("ROLLBACK")
    await world.settle()
    assert ["busy" in press.private for press in presses] == [False] * 4 + [True] * 2
    assert [board.grid[0] for board in boards] == list("XXXX..")
    assert (await world.press(1005, boards[5], "A1")).private == ""


@pytest.mark.parametrize(("waited", "told"), [(2.5, True), (2.9, False)])
async def test_an_interaction_that_waited_too_long_changes_nothing(
    world, discord, url, waited, told
):
    async def take_a_while(interaction):
        if interaction.id == burst[-1].id:
            await world.skip(waited)

    world.bot.add_listener(take_a_while, "on_interaction")
    burst = [await discord.command(n, "tictactoe", opponent=7) for n in range(1000, 1100)]
    await world.settle()
    turned_away = [
        start for start in burst if not any(message.squares for message in start.messages)
    ]
    assert {"busy" in start.private for start in turned_away} == {told}
    assert len(rows(url, "ttt_games")) == len(burst) - len(turned_away)


async def test_a_burst_that_fits_in_discord_s_three_seconds_is_not_told_busy(world, discord, clock):
    async def take_a_moment(_):
        clock.seconds += 2.1 / 300

    world.bot.add_listener(take_a_moment, "on_interaction")
    burst = [await discord.command(member, "tictactoe") for member in range(1000, 1300)]
    await world.settle()
    assert [start.private for start in burst] == [""] * 300


@pytest.mark.logs_errors
async def test_a_database_that_hangs_gets_an_answer(world, discord, monkeypatch):
    board = await world.start(ADA, opponent=LIN)
    hang = threading.Event()
    stuck = asyncio.create_task(world.app.db.run(lambda tx: hang.wait(30)))
    await asyncio.sleep(0)
    with monkeypatch.context() as patch:
        patch.setattr("tictactoe_bot.store.database.QUEUE_SECONDS", 0.01)
        assert "try again" in (await world.press(ADA, board, "A1")).private
    hang.set()
    await stuck
    await world.press(ADA, board, "B2")
    assert board.grid == "....X...."


@pytest.mark.logs_errors
async def test_an_event_that_cannot_be_read_is_only_logged(world, discord):
    await discord.gateway.dispatch(0, "INTERACTION_CREATE", {"id": "1", "type": 2, "data": {}})
    await until(lambda: discord.gateway.logins == 2 and world.app.gateway.is_up(0))
    await world.start(ADA, opponent=LIN)


async def test_a_challenge_that_a_kill_left_unposted_blocks_nothing(world, discord):
    await world.command(ADA, "ttt-settings", MANAGER, games_per_channel=1)
    discord.faults["callback"].append(Fault(until=asyncio.Event()))
    await discord.command(ADA, "tictactoe", opponent=LIN)
    await until(lambda: not discord.faults["callback"])
    await world.restart(after=4, killed=True, tick=False)
    assert (await world.command(ADA, "tictactoe", opponent=LIN)).private == ""


@pytest.mark.provokes_discord
async def test_a_command_delivered_again_much_later_deletes_no_game(world, discord, url):
    start = await world.command(ADA, "tictactoe", opponent=LIN)
    await world.restart(after=3600)
    await discord.deliver(start)
    await world.settle()
    assert len(rows(url, "ttt_games")) == 1


async def test_another_program_s_button_is_left_alone(world):
    board = await world.start(ADA, opponent=LIN)
    assert (await world.press(ADA, board, "other:button")).response_type is None


async def test_a_command_that_the_bot_no_longer_has_is_explained(world):
    assert "has changed" in (await world.command(ADA, "ttt checkers")).private
    for name in ("tictactoe", "ttt leaderboard", "ttt-settings"):
        assert "has changed" in (await world.command(ADA, name, MANAGER, mode="chess")).private


@pytest.mark.logs_errors
async def test_our_own_mistake_inside_a_call_is_a_fault_with_a_traceback(
    world, caplog, monkeypatch
):
    board = await world.start(ADA, opponent=LIN)
    monkeypatch.setattr(
        "tictactoe_bot.chat.views.layout.Layout.to_components", lambda _: [{"x": {1}}]
    )
    assert "went wrong" in (await world.press(ADA, board, "A1")).private
    assert "Traceback" in caplog.text
    assert "TypeError" in caplog.text


async def test_a_failed_call_s_token_is_not_logged_whatever_the_host_s_logging(caplog):
    async def request():
        raise OSError("timeout to host http://127.0.0.1/api/v10/webhooks/1/secret/messages")

    with pytest.raises(CallFailed):
        await call(request(), None)
    assert "/webhooks/1/<token>/messages" in caplog.text


@on_both
@pytest.mark.logs_errors
@pytest.mark.parametrize("damage", [{"moves": "garbage"}, {"mode": "chess"}, {"ending": "draw"}])
async def test_an_unreadable_row_is_set_aside_and_stops_no_other_clock(world, url, damage, caplog):
    await world.start(ADA, opponent=LIN)
    damaged = rows(url, "ttt_games")[0]["id"]
    await world.skip(1)
    board = await world.start(SAM, opponent=LIN)
    await world.app.db.run(
        lambda tx: tx.execute(tables.games.update().filter_by(id=damaged).values(damage))
    )
    await world.wait(300)
    await world.wait(300)
    assert "expired" in board.text
    assert caplog.text.count(f"Game {damaged} can't be handled") == 1
    assert damage.items() <= rows(url, "ttt_games")[0].items()
    await world.start(ADA, opponent=SAM)
