"""A player who has looked away is told what they wait for, and outdated pings are deleted."""

import asyncio

import pytest

from tests.databases import on_both
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, MODERATOR, SAM
from tests.standin.process import until


def pings(discord):
    """Return the public pings that have not been deleted."""
    public = [message for message in discord.messages.values() if not message.private]
    return [message for message in public if message.content and not message.deleted]


async def daily_game(world, place=HERE):
    """Start a daily game between Ada and Lin, play two moves, and return the board."""
    board = await world.start(ADA, place, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    return board


@on_both
async def test_a_daily_game_reminds_once_and_leaves_one_ping(world, discord):
    board = await daily_game(world)
    await world.play(board, ADA, LIN, "B1 C1")
    await world.wait(22 * 3600 - 1)
    assert ["it's your move" in ping.text for ping in pings(discord)] == [True]
    await world.wait(1)
    (reminder,) = pings(discord)
    assert reminder.pinged == {ADA}
    assert "runs out <t:" in reminder.text
    await world.wait(2 * 3600 + 4)
    (lost,) = pings(discord)
    assert f"<@{ADA}>, you ran out of time and lost" in lost.text
    assert f"<@{LIN}>, your game is over" in lost.text
    assert lost.pinged == {ADA, LIN}
    assert discord.calls.count("post") == 2


def game_id(board):
    return int(board.button_id("A1").split(":")[2])


@on_both
@pytest.mark.parametrize(
    ("end", "told"),
    [
        (lambda world, board: world.resign(ADA, board), {LIN}),
        (lambda world, board: world.resign(LIN, board), {ADA}),
        (lambda world, _: world.cog.forget(ADA), {LIN}),
        (lambda world, board: world.cog.cancel_game(game_id(board)), {ADA, LIN}),
        (lambda world, _: world.command(SAM, "ttt-mod end", MODERATOR, member=ADA), {ADA, LIN}),
    ],
)
async def test_however_a_daily_game_ends_its_other_players_are_told(world, discord, end, told):
    await end(world, await daily_game(world))
    await world.settle()
    (ping,) = pings(discord)
    assert ping.pinged == told
    assert ping.text.count("your game is over") == len(told)


async def test_where_the_bot_is_no_member_the_winner_is_told_all_the_same(world):
    answer = await world.resign(ADA, await daily_game(world, GROUP_DM))
    (ping,) = answer.messages
    assert ping.pinged == {LIN}
    assert ping.private is False
    assert answer.pressed.text == "You resigned."


@on_both
@pytest.mark.parametrize("accepted", [False, True])
async def test_an_offer_s_ping_goes_when_it_lapses_or_is_accepted(world, discord, accepted):
    board = await world.win(ADA, LIN)
    await world.wait(61)
    await world.press(ADA, board, "Rematch")
    assert len(pings(discord)) == 1
    if accepted:
        await world.press(LIN, board, "Rematch")
    else:
        await world.wait(303)
    assert pings(discord) == []


async def test_the_ping_for_a_move_goes_with_the_move_and_not_before(world, discord):
    board = await world.start_binding_game()
    await world.wait(61)
    await world.press(ADA, board, "C3")
    await world.press(LIN, board, "Resign")
    assert len(pings(discord)) == 1
    await world.press(LIN, board, "B1")
    assert pings(discord) == []


async def test_a_ping_that_arrives_after_the_move_is_deleted(world, discord, held):
    board = await world.start_binding_game()
    await world.wait(61)
    lands = held("follow_up")
    await discord.press(ADA, board, "C3")
    await until(lambda: not discord.faults["follow_up"])
    await asyncio.wait_for((await discord.press(LIN, board, "B1")).answered.wait(), 5)
    lands.set()
    await world.settle()
    assert "channel_delete" in discord.calls
    assert pings(discord) == []


async def test_the_ping_for_a_challenge_goes_when_that_lapses(world, discord, duel):
    exchange, _ = await duel(ADA, LIN, lambda interaction: interaction.response.defer())
    await world.press(ADA, exchange.original, "A1")
    assert ["been challenged" in ping.text for ping in pings(discord)] == [True]
    await world.wait(303)
    assert pings(discord) == []


async def test_the_ping_for_a_rematch_outlasts_the_other_player_s_first_move(world, discord):
    board = await world.win(ADA, LIN)
    await world.press(ADA, board, "Rematch")
    await world.wait(61)
    await world.play(board, LIN, LIN, "Rematch A1")
    assert ["rematch has begun" in ping.text for ping in pings(discord)] == [True]


async def test_nobody_is_told_that_it_is_their_move_while_the_other_picks_a_square(world):
    board = await world.start(ADA, opponent=LIN, mode="ultimate", first="opponent", pace="daily")
    assert (await world.press(LIN, board, "B2")).messages == []
    assert [ping.pinged for ping in (await world.press(LIN, board, "B2")).messages] == [{ADA}]
