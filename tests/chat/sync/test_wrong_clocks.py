"""Games go by Discord's time, whatever the machine's clock does."""

import pytest

from tests.databases import on_both
from tests.standin.payloads import ADA, LIN
from tests.world import LIN_WINS


@pytest.mark.parametrize("used", [False, True])
async def test_a_clock_that_starts_an_hour_ahead_and_is_corrected(world, clock, used):
    clock.error = 3600
    await world.restart()
    early = used and await world.under_way()
    await world.tick()
    clock.error = 0
    await world.tick()
    await world.runs_out_in(await world.under_way(), 120)
    assert not early or LIN_WINS in early.text


@pytest.mark.parametrize(("error", "told"), [(-180, "180 s behind"), (3600, "3600 s ahead of")])
async def test_a_wrong_clock_is_named_and_boards_show_discord_s_time(
    world, clock, caplog, error, told
):
    clock.error = error
    await world.restart()
    await world.runs_out_in(await world.under_way(), 120)
    assert caplog.text.count(told) == 1


async def test_a_clock_a_little_ahead_is_not_taken_for_late_events(world, clock):
    clock.error = 2.5
    await world.restart()
    await world.start(ADA)
    assert world.app.clock.now() == clock() * 1000


@on_both
async def test_a_clock_that_is_wrong_only_between_two_ticks_leaves_no_wrong_deadline(world, clock):
    board = await world.under_way()
    await world.tick()
    clock.error = 3600
    await world.press(ADA, board, "C3")
    await world.tick()
    await world.runs_out_in(board, 120)


async def test_a_clock_that_is_set_forward_forfeits_nobody(world, clock):
    board = await world.under_way()
    await world.wait(105)
    clock.error = 180
    await world.wait(59)
    assert not board.is_over


@on_both
@pytest.mark.parametrize("before", [-180, 0, 180])
@pytest.mark.parametrize("after", [-180, 0, 180])
async def test_a_winning_move_is_shown_after_a_kill_whatever_the_clock_does(
    world, clock, before, after
):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    clock.error = before
    await world.press_unanswered(ADA, board, "C1")
    clock.error = after
    await world.restart(after=3, killed=True)
    await world.wait(25)
    assert f"<@{ADA}> wins" in board.text
