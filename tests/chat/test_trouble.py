"""Nobody loses a turn that they did not have, every game ends, and every board catches up."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import product

import pytest
from sqlalchemy import make_url

from bot.chat import search_pool
from bot.chat.delivery.painter import Painter
from bot.core.clock import deadline_after_trouble
from bot.service import delivery
from bot.store import shards, tables
from tests.audit import audit
from tests.chat.test_clocks import LIN_WINS, disconnect_for, under_way, under_way_for_an_hour
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, MANAGER, SAM
from tests.standin.process import until
from tests.standin.server import Fault
from tests.world import World

ADA_WINS = f"<@{ADA}> wins on time"


@pytest.fixture
def quick_calls(monkeypatch):
    monkeypatch.setattr("bot.chat.calls.CALL_SECONDS", 0.3)


async def runs_out_in(world, board, seconds):
    """Check that the board shows this much time left, and that it is neither more nor less."""
    assert f"<t:{int(world.clock() + seconds)}:R>" in board.text
    await world.wait(seconds - 1)
    assert "wins" not in board.text
    await world.wait(1)
    assert "wins on time" in board.text


async def press_unanswered(world, member, board, square):
    async def never(*_):
        raise asyncio.CancelledError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Painter, "paint", never)
        await world.press(member, board, square)


async def owed_a_channel_edit(world):
    """Return a board whose tokens have expired, and whose deadline the next sweep will move."""
    board = await under_way_for_an_hour(world)
    await world.wait(3000)
    await disconnect_for(world, 60)
    return board


async def confirm_answers(world):
    """Have the sweep visit the database, although nothing is due."""
    world.cog.schedule.expect(0)
    await world.tick()


async def press_and_be_killed(world, member, board, square):
    """The press is committed, and then the process is gone for three seconds."""
    await press_unanswered(world, member, board, square)
    await world.restart(after=3, killed=True)


@on_both
async def test_a_turn_starts_when_rest_is_back_and_has_shown_it(world, discord, quick_calls):
    board = await under_way(world)
    discord.outage = Fault(503)
    await world.press(ADA, board, "C3")
    await world.live(100, step=50)
    discord.outage = None
    await world.wait(10)
    assert f"<@{LIN}> to move" in board.text
    await world.wait(15)  # By now no call from the outage can still land.
    await runs_out_in(world, board, 120)
    assert ADA_WINS in board.text


@on_both
@pytest.mark.parametrize("place", [HERE, GROUP_DM])
async def test_a_kill_between_the_commit_and_the_answer(world, place):
    board = await under_way(world, place)
    await press_and_be_killed(world, ADA, board, "C3")
    assert f"<@{LIN}> to move" in board.text
    await world.wait(25)
    await runs_out_in(world, board, 120)


async def test_a_winning_move_is_shown_after_a_kill(world):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await press_and_be_killed(world, ADA, board, "C1")
    assert f"<@{ADA}> wins" in board.text


async def test_presses_that_come_before_the_first_sweep_hide_no_outage(world, clock):
    board = await under_way_for_an_hour(world)
    await world.wait(3000)
    await world.restart(after=1000, killed=True, sweep=False)
    await world.start(SAM, opponent=LIN)
    await world.tick()
    await runs_out_in(world, board, 1000)


@pytest.mark.logs_errors
async def test_a_database_locked_across_a_deadline(world, url, monkeypatch):
    board = await under_way(world)
    await world.wait(119)
    monkeypatch.setattr("bot.store.engine.LOCK_SECONDS", 0)
    world.cog.db._disconnect()
    with closing(sqlite3.connect(make_url(url).database, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        assert "try again" in (await world.press(ADA, board, "C3")).private
        await world.live(3, step=1)
    await world.live(2, step=1)
    assert (await world.press(ADA, board, "C3")).private == ""


async def test_a_process_paused_across_a_deadline(world, clock):
    board = await under_way(world)
    await world.wait(119)
    clock.seconds += 3
    await world.tick()
    await runs_out_in(world, board, 120)


async def test_a_silence_that_ends_just_before_the_deadline(world, discord, monkeypatch):
    await world.command(ADA, "ttt-settings", MANAGER, move_seconds=30)
    board = await under_way(world)
    monkeypatch.setattr("bot.chat.gateway.QUIET_SECONDS", 0)
    monkeypatch.setattr("bot.chat.gateway.PROBE_SECONDS", 0.02)
    discord.gateway.silent = True
    for _ in range(3):
        await asyncio.sleep(0.03)
        await world.wait(9)
    discord.gateway.silent = False
    monkeypatch.setattr("bot.chat.gateway.QUIET_SECONDS", 60)
    await world.command(SAM, "ttt help")
    await world.tick()
    await runs_out_in(world, board, 30)


@pytest.mark.logs_errors
async def test_after_a_long_time_without_a_network_it_is_back_at_once(world, discord, monkeypatch):
    delays, sleep = [], asyncio.sleep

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
    await until(lambda: world.cog.gateway.connected)
    assert max(delays) <= 16
    assert discord.gateway.logins == 2


@pytest.mark.parametrize("used", [False, True])
async def test_a_clock_that_starts_an_hour_ahead_and_is_corrected(world, clock, used):
    clock.error = 3600
    await world.restart()
    early = used and await under_way(world)
    await world.tick()
    clock.error = 0
    await world.tick()
    board = await under_way(world)
    await runs_out_in(world, board, 120)
    await world.wait(1)
    assert not early or LIN_WINS in early.text


@pytest.mark.parametrize(("error", "told"), [(-180, "180 s behind"), (3600, "3600 s ahead of")])
async def test_a_wrong_clock_is_named_and_boards_show_discord_s_time(
    world, clock, caplog, error, told
):
    clock.error = error
    await world.restart()
    board = await under_way(world)
    await world.tick()
    await runs_out_in(world, board, 120)
    assert caplog.text.count(told) == 1


async def test_a_global_rate_limit_that_outlasts_our_wait_shuts_nothing(
    world, discord, monkeypatch
):
    monkeypatch.setattr("bot.chat.delivery.editor.CHANNEL_SECONDS", 0.1)
    monkeypatch.setattr("bot.chat.calls.CALL_SECONDS", 0.4)
    first = await under_way_for_an_hour(world)
    await world.wait(60)
    second = await under_way(world, replace(HERE, channel=7))
    discord.faults["channel_edit"].append(Fault(429, retry_after=0.6, is_global=True))
    await world.wait(3540)
    await until(lambda: LIN_WINS in first.text)
    await world.wait(60)
    await until(lambda: LIN_WINS in second.text)


async def test_sixty_late_timeouts_in_one_limited_channel(world, discord):
    await world.command(ADA, "ttt-settings", MANAGER, invite_seconds=3600)
    boards = [await world.start(member, opponent=LIN) for member in range(1000, 1060)]
    discord.limits.per_channel = 5, 0.3
    discord.calls.clear()
    await world.wait(3600)
    await world.tick()
    assert all("expired" in board.text for board in boards)
    assert (discord.calls, discord.limits.too_fast) == (["channel_edit"] * 60, 0)


@on_both
async def test_an_edit_that_lands_after_a_newer_move_is_painted_over(world, discord, quick_calls):
    board = await under_way(world)
    discord.faults["callback"].append(Fault(stall=0.8))
    await world.press(ADA, board, "C3")
    await world.tick()
    await world.press(LIN, board, "B1")
    await until(lambda: f"<@{LIN}> to move" in board.text)
    await world.wait(25)
    assert f"<@{ADA}> to move" in board.text
    await runs_out_in(world, board, 120)


async def test_a_slow_channel_edit_holds_up_no_press_and_is_painted_over(world, discord):
    board = await owed_a_channel_edit(world)
    discord.faults["channel_edit"].append(Fault(stall=0.5))
    sweep = asyncio.create_task(world.tick())
    await until(lambda: not discord.faults["channel_edit"])
    await (await discord.press(ADA, board, "C3")).answered.wait()
    await sweep
    await world.tick()
    assert f"<@{LIN}> to move" in board.text


async def test_a_flood_of_reviews_is_one_search_and_stops_no_clock(world, discord, monkeypatch):
    searches, run = [], search_pool._Queue.run
    monkeypatch.setattr(search_pool._Queue, "run", lambda *a: searches.append(1) or run(*a))
    monkeypatch.setattr("bot.chat.workload.MAX_TASKS", 40)
    finished, board = await world.win(ADA, SAM), await under_way(world)
    await world.wait(119)
    flood = [await discord.press(SAM, finished, "Review") for _ in range(110)]
    assert (await world.command(LIN, "ttt stats")).private == ""
    assert any("too fast" in press.private for press in flood)
    assert len(searches) == 1
    await world.wait(1)
    assert LIN_WINS in board.text


async def test_a_turn_that_can_never_be_shown_ends_with_no_result(world, discord, url):
    board = await under_way(world, GROUP_DM)
    discord.faults["callback"].append(Fault(404, 10062))
    discord.faults["token_edit"] += [Fault(404, 10015)] * 2
    await world.press(ADA, board, "C3")
    await world.wait(120)
    assert ([game["ending"] for game in audit(url)], rows(url, "records")) == (["void"], [])
    await world.press(LIN, board, "B1")
    assert "no result" in board.text
    assert board.controls == ["Rematch"]


async def test_a_press_that_shows_the_turn_starts_it(world, discord):
    board = await under_way(world, GROUP_DM)
    discord.faults["callback"].append(Fault(404, 10062))
    discord.faults["token_edit"] += [Fault(404, 10015)] * 2
    await world.press(ADA, board, "C3")
    await world.wait(100)
    await world.press(SAM, board, "B1")
    await runs_out_in(world, board, 120)


@pytest.mark.parametrize("killed", [False, True])
async def test_daily_restarts_keep_no_day_long_clock_alive(world, killed):
    await world.command(ADA, "ttt-settings", MANAGER, move_seconds=86_400)
    board = await under_way(world)
    await world.wait(86_400 - 600)
    await world.restart(after=10, killed=killed)
    await world.wait(599)
    assert "wins" not in board.text
    await world.wait(1)
    assert LIN_WINS in board.text


@pytest.mark.parametrize(
    ("used", "down", "left"), [(600, 90, 3000), (3590, 5, 120), (3000, 900, 900), (60, 9000, 3600)]
)
async def test_the_time_left_after_trouble(world, used, down, left):
    board = await under_way_for_an_hour(world)
    await world.wait(used)
    await world.restart(after=down)
    await runs_out_in(world, board, left)


@on_both
async def test_the_store_extends_deadlines_as_the_rule_does(chat, url):
    await chat.play(await chat.start(ADA, opponent=LIN), ADA, LIN, "A1 B2")
    game_id = rows(url, "games")[0]["id"]
    for turn, left, length in product((15_000, 600_000), (-5, 9000, 500_000), (1, 200_000, 10**9)):
        began, changes = 10**12, {"move_clock": turn, "deadline": 10**12 + left}
        await chat.cog.db.run(lambda tx, c=changes: tx.update(tables.games, c, id=game_id))
        await chat.cog.db.run(shards.extend_deadlines, (0, 1), began, began + length)
        expected = deadline_after_trouble(began + left, turn, began, began + length)
        assert rows(url, "games")[0]["deadline"] == expected


async def test_with_nothing_due_the_sweep_leaves_the_database_alone(world, monkeypatch):
    board = await under_way_for_an_hour(world)
    await world.wait(840)
    visits, run = [], world.cog.db.run
    monkeypatch.setattr(world.cog.db, "run", lambda *a: visits.append(world.clock()) or run(*a))
    start = world.clock()
    await world.live(2760, step=10)
    assert sorted({time - start for time in visits}) == [600, 1200, 1800, 2400, 2760]
    assert LIN_WINS in board.text


async def test_a_press_that_goes_well_is_one_transaction_and_one_call(world, discord, monkeypatch):
    board = await under_way(world)
    await world.tick()
    visits, run = [], world.cog.db.run
    monkeypatch.setattr(world.cog.db, "run", lambda *a: visits.append(a[0]) or run(*a))
    await world.press(ADA, board, "C3")
    await world.live(60)
    assert (len(visits), discord.calls) == (1, ["callback"])


async def test_a_repaint_waits_for_the_answer_whose_token_it_needs(
    world, discord, url, clock, monkeypatch
):
    may_search, run = asyncio.Event(), search_pool._Queue.run

    async def held(*args):
        await may_search.wait()
        return await run(*args)

    monkeypatch.setattr(search_pool._Queue, "run", held)
    start = await discord.command(ADA, "tictactoe", level="master", first="opponent")
    await until(lambda: world.cog.workload._answering and rows(url, "games"))
    clock.seconds += 3  # This outage calls for a repaint, while the computer is still searching.
    asyncio.get_running_loop().call_later(0.3, may_search.set)
    await world.tick()
    await world.settle()
    assert rows(url, "games")[0]["token"] == start.event["token"]


@pytest.mark.parametrize("killed", [False, True])
async def test_a_repaint_that_lands_late_is_painted_over_too(world, discord, quick_calls, killed):
    board = await under_way_for_an_hour(world)
    await world.wait(600)
    discord.faults["token_edit"].append(Fault(stall=1.5))
    world.clock.seconds += 120
    sweep = asyncio.create_task(world.tick())
    await until(lambda: not discord.faults["token_edit"])
    if killed:
        for task in world.cog.workload._background:
            task.cancel()
        await world.restart(after=3, killed=True)
    await world.press(ADA, board, "C3")
    await sweep
    await until(lambda: f"<@{ADA}> to move" in board.text)
    await world.wait(25)
    assert f"<@{LIN}> to move" in board.text


@pytest.mark.parametrize("route", ["token_edit", "channel_edit"])
async def test_a_garbled_answer_to_a_repaint_is_tried_again(world, discord, route):
    board = await (under_way if route == "token_edit" else under_way_for_an_hour)(world)
    discord.faults[route].append(Fault(garbled=True))
    await world.wait(120 if route == "token_edit" else 3600)
    await world.wait(10)
    assert LIN_WINS in board.text


@pytest.mark.logs_errors
async def test_our_own_fault_in_a_repaint_does_not_take_a_game_s_clock_away(world, clock, caplog):
    board = await under_way(world)
    clock.seconds += 3
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(world.cog.editor, "by_token", None)
        await world.tick()
    assert "TypeError" in caplog.text
    await world.wait(120)
    assert LIN_WINS in board.text


@pytest.mark.parametrize("error", [-180, 180])
async def test_a_winning_move_is_shown_after_a_kill_on_a_machine_whose_clock_is_wrong(
    world, clock, error
):
    clock.error = error
    await world.restart()
    board = await world.start(ADA, opponent=LIN)
    await world.wait(5)
    await world.skip(5)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await press_and_be_killed(world, ADA, board, "C1")
    assert f"<@{ADA}> wins" in board.text


@on_both
async def test_a_winning_move_is_shown_after_a_kill_that_follows_a_clock_set_back(world, clock):
    clock.error = 180
    await world.restart()
    await world.start(SAM)  # Its token is dated by the wrong clock.
    clock.error = 0
    await world.tick()
    await world.wait(90)
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await press_unanswered(world, ADA, board, "C1")
    clock.error = 180  # The next start is ahead again, so its own time is no bound.
    await world.restart(after=3, killed=True)
    assert f"<@{ADA}> wins" in board.text


@on_both
async def test_boards_that_are_behind_do_not_queue_after_those_that_only_may_be(
    world, discord, monkeypatch
):
    monkeypatch.setattr("bot.chat.delivery.sweep.REPAINTS_PER_TICK", 4)
    for member in range(1, 41, 2):
        await world.start(member, opponent=member + 1)
    await world.wait(5)
    board = await under_way(world)
    await press_and_be_killed(world, ADA, board, "C3")
    assert f"<@{LIN}> to move" in board.text

    await world.wait(1)
    later = await world.start(SAM, opponent=LIN)
    discord.faults["callback"].append(Fault(404, 10062))
    await world.press(SAM, later, "B2")
    await world.tick()
    assert later.grid == "....X...."


async def test_a_first_start_has_no_earlier_process_to_doubt(discord, url, clock, patient):
    world = World(discord, url, clock)
    discord.clock = clock
    await world.__aenter__(sweep=False)
    try:
        board = await under_way(world)
        await runs_out_in(world, board, 120)
    finally:
        await world.__aexit__()


@on_both
@pytest.mark.parametrize("step", [-180, 10, 180])
async def test_an_edit_that_lands_after_the_clock_was_set_is_painted_over(
    world, discord, clock, quick_calls, step
):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1")
    discord.faults["callback"].append(Fault(stall=1.5))
    await world.press(LIN, board, "B2")
    await world.tick()
    clock.seconds += step
    await world.press(ADA, board, "C1")
    await world.live(16, step=4)
    assert f"<@{ADA}> wins" in board.text
    await until(lambda: f"<@{ADA}> to move" in board.text)
    await world.live(12, step=4)
    assert f"<@{ADA}> wins" in board.text


@on_both
@pytest.mark.parametrize("step", [-180, 0, 180])
async def test_a_kill_repaints_only_the_boards_whose_answers_were_not_confirmed(
    world, discord, clock, step
):
    for member in range(1, 21, 2):
        await world.win(member, member + 1)
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.wait(120 - 1)
    await confirm_answers(world)
    clock.seconds += step
    discord.calls.clear()
    await press_and_be_killed(world, ADA, board, "C1")
    assert f"<@{ADA}> wins" in board.text
    assert discord.calls.count("token_edit") == 2  # The unanswered press's token does not work.


async def test_a_kill_just_after_the_clock_was_set_back_hides_no_move(world, clock):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    clock.error = -180
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(world.cog.clock, "saw", lambda _: None)
        await press_unanswered(world, ADA, board, "C1")
    clock.error = 0
    await world.restart(after=3, killed=True)
    assert f"<@{ADA}> wins" in board.text


async def test_a_busy_bot_confirms_its_answers_with_nothing_due(world, discord, monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.records.CONFIRM_AFTER", 4)
    for member in range(1, 21, 2):
        await world.win(member, member + 1)
        await world.tick()
    discord.calls.clear()
    await world.restart(after=3, killed=True)
    assert discord.calls.count("token_edit") < 4


@on_both
async def test_confirming_one_answer_does_not_confirm_the_next(world):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await press_unanswered(world, ADA, board, "C1")
    await confirm_answers(world)
    await world.restart(after=3, killed=True)
    assert f"<@{ADA}> wins" in board.text


@on_both
async def test_after_a_kill_a_missed_move_goes_before_deadlines_that_have_moved(world, monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.sweep.REPAINTS_PER_TICK", 4)
    for member in range(1, 21, 2):
        await world.start(member, opponent=member + 1)
    board = await under_way(world)
    for member in range(21, 41, 2):
        await world.start(member, opponent=member + 1)
    await confirm_answers(world)
    await press_and_be_killed(world, ADA, board, "C3")
    assert f"<@{LIN}> to move" in board.text


async def test_a_clock_that_is_wrong_only_between_two_ticks_leaves_no_wrong_deadline(world, clock):
    board = await under_way(world)
    await world.tick()
    clock.error = 3600
    await world.press(ADA, board, "C3")
    await world.tick()
    await world.tick()
    await runs_out_in(world, board, 120)


async def test_a_slow_channel_edit_that_lands_after_a_press_and_a_kill(world, discord):
    board = await owed_a_channel_edit(world)
    discord.faults["channel_edit"].append(Fault(stall=1.5))
    await world.cog.sweep.tick()
    await until(lambda: not discord.faults["channel_edit"])
    await (await discord.press(ADA, board, "C3")).answered.wait()
    await until(lambda: not world.cog.workload._answering)
    await world.cog.sweep.tick()
    await until(lambda: not world.cog.sweep._sweeping)
    for task in world.cog.workload._background:
        task.cancel()
    await world.restart(after=3, killed=True)
    await until(lambda: f"<@{ADA}> to move" in board.text)
    await world.wait(25)
    assert f"<@{LIN}> to move" in board.text


async def test_an_edit_that_lands_before_a_repaint_is_recorded_is_painted_over(
    world, discord, url, monkeypatch
):
    board, by_token = await under_way(world), world.cog.editor.by_token
    game_id, now = rows(url, "games")[0]["id"], world.cog.clock.now()

    async def overtaken(*args):
        monkeypatch.setattr(world.cog.editor, "by_token", by_token)
        message_id = await by_token(*args)
        await world.cog.db.run(delivery.not_shown, game_id, delivery.Attempt(False), now, now)
        return message_id

    monkeypatch.setattr(world.cog.editor, "by_token", overtaken)
    discord.calls.clear()
    await world.wait(120)
    await world.wait(1)
    assert LIN_WINS in board.text
    assert discord.calls == ["token_edit"] * 2


async def test_a_board_that_is_pressed_while_it_queues_for_its_channel_leaves_the_queue(
    world, discord
):
    board = await owed_a_channel_edit(world)
    discord.calls.clear()
    async with world.cog.editor.turn_in(HERE.channel):
        await world.cog.sweep.tick()
        await until(lambda: world.cog.editor._channels[HERE.channel]._waiters)
        await (await discord.press(ADA, board, "C3")).answered.wait()
    await world.settle()
    await world.tick()
    assert "channel_edit" not in discord.calls
    await runs_out_in(world, board, 3600)


async def test_a_killed_process_s_edit_that_lands_over_the_first_new_answer(
    world, discord, quick_calls
):
    board = await under_way(world)
    discord.faults["callback"].append(Fault(stall=1.5))
    await discord.press(ADA, board, "C3")
    await until(lambda: not discord.faults["callback"])
    await world.restart(after=3, killed=True, sweep=False)
    await world.press(LIN, board, "B1")
    await world.tick()
    await until(lambda: f"<@{LIN}> to move" in board.text)
    await world.wait(20)
    assert f"<@{ADA}> to move" in board.text
