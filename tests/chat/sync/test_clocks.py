"""Clocks when nothing goes wrong: the warning, the forfeit, and what the loop leaves alone."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, LIN, MANAGER, SAM
from tests.world import LIN_WINS
from tictactoe_bot.store.engine import sqlite_path


@on_both
async def test_running_out_loses_after_a_warning_and_a_check(world, discord):
    board = await world.start_binding_game()
    await world.wait(98)
    # A refused press resets no clock, and its token does not become the board's.
    refused = await world.press(SAM, board, "C3")
    assert not board.warns
    await world.wait(1)
    assert board.warns
    await world.assert_runs_out_in(board, 21)
    assert LIN_WINS in board.text
    assert "not your game" in refused.private
    assert discord.calls == ["callback", "token_edit", "token_read", "token_edit"]


async def test_a_short_turn_is_warned_a_third_before_its_end(world):
    board = await world.start_binding_game(seconds=15)
    await world.wait(8)
    assert not board.warns
    await world.wait(1)
    assert board.warns
    await world.assert_runs_out_in(board, 6)


async def test_a_move_takes_the_warning_away(world):
    board = await world.start_binding_game()
    await world.wait(110)
    await world.press(ADA, board, "C3")
    assert not board.warns
    await world.assert_runs_out_in(board, 120)


async def test_a_press_made_just_in_time_counts_though_it_arrives_late(world, discord):
    board = await world.start_binding_game()
    await world.wait(119.7)
    press = await discord.press(ADA, board, "C3", on_the_way=world.wait(2.5))
    await world.settle()
    assert press.private == ""
    assert board.grid == "X...O...X"


async def test_the_time_that_an_answer_takes_is_not_the_player_s(world, discord, clock):
    board = await world.start_binding_game(seconds=15)
    discord.on_edit = lambda _: setattr(clock, "seconds", clock.seconds + 2)
    await world.press(ADA, board, "C3")
    discord.on_edit = lambda _: None
    await world.wait(14 + 3 - 1)
    assert not board.is_over


async def test_a_challenge_lapses_with_no_warning_and_no_winner(world, discord, url):
    board = await world.start(ADA, opponent=LIN)
    await world.wait(299)
    await world.press(ADA, board, "A1")
    await world.wait(302)
    assert "to move" in board.text
    assert board.warns is False
    await world.wait(1)
    assert "expired" in board.text
    assert rows(url, "ttt_records") == []
    assert "came to nothing" in (await world.command(ADA, "tictactoe", opponent=LIN)).private


async def test_after_the_token_s_life_the_channel_is_used(world, discord):
    await world.assert_runs_out_in(await world.start_binding_game(seconds=3600), 3600)
    assert discord.calls == ["channel_edit", "channel_read", "channel_edit"]


async def test_with_no_way_to_edit_a_board_there_is_no_warning(world, discord):
    board = await world.start(ADA, GROUP_DM, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    discord.calls.clear()
    await world.wait(86_403)
    assert discord.calls == ["application"]
    assert "game is over" in (await world.press(ADA, board, "C3")).private
    assert LIN_WINS in board.text


@on_both
@pytest.mark.parametrize("late", [False, True])
async def test_a_press_and_a_timeout_never_both_win(world, url, late):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.wait(120)
    await world.skip(3 if late else 2.999)
    press, _ = await asyncio.gather(world.press(ADA, board, "C1"), world.tick())
    await world.wait(600)
    refused = "game is over" in press.private
    assert late or not refused
    assert (LIN_WINS if refused else f"<@{ADA}> wins**") in board.text
    assert [record["wins"] for record in rows(url, "ttt_records")] == (
        [0, 1] if refused else [1, 0]
    )


async def test_many_timeouts_at_once_are_paced(world, discord):
    boards = [await world.start(member, opponent=LIN) for member in range(1000, 1060)]
    discord.calls.clear()
    await world.wait(303)
    assert len(discord.calls) == 50
    await world.tick()
    assert all("expired" in board.text for board in boards)


async def test_sixty_late_timeouts_keep_to_one_channel_s_limit(world, discord):
    await world.command(ADA, "ttt-settings", MANAGER, invite_seconds=3600)
    boards = [await world.start(member, opponent=LIN) for member in range(1000, 1060)]
    discord.limits.per_channel = 5, 0.3
    discord.calls.clear()
    await world.wait(3604)
    assert all("expired" in board.text for board in boards)
    assert discord.calls == ["channel_edit"] * 60
    assert discord.limits.too_fast == 0


@on_both
async def test_spent_tokens_unplayed_challenges_and_old_counts_are_pruned(world, url):
    await world.win(ADA, LIN)
    await world.press(SAM, await world.start(ADA, opponent=SAM), "Cancel")
    await world.start(ADA, level="easy")
    assert all(game["token"] for game in rows(url, "ttt_games"))
    await world.wait(14 * 60)
    assert [game["token"] for game in rows(url, "ttt_games")] == [None] * 3
    await world.wait(2 * 86_400)
    assert [(game["ending"], game["due_at"]) for game in rows(url, "ttt_games")] == [("line", None)]
    await world.wait(88 * 86_400)
    assert rows(url, "ttt_counters") == []


@pytest.fixture
def writes(world, url):
    """Return a function that tells whether anything was committed since it was last called."""
    with closing(sqlite3.connect(sqlite_path(url))) as watcher:
        seen = [None]

        def writes():
            seen.append(watcher.execute("PRAGMA data_version").fetchone())
            return seen[-1] != seen[-2]

        yield writes


@pytest.fixture
def statements(world):
    """The SQL that the bot has run, reads included. A test clears it to start counting."""
    recorded = []

    def record(_connection, _cursor, statement, *_):
        recorded.append(statement)

    event.listen(Engine, "before_cursor_execute", record)
    yield recorded
    event.remove(Engine, "before_cursor_execute", record)


async def tick_through(world, seconds):
    """Run the loop in every one of these seconds. `world.wait` skips those with nothing due."""
    for _ in range(seconds):
        await world.skip(1)
        await world.tick()


async def test_with_no_game_open_nothing_is_written(world, writes):
    await world.win(ADA, LIN)
    await world.wait(60)
    assert writes()
    for _ in range(60):
        await world.wait(60)
    await world.restart(after=5)
    assert not writes()


@on_both
async def test_an_idle_bot_does_not_even_read_its_database(world, statements):
    await world.win(ADA, LIN)
    await tick_through(world, 120)
    assert statements
    statements.clear()
    await tick_through(world, 600)
    assert statements == []


@on_both
async def test_a_bot_whose_games_all_wait_for_a_move_does_not_read_its_database(world, statements):
    board = await world.start_binding_game(seconds=3600)
    await tick_through(world, 960)  # the board's token expires meanwhile
    statements.clear()
    await tick_through(world, 600)
    assert statements == []
    await world.assert_runs_out_in(board, 3600 - 1560)


async def test_a_press_that_goes_well_is_one_transaction_and_one_call(
    world, discord, writes, statements
):
    board = await world.start_binding_game()
    for member, square in ((ADA, "C3"), (LIN, "B1"), (ADA, "B3")):
        statements.clear()
        await world.press(member, board, square)
        assert [statement.split()[0] for statement in statements] == ["BEGIN", "SELECT", "UPDATE"]
        assert writes()
        await world.wait(19)
        assert not writes()
    await world.wait(60)
    assert discord.calls == ["callback"] * 3


async def test_a_press_that_beats_the_record_of_the_one_before_costs_no_edit(world, discord):
    board = await world.start_binding_game()
    await (await discord.press(ADA, board, "C3")).answered.wait()
    await world.press(LIN, board, "B1")
    await world.wait(60)
    assert discord.calls == ["callback"] * 2
