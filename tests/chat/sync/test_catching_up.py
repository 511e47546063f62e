"""Every board catches up without a press, whatever became of its last edit."""

from dataclasses import replace

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, SAM
from tests.standin.process import until
from tests.standin.server import Fault
from tests.world import LIN_WINS

ADA_TO_MOVE = f"<@{ADA}> to move"
LIN_TO_MOVE = f"<@{LIN}> to move"


async def about_to_be_warned(world, seconds):
    """Return the board of a game whose warning the next tick will send."""
    board = await world.start_binding_game(seconds=seconds)
    await world.wait(seconds - 22)
    await world.skip(1)
    return board


@on_both
async def test_a_turn_starts_when_rest_is_back_and_has_shown_it(world, discord, quick_calls):
    board = await world.start_binding_game()
    discord.outage = Fault(503)
    await world.press(ADA, board, "C3")
    await world.wait(49)
    discord.outage = None
    await world.wait(1)
    assert LIN_TO_MOVE in board.text
    await world.assert_runs_out_in(board, 120)


@on_both
@pytest.mark.parametrize("place", [HERE, GROUP_DM])
async def test_a_board_catches_up_after_a_kill_between_the_commit_and_the_answer(world, place):
    board = await world.start_binding_game(place)
    await world.press_and_be_killed(ADA, board, "C3")
    await world.wait(22)
    assert LIN_TO_MOVE in board.text
    await world.assert_runs_out_in(board, 120)


async def test_a_challenge_still_expires_after_a_kill_before_its_board_s_id_is_stored(
    world, discord, held
):
    lands = held("callback")
    start = await discord.command(ADA, "tictactoe", opponent=LIN)
    await until(lambda: not discord.faults["callback"])
    await world.restart(killed=True)
    lands.set()
    await start.answered.wait()
    await world.wait(25 + 303)
    assert "expired" in start.original.text


@on_both
async def test_a_kill_costs_an_edit_only_to_boards_just_pressed_and_a_stop_none(world, discord):
    for member in range(1, 21, 2):
        await world.win(member, member + 1)
    await world.wait(20)
    for killed in (False, True):
        await world.win(ADA, LIN)
        discord.calls.clear()
        await world.restart(after=3, killed=killed)
        await world.wait(60)
        edits = [call for call in discord.calls if call.endswith("edit")]
        assert len(edits) == (1 if killed else 0)


async def test_after_a_kill_a_missed_move_goes_before_a_backlog(world, monkeypatch):
    monkeypatch.setattr("tictactoe_bot.chat.sync.loop.VISITS_PER_TICK", 4)
    for member in range(1, 41, 2):
        await world.start(member, opponent=member + 1)
    await world.skip(1)
    board = await world.start_binding_game()
    await world.press_unanswered(ADA, board, "C3")
    await world.restart(after=3600, killed=True)
    assert LIN_TO_MOVE in board.text


@on_both
@pytest.mark.parametrize("step", [0, -180, 180])
async def test_an_edit_that_lands_after_a_newer_move_is_painted_over(
    world, discord, clock, quick_calls, held, step
):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1")
    discord.faults["callback"].append(Fault(400, 200000))
    lands = held("token_edit")
    await world.press(LIN, board, "B2")
    await world.press(ADA, board, "C1")
    clock.error = step
    await world.wait(20)
    assert f"<@{ADA}> wins" in board.text
    lands.set()
    await until(lambda: ADA_TO_MOVE in board.text)
    await world.wait(10)
    assert f"<@{ADA}> wins" in board.text


@pytest.mark.parametrize(("route", "seconds"), [("token_edit", 120), ("channel_edit", 3600)])
@pytest.mark.parametrize("killed", [False, True])
async def test_a_slow_warning_costs_a_press_no_answer_and_is_painted_over(
    world, discord, held, route, seconds, killed
):
    board = await about_to_be_warned(world, seconds)
    lands = held(route)
    await world.app.loop.tick()
    await until(lambda: not discord.faults[route])
    world.clock.fire_timers(at_least=6)
    if killed:
        await world.restart(after=3, killed=True, tick=False)
    await (await discord.press(ADA, board, "C3")).answered.wait()
    lands.set()
    await until(lambda: ADA_TO_MOVE in board.text)
    await world.wait(22 if killed else 25)
    assert LIN_TO_MOVE in board.text
    await world.assert_runs_out_in(board, seconds)


async def test_a_board_that_is_pressed_while_it_queues_for_its_channel_leaves_the_queue(
    world, discord
):
    board = await about_to_be_warned(world, 3600)
    async with world.app.editor.rate_limited(HERE.channel, token_expires=None):
        await world.app.loop.tick()
        await until(lambda: world.app.loop._visiting)
        await (await discord.press(ADA, board, "C3")).answered.wait()
    await world.settle()
    assert "channel_edit" not in discord.calls
    await world.assert_runs_out_in(board, 3600)


async def test_a_global_rate_limit_that_outlasts_our_wait_shuts_nothing(
    world, discord, quick_calls
):
    first = await world.start_binding_game(seconds=3600)
    await world.wait(60)
    second = await world.start_binding_game(replace(HERE, channel=7))
    discord.faults["channel_edit"].append(Fault(429, retry_after=0.8, is_global=True))
    discord.faults["channel_read"].append(Fault(429, retry_after=0.8, is_global=True))
    await world.wait(3700)
    assert LIN_WINS in first.text
    assert LIN_WINS in second.text


async def test_a_token_that_died_early_gives_way_to_the_channel(world, discord):
    board = await world.start_binding_game()
    discord.faults["token_edit"].append(Fault(404, 10015))
    await world.wait(99)
    assert board.warns is True
    assert discord.calls == ["token_edit", "channel_edit"]


@pytest.mark.parametrize(
    "fault", [Fault(503), Fault(garbled=True), Fault(403, page="error code: 1015")]
)
async def test_a_result_that_could_not_be_shown_is_tried_every_25_seconds(world, discord, fault):
    board = await world.start_binding_game(seconds=3600)
    await world.wait(3602)
    discord.faults["channel_edit"] += [fault] * 2
    discord.calls.clear()
    counts = []
    for seconds in (1, 24, 1, 24, 1, 10_000):
        await world.wait(seconds)
        counts.append(discord.calls.count("channel_edit"))
    assert counts == [1, 1, 2, 2, 3, 3]
    assert LIN_WINS in board.text


async def test_boards_catch_up_while_the_gateway_is_down(world, discord):
    board = await world.start_binding_game()
    await world.press_unanswered(ADA, board, "C3")
    discord.gateway.open.clear()
    await discord.gateway.drop()
    await world.wait(25)
    discord.gateway.open.set()
    assert LIN_TO_MOVE in board.text


@pytest.mark.logs_errors
async def test_our_own_fault_in_an_edit_does_not_take_a_game_s_clock_away(world, caplog):
    board = await world.start_binding_game()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(world.app.editor, "edit", lambda *_: None)
        await world.wait(100)
    assert "TypeError" in caplog.text
    await world.wait(24)
    await world.assert_runs_out_in(board, 120)


async def test_a_record_in_memory_brings_back_nobody_who_was_forgotten(world, url):
    board = await world.win(ADA, SAM)
    await world.press(SAM, await world.show(SAM, "ttt forget"), "Erase my data")
    await world.press(ADA, board, "Rematch")
    await world.wait(60)
    assert [game["o_id"] for game in rows(url, "ttt_games")] == [-2]
