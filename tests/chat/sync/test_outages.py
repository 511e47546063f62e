"""Nobody loses a turn that they did not have, and no outage keeps a turn alive."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.audit import audit
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, MANAGER, SAM
from tests.standin.process import until
from tests.standin.server import Fault
from tests.world import LIN_WINS
from tictactoe_bot.store.engine import sqlite_path

WEEK = 7 * 86_400


async def freeze(world, seconds):
    """Let time pass without a tick, as if the process were suspended, and then tick."""
    world.clock.seconds += seconds
    await world.tick()


async def restart(world, seconds):
    await world.restart(after=seconds)


async def disconnect(world, seconds):
    """Keep the gateway down for this long while the loop runs, and then reconnect."""
    gateway = world.discord.gateway
    gateway.open.clear()
    await gateway.drop()
    await until(lambda: not world.app.gateway.is_up(0))
    for _ in range(0, seconds, 5):
        await world.skip(5)
        await world.tick()
    gateway.open.set()
    await until(lambda: world.app.gateway.is_up(0))
    await world.tick()


async def be_busy(world):
    """Have the bot tell one member that it is too busy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tictactoe_bot.chat.admission.BUSY_SECONDS", -1)
        assert "busy" in (await world.command(SAM, "ttt games")).private


async def lock_the_database(world, seconds):
    """Hold SQLite's write lock for this long, and have one command fail on it."""
    with closing(sqlite3.connect(sqlite_path(world.url), isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        assert "try again" in (await world.command(SAM, "ttt challenges", allow=False)).private
        await world.wait(seconds)


@pytest.fixture(autouse=True)
def no_wait_for_a_lock(monkeypatch):
    """Make a locked database fail at once."""
    monkeypatch.setattr("tictactoe_bot.store.engine.LOCK_SECONDS", 0)


async def tick_in_silence(world):
    """Run one tick, timing out its waits for a gateway that does not answer."""
    ticking = asyncio.create_task(world.tick())
    while not ticking.done():
        await asyncio.sleep(0.02)
        world.clock.fire_timers(within=4)


@on_both
async def test_nobody_loses_while_rest_is_down_and_then_the_turn_starts_afresh(
    world, discord, quick_calls
):
    board = await world.start_binding_game()
    discord.outage = Fault(503, page="down")
    await world.wait(173)
    discord.outage = None
    await world.wait(1)
    await world.assert_runs_out_in(board, 120)


@pytest.mark.parametrize("seconds", [120, 3600])
async def test_nobody_loses_if_rest_goes_down_after_the_warning(world, discord, seconds):
    board = await world.start_binding_game(seconds=seconds)
    await world.wait(seconds)
    for kind in ("token_read", "channel_read"):
        discord.faults[kind] += [Fault(reset=True)] * 2  # aiohttp repeats a read once
    await world.wait(4)
    await world.assert_runs_out_in(board, 59)


@on_both
@pytest.mark.parametrize(
    ("seconds", "deleted_at", "first_calls"),
    [
        (120, 0, ["token_edit", "channel_edit"]),
        (120, 110, ["token_edit", "token_read", "channel_read"]),
        (3600, 3590, ["channel_edit", "channel_read"]),
    ],
)
async def test_deleting_the_board_wins_nothing(
    world, discord, url, seconds, deleted_at, first_calls
):
    board = await world.start_binding_game(seconds=seconds)
    await world.wait(deleted_at)
    board.deleted = True
    await world.wait(2 * seconds + 5 - deleted_at)
    assert [game["ending"] for game in audit(url)] == ["void"]
    assert rows(url, "ttt_records") == []
    # Discord bans an address that keeps being rejected, so only a last look and the result follow.
    assert discord.calls == [*first_calls, "channel_read", "channel_edit"]


async def test_a_deleted_board_leaves_time_for_ttt_board_even_across_a_restart(world):
    (await world.start_binding_game()).deleted = True
    await world.wait(200)
    await world.restart(after=3600)
    await world.wait(90)
    await world.assert_runs_out_in(await world.show(ADA, "ttt board"), 120)


async def test_a_board_that_has_moved_is_warned_again(world):
    await world.start_binding_game()
    await world.wait(119)
    board = await world.show(LIN, "ttt board")
    await world.tick()
    await world.assert_runs_out_in(board, 20)


@pytest.mark.parametrize(("member", "at"), [(ADA, 18), (ADA, 21), (LIN, 21)])
async def test_ttt_board_buys_no_time(world, member, at):
    await world.play(await world.start(ADA, opponent=LIN, pace="blitz"), ADA, LIN, "A1 B2")
    await world.wait(at)
    await world.assert_runs_out_in(await world.show(member, "ttt board"), 20 - at)


async def test_ttt_board_gives_time_if_the_board_was_deleted_after_its_warning(world):
    old = await world.start_binding_game()
    await world.wait(119)
    old.deleted = True
    board = await world.show(ADA, "ttt board")
    await world.tick()
    await world.assert_runs_out_in(board, 20)


@pytest.mark.parametrize(
    ("fault", "ending", "checks"),
    [
        (Fault(404, 10003), "void", ["channel_read"]),
        (Fault(403, 50001), "time", ["channel_read", "guild"]),
    ],
)
async def test_a_deleted_channel_voids_a_game_but_an_unseen_channel_does_not(
    world, discord, url, fault, ending, checks
):
    board = await world.start_binding_game(seconds=3600)
    for kind in ("channel_edit", "channel_read"):
        discord.faults[kind] += [fault] * 9
    await world.wait(4 * 3600)
    assert rows(url, "ttt_games")[0]["ending"] == ending
    assert discord.calls == ["channel_edit", *checks, "channel_edit"]
    assert "game is over" in (await world.press(ADA, board, "C3")).private
    assert board.is_over


async def lose_an_answer_and_the_token(world):
    """Make a move that can't be shown by its answer or by a token. Return the stale board."""
    board = await world.start_binding_game(GROUP_DM)
    world.discord.faults["callback"].append(Fault(404, 10062))
    world.discord.faults["token_edit"] += [Fault(404, 10015)] * 9
    await world.press(ADA, board, "C3")
    return board


async def test_a_turn_that_can_never_be_shown_ends_with_no_result(world, url):
    board = await lose_an_answer_and_the_token(world)
    await world.wait(120)
    assert [game["ending"] for game in audit(url)] == ["void"]
    assert rows(url, "ttt_records") == []
    await world.press(LIN, board, "B1")
    assert "no result" in board.text
    assert board.controls == ["Rematch"]


async def test_a_press_that_shows_the_turn_starts_it(world, discord):
    board = await lose_an_answer_and_the_token(world)
    await world.wait(90)
    discord.faults.clear()
    await world.press(SAM, board, "B1")
    await world.assert_runs_out_in(board, 120)


@pytest.mark.logs_errors
@pytest.mark.parametrize("outage", [freeze, disconnect, lock_the_database])
@pytest.mark.parametrize(
    ("used", "down", "left"), [(600, 90, 2910), (3570, 20, 60), (3590, 30, 60), (3000, 400, 1800)]
)
async def test_an_outage_leaves_a_minute_and_a_long_outage_half_a_turn(
    world, clock, outage, used, down, left
):
    board = await world.start_binding_game(seconds=3600)
    await world.wait(used)
    await outage(world, down)
    await world.wait(left - 5)
    await world.assert_runs_out_in(board, 5)


@on_both
@pytest.mark.parametrize(
    ("used", "down", "left"), [(10, 5, 105), (110, 1, 60), (110, 100, 60), (60, 2 * WEEK, 60)]
)
async def test_a_restart_leaves_half_a_turn(world, used, down, left):
    board = await world.start_binding_game()
    await world.wait(used)
    await world.restart(after=down)
    await world.wait(left - 5)
    await world.assert_runs_out_in(board, 5)


async def test_a_short_turn_is_given_again_whole(world):
    board = await world.start_binding_game(seconds=15)
    await world.wait(12)
    await freeze(world, 6)
    await world.assert_runs_out_in(board, 15)


async def test_a_press_that_arrives_before_the_first_tick_is_not_late(world):
    board = await world.start_binding_game()
    await world.restart(after=3600, tick=False)
    assert (await world.press(ADA, board, "C3")).private == ""


async def test_a_player_who_was_told_busy_has_another_minute(world):
    board = await world.start_binding_game()
    await world.wait(119)
    await be_busy(world)
    await world.wait(4)
    await world.assert_runs_out_in(board, 56)


@pytest.mark.parametrize("until_second", [110, 130])
async def test_a_silent_gateway_forfeits_nobody(world, discord, until_second):
    board = await world.start_binding_game()
    await world.wait(105)
    discord.gateway.silent = True
    for _ in range(105, until_second, 5):
        await world.skip(5)
        await tick_in_silence(world)
    assert not world.app.gateway.is_up(0)
    discord.gateway.silent = False
    await world.command(SAM, "ttt help")
    await world.wait(55)
    await world.assert_runs_out_in(board, 5)


async def test_a_gateway_that_falls_silent_at_the_last_moment_forfeits_nobody(world, discord):
    board = await world.start_binding_game()
    await world.wait(120)
    await world.skip(3)
    discord.gateway.silent = True
    await tick_in_silence(world)
    assert not board.is_over


async def test_a_gateway_that_is_only_slow_keeps_no_turn_alive(world, discord):
    board = await world.start_binding_game(seconds=15)
    await world.wait(15)
    await world.skip(3)
    discord.gateway.late = 0.2
    ticking = asyncio.create_task(world.tick())
    await asyncio.sleep(0.1)
    world.clock.fire_timers(within=2.7)
    await ticking
    assert LIN_WINS in board.text
    assert discord.calls.count("token_edit") == 2


@pytest.mark.logs_errors
@pytest.mark.parametrize("outage", [be_busy, lambda world: lock_the_database(world, 6)])
async def test_an_outage_edits_only_the_boards_that_it_changes(world, discord, outage):
    await world.command(ADA, "ttt-settings", MANAGER, invite_seconds=900)
    urgent = await world.start(ADA, opponent=LIN)
    await world.wait(300)
    for member in range(1000, 1060):
        await world.start(member, opponent=LIN)
    await world.wait(570)
    edited = set()

    def record_edit(message):
        if not message.private:
            edited.add(message)

    discord.on_edit = record_edit
    await outage(world)
    await world.wait(50)
    assert edited == {urgent}
    assert "expired" not in urgent.text


async def test_boards_catch_up_although_somebody_is_told_busy_each_second(world):
    board = await world.start_binding_game()
    await world.press_and_be_killed(ADA, board, "C3")
    for _ in range(27):
        await be_busy(world)
        await world.wait(1)
    assert f"<@{LIN}> to move" in board.text


async def test_a_freeze_every_minute_and_a_half_keeps_no_turn_alive(world):
    board = await world.start_binding_game()
    for _ in range(2):
        await world.wait(90)
        await freeze(world, 3)
    assert LIN_WINS in board.text


async def test_an_outage_that_never_stops_ends_a_game_after_a_week(world, url):
    board = await world.start_binding_game()
    for _ in range(7):
        await freeze(world, 86_400)
    assert not board.is_over
    for _ in range(2):
        await freeze(world, 86_400)
    assert "no result" in board.text
    assert rows(url, "ttt_records") == []


@pytest.mark.parametrize("killed", [False, True])
async def test_daily_restarts_keep_no_day_long_clock_alive(world, killed):
    board = await world.start_binding_game(seconds=86_400)
    await world.wait(86_400 - 600)
    await world.restart(after=10, killed=killed)
    await world.wait(43_200 - 5)
    await world.assert_runs_out_in(board, 5)


async def test_a_flood_of_reviews_stops_no_clock(world, discord):
    finished = await world.win(ADA, SAM)
    board = await world.start_binding_game(HERE)
    await world.wait(115)
    flood = [await discord.press(SAM, finished, "Review") for _ in range(600)]
    assert (await world.command(LIN, "ttt stats")).private == ""
    assert any("too fast" in press.private for press in flood)
    await world.assert_runs_out_in(board, 5)


@pytest.mark.logs_errors
async def test_after_a_long_time_without_a_network_the_bot_is_back_at_once(
    world, discord, monkeypatch
):
    delays = []
    sleep = asyncio.sleep

    class Hurried:
        def __getattr__(self, name):
            return getattr(asyncio, name)

        async def sleep(self, seconds):
            delays.append(seconds)
            await sleep(0.001)

    monkeypatch.setattr("discord.shard.asyncio", Hurried())
    monkeypatch.setattr("discord.client.asyncio", Hurried())
    discord.gateway.unreachable = True
    await discord.gateway.drop()
    await until(lambda: len(delays) > 40)
    discord.gateway.unreachable = False
    await until(lambda: world.app.gateway.is_up(0))
    assert max(delays) <= 8
    assert discord.gateway.logins == 2


@pytest.mark.logs_errors
@pytest.mark.parametrize("silent_before", ["the handshake", "hello"])
async def test_a_connection_that_opens_and_stays_silent_is_tried_again(
    world, discord, monkeypatch, silent_before
):
    monkeypatch.setattr("tictactoe_bot.standalone.network.CONNECT_TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr("discord.backoff.ExponentialBackoff.delay", lambda _: 0)
    gateway = discord.gateway
    gateway.silent = True
    if silent_before == "the handshake":
        gateway.open.clear()
    await gateway.drop()
    await until(lambda: len(gateway.connections) > 3)
    gateway.silent = False
    gateway.open.set()
    await until(lambda: gateway.is_up() and world.app.gateway.is_up(0))


async def test_a_connection_that_is_greeted_stays(world, discord, monkeypatch):
    monkeypatch.setattr("tictactoe_bot.standalone.network.CONNECT_TIMEOUT_SECONDS", 1)
    await world.restart()
    await asyncio.sleep(1.1)
    await disconnect(world, 0)
    await asyncio.sleep(1.1)
    assert len(discord.gateway.connections) == 3
