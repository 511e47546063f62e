"""Every stake is paid or returned exactly once."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.standin.payloads import ADA, BOT, KIM, LIN, MODERATOR, SAM
from tests.standin.process import until
from tests.standin.server import Fault

EXAMPLE = "wager"

pytestmark = pytest.mark.usefixtures("example")


def coins(*members, folder="."):
    """Return the members' balances. Everyone starts with 100 coins."""
    with closing(sqlite3.connect(f"{folder}/wagers.db")) as db:
        balances = dict(db.execute("SELECT member, coins FROM balances"))
    return [balances.get(member, 100) for member in members]


async def bet(world, **options):
    """Have Ada bet 50 coins, and return the board."""
    (board,) = (await world.command(ADA, "bet", coins=50, **options)).undeleted_messages
    assert "50 coins each" in board.text
    assert not board.private
    return board


@pytest.mark.parametrize(
    ("squares", "balances"),
    [("A1 A2 B1 B2 C1", [150, 50]), ("A1 B2 B1 C1 A3 A2 C2 B3 C3", [100, 100])],
)
async def test_a_win_pays_and_a_tie_returns_the_stakes(world, squares, balances):
    board = await bet(world, opponent=LIN)
    assert coins(ADA, LIN) == [50, 100]
    assert board.pinged == {LIN}
    await world.play(board, ADA, LIN, squares)
    await world.restart()
    assert coins(ADA, LIN) == balances
    assert board.controls == ["Review"]
    assert f"🪙 {balances[0]}" in (await world.show(ADA, "coins")).text


@pytest.mark.parametrize(("squares", "balances"), [("A1", [100, 100]), ("A1 B2", [50, 150])])
async def test_a_timeout_pays_only_a_binding_game(world, squares, balances):
    await world.play(await bet(world, opponent=LIN), ADA, LIN, squares)
    await world.wait(400)
    assert coins(ADA, LIN) == balances


async def test_a_decline_and_an_end_by_a_moderator_return_the_stakes(world):
    board = await bet(world, opponent=LIN)
    await world.press(LIN, board, board.buttons[-1]["custom_id"])
    assert coins(ADA, LIN) == [100, 100]
    await world.play(await bet(world, opponent=SAM), ADA, SAM, "A1 B2")
    assert coins(ADA, SAM) == [50, 50]
    await world.command(KIM, "ttt-mod end", MODERATOR, member=ADA)
    assert coins(ADA, SAM) == [100, 100]


async def test_of_two_who_race_for_the_seat_only_one_pays_and_plays(world, discord):
    board = await bet(world)
    release = asyncio.Event()
    await world.press(ADA, board, "A1")
    world.cog.seat_check(lambda *_: release.wait())  # so the seat is still open for the second
    presses = [await discord.press(member, board, "A2") for member in (LIN, SAM)]
    await until(lambda: any("already paid" in press.private for press in presses))
    release.set()
    await world.settle()
    seated = LIN if f"<@{LIN}>" in board.text else SAM
    other = SAM if seated == LIN else LIN
    assert coins(ADA, seated, other) == [50, 50, 100]
    await world.play(board, ADA, seated, "B1 B2 C1")
    assert coins(ADA, seated, other) == [150, 50, 100]


async def test_whoever_paid_and_was_then_refused_keeps_the_seat_and_gets_the_stake_back(world):
    board = await bet(world)
    await world.press(ADA, board, "A1")
    world.cog.seat_check(lambda interaction, game: interaction.user.id != LIN)
    assert (await world.press(LIN, board, "A2")).private
    assert "already paid" in (await world.press(SAM, board, "A2")).private
    await world.wait(400)
    await world.settle()
    assert coins(ADA, LIN, SAM) == [100, 100, 100]


async def test_the_sweep_leaves_a_bet_whose_game_has_not_started(world):
    world.cog.seat_check(lambda *_: world.bot.get_cog("Wagers").settle_all())
    await world.play(await bet(world, opponent=LIN), ADA, LIN, "A1 A2 B1 B2 C1")
    assert coins(ADA, LIN) == [150, 50]


async def test_a_kill_between_the_result_and_the_listener_is_settled_on_restart(world):
    board = await bet(world, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.bot.remove_cog("Wagers")
    await world.press(ADA, board, "C1")
    assert coins(ADA, LIN) == [50, 50]
    for _ in range(2):
        await world.restart(killed=True)
        await until(lambda: coins(ADA, LIN) != [50, 50])
        await world.bot.get_cog("Wagers").settle_all()
        assert coins(ADA, LIN) == [150, 50]


async def test_nobody_sits_down_without_the_coins_and_a_refusal_costs_nothing(world):
    assert "need 101 coins" in (await world.command(ADA, "bet", coins=101, opponent=LIN)).private
    assert "yourself" in (await world.command(ADA, "bet", coins=5, opponent=ADA)).private
    first = await bet(world, opponent=LIN)
    second = await bet(world, opponent=SAM)
    third = (await world.command(KIM, "bet", coins=60, opponent=LIN)).undeleted_messages[0]
    await world.press(LIN, first, "A1")
    assert "need 60 coins" in (await world.press(LIN, third, "A1")).private
    assert coins(ADA, LIN, KIM) == [0, 50, 40]
    assert not second.is_over


async def test_the_computer_wins_no_coins(world):
    board = await bet(world, opponent=BOT)
    await world.press(ADA, board, "A1")
    await world.resign(ADA, board)
    assert coins(ADA) == [100]


@pytest.mark.parametrize(("leaver", "balances"), [(ADA, [50, 150]), (LIN, [150, 50])])
async def test_a_player_who_is_forgotten_in_mid_game_loses_their_stake(world, leaver, balances):
    await world.play(await bet(world, opponent=LIN), ADA, LIN, "A1 B2")
    await world.bot.remove_cog("Wagers")  # so it settles only after the id is erased
    await world.cog.forget(leaver)
    await world.restart()
    await until(lambda: coins(ADA, LIN) != [50, 50])
    assert coins(ADA, LIN) == balances


@pytest.mark.logs_errors
async def test_a_board_that_cannot_be_posted_costs_nothing(world, discord):
    discord.faults["follow_up"] += [Fault(403, 50013), Fault(403, 50013)]
    await world.command(ADA, "bet", coins=50, opponent=LIN)
    assert len(discord.faults["follow_up"]) == 0
    assert coins(ADA) == [100]


async def test_whoever_sat_down_while_the_extension_was_unloaded_wins_nothing(world):
    board = await bet(world, opponent=LIN)
    await world.bot.unload_extension("wager")
    await world.play(board, ADA, LIN, "A1 A2")
    await world.bot.load_extension("wager")
    await world.play(board, ADA, LIN, "B1 B2 C3 C2")
    assert coins(ADA, LIN) == [100, 100]
