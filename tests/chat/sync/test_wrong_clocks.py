"""Games go by Discord's time, whatever the machine's clock does."""

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, LIN, SAM
from tests.standin.process import until
from tests.standin.server import Fault
from tests.world import LIN_WINS
from tictactoe_bot.chat.sync import loop
from tictactoe_bot.store import games, schedule
from tictactoe_bot.store.engine import make_engine, transaction


@pytest.mark.parametrize("used", [False, True])
async def test_turns_run_out_on_time_after_a_clock_an_hour_ahead_is_corrected(world, clock, used):
    clock.error = 3600
    await world.restart()
    early = await world.start_binding_game() if used else None
    await world.tick()
    clock.error = 0
    await world.tick()
    await world.assert_runs_out_in(await world.start_binding_game(), 120)
    if used:
        assert LIN_WINS in early.text


@pytest.mark.parametrize(("error", "told"), [(-180, "180 s behind"), (3600, "3600 s ahead of")])
async def test_a_wrong_clock_is_named_and_boards_show_discord_s_time(
    world, clock, caplog, error, told
):
    clock.error = error
    await world.restart()
    await world.assert_runs_out_in(await world.start_binding_game(), 120)
    assert caplog.text.count(told) == 1


async def test_a_clock_a_little_ahead_is_not_taken_for_late_events(world, clock):
    clock.error = 2.5
    await world.restart()
    await world.start(ADA)
    assert world.app.clock.now() == clock() * 1000


@on_both
async def test_a_clock_that_is_wrong_only_between_two_ticks_leaves_no_wrong_deadline(world, clock):
    board = await world.start_binding_game()
    await world.tick()
    clock.error = 3600
    await world.press(ADA, board, "C3")
    await world.tick()
    await world.assert_runs_out_in(board, 120)


async def test_a_clock_that_is_set_forward_forfeits_nobody(world, clock):
    board = await world.start_binding_game()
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


@on_both
@pytest.mark.parametrize("error", [-3600, -30, 0, 30, 3600])
async def test_a_stale_board_keeps_the_rest_of_its_wait_when_the_clock_is_set(world, clock, error):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.press_unanswered(ADA, board, "C1")
    await world.wait(20)
    clock.error = error
    await world.wait(4)
    assert not board.is_over
    await world.wait(1)
    assert f"<@{ADA}> wins" in board.text


async def test_a_clock_that_is_set_back_during_a_slow_adjustment_is_adjusted_to_afterwards(
    world, clock, monkeypatch
):
    board = await world.start_binding_game()
    await world.press_unanswered(ADA, board, "C3")
    adjust_to_clock = schedule.adjust_to_clock

    def adjust_slowly(*args):
        adjust_to_clock(*args)
        clock.error = -3600
        world.app.clock.now()  # as a press would, which notices the jump
        clock.seconds += 30

    clock.error = 5
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "adjust_to_clock", adjust_slowly)
        await world.tick()
    await world.wait(1)
    assert board.grid[-1] == "X"


@on_both
async def test_correcting_a_fast_clock_does_not_hold_up_the_boards_that_a_kill_left_stale(
    world, clock, monkeypatch
):
    monkeypatch.setattr(loop, "VISITS_PER_TICK", 1)
    boards = [await world.start_binding_game(), await world.start(ADA, opponent=SAM)]
    for board in boards:
        await world.press_unanswered(ADA, board, "C3")
    clock.error = 180
    await world.restart(after=3, killed=True)
    assert sorted(board.grid[-1] for board in boards) == [".", "X"]
    await world.command(SAM, "ttt games")  # its answer corrects the clock
    await world.wait(1)
    assert [board.grid[-1] for board in boards] == ["X", "X"]


@on_both
@pytest.mark.parametrize("error", [-180, 0, 30, 180])
async def test_a_deleted_board_waits_one_turn_whatever_the_clock_does(world, clock, url, error):
    (await world.start_binding_game()).deleted = True
    await world.wait(99 + 10)  # the warning finds it gone after 99 s
    clock.error = error
    await world.wait(109)
    assert [game["ending"] for game in rows(url, "ttt_games")] == [None]
    await world.wait(1)
    assert [game["ending"] for game in rows(url, "ttt_games")] == ["void"]


async def test_a_deleted_board_of_short_turns_waits_a_minute(world, clock, url):
    (await world.start_binding_game(seconds=15)).deleted = True
    await world.wait(9)  # the warning finds it gone
    clock.error = -180
    await world.wait(59)
    assert [game["ending"] for game in rows(url, "ttt_games")] == [None]
    await world.wait(1)
    assert [game["ending"] for game in rows(url, "ttt_games")] == ["void"]


async def test_a_deleted_board_against_the_computer_keeps_its_day(world, clock, url):
    await world.wait(86_400)  # a start would itself give it half a day
    board = await world.start(ADA, level="easy")
    board.deleted = True
    await world.press_unanswered(ADA, board, "A1")
    await world.wait(60)
    assert [game["out_of_reach"] for game in rows(url, "ttt_games")] == [True]
    clock.error = -180
    await world.wait(3600)
    assert [game["ending"] for game in rows(url, "ttt_games")] == [None]


async def tick_beside_a_call(world):
    """Run the loop once, without waiting for a call to Discord that is held up."""
    await world.app.loop.tick()
    await until(lambda: not world.app.loop._is_polling)


async def set_back_until_it_lands(world, lands, seconds):
    """Set the clock back two hours, and let the loop run while a call to Discord is held up."""
    world.clock.error = -7200
    for _ in range(seconds):
        await tick_beside_a_call(world)
        await world.skip(1)
    lands.set()
    await world.settle()


@on_both
@pytest.mark.parametrize("takes", [1, 40])
async def test_a_warning_in_flight_as_the_clock_is_set_back_stops_no_clock(
    world, discord, clock, held, takes
):
    board = await world.start_binding_game(seconds=3600)
    await world.wait(3600 - 22)
    await world.skip(1)
    lands = held("channel_edit")
    await world.app.loop.tick()
    await until(lambda: not discord.faults["channel_edit"])
    await set_back_until_it_lands(world, lands, takes)
    await world.tick()
    assert f"<t:{clock() + clock.error + 3600}:R>" in board.text
    await world.wait(3600 + 3)
    assert LIN_WINS in board.text


@on_both
@pytest.mark.parametrize("takes", [1, 40])
async def test_an_edit_that_may_be_overwritten_as_the_clock_is_set_back_stops_no_clock(
    world, discord, clock, held, takes
):
    board = await world.start_binding_game(seconds=3600)
    await world.wait(1000)
    discord.faults["callback"].append(Fault(404, 10062))
    lands = held("channel_edit")
    await discord.press(ADA, board, "C3")
    await until(lambda: not discord.faults["channel_edit"])
    await set_back_until_it_lands(world, lands, takes)
    await world.wait(25)
    assert f"<t:{clock() + clock.error + 3600}:R>" in board.text
    await world.wait(3600 + 3)
    assert f"<@{ADA}> wins on time" in board.text


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
async def test_a_game_that_is_locked_as_the_clock_is_set_back_keeps_its_clock(world, clock, url):
    board = await world.start_binding_game()
    await world.wait(30)
    (game,) = rows(url, "ttt_games")
    with transaction(make_engine(url)) as tx:
        games.lock(tx, game["id"])
        clock.error = -180
        await world.tick()
    await world.wait(1 + 120 + 3)
    assert LIN_WINS in board.text


@pytest.fixture
async def late_edit(world, discord, held):
    """A board on which Ada can win at C1, and an event that lets an edit of it land late."""
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1")
    discord.faults["callback"].append(Fault(400, 200000))
    lands = held("token_edit")
    await discord.press(LIN, board, "B2")
    await until(lambda: not discord.faults["token_edit"])
    world.clock.fire_timers(at_least=6)
    await world.settle()
    return board, lands


async def check_painted_over(world, board, lands):
    """Let the late edit hide Ada's win, and check that the bot shows the win again."""
    await world.wait(20)
    lands.set()
    await until(lambda: f"<@{ADA}> to move" in board.text)
    await world.wait(5)
    assert f"<@{ADA}> wins" in board.text


@on_both
@pytest.mark.parametrize("step", [-180, 180])
async def test_a_late_edit_is_painted_over_if_the_clock_was_corrected_just_before_the_last_move(
    world, discord, clock, late_edit, step
):
    board, lands = late_edit
    discord.clock = lambda: clock() + step
    await world.command(SAM, "ttt games")
    await world.press(ADA, board, "C1")
    await check_painted_over(world, board, lands)


@on_both
@pytest.mark.parametrize("step", [-180, 180])
async def test_a_late_edit_is_painted_over_if_the_clock_is_set_while_the_last_move_is_shown(
    world, discord, clock, held, late_edit, step
):
    board, lands = late_edit
    discord.faults["callback"].append(Fault(404, 10062))
    result_lands = held("token_edit")
    await discord.press(ADA, board, "C1")
    await until(lambda: not discord.faults["token_edit"])
    clock.error = step
    await tick_beside_a_call(world)
    result_lands.set()
    await world.settle()
    await check_painted_over(world, board, lands)


@on_both
async def test_a_late_edit_is_painted_over_if_the_clock_goes_back_and_forth_between_two_ticks(
    world, discord, clock, held, late_edit
):
    board, lands = late_edit
    answered = held("callback")
    await discord.press(ADA, board, "C1")
    await until(lambda: not discord.faults["callback"])
    clock.error = -180
    answered.set()
    await world.settle()
    await world.command(SAM, "ttt games")  # its id corrects the clock
    await check_painted_over(world, board, lands)


@on_both
@pytest.mark.parametrize("errors", [(-180, 0, -180), (-170, -180), (180, 0), (180, -180, 0)])
@pytest.mark.parametrize("wins_after_jump", [0, 1])
async def test_a_late_edit_is_painted_over_however_often_the_clock_jumps_between_two_ticks(
    world, clock, late_edit, errors, wins_after_jump
):
    board, lands = late_edit
    for jumps, error in enumerate(errors):
        if jumps == wins_after_jump:
            await world.press(ADA, board, "C1")
        clock.error = error
        world.app.clock.now()  # as a press would, which notices the jump
    await check_painted_over(world, board, lands)


@on_both
@pytest.mark.parametrize("wins", ["before the restart", "before the loop's first tick"])
async def test_a_late_edit_is_painted_over_after_a_restart_on_a_fast_clock(
    world, clock, late_edit, wins
):
    board, lands = late_edit
    if wins == "before the restart":
        await world.press(ADA, board, "C1")
    clock.error = 180
    await world.restart(after=3, killed=True, tick=False)
    if wins != "before the restart":
        await world.press(ADA, board, "C1")
    await check_painted_over(world, board, lands)
