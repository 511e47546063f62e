"""Whatever causes a rush of calls with the bot's own token, they keep to Discord's global limit."""

import asyncio
from dataclasses import replace

import pytest

from tests.standin.limits import Limits
from tests.standin.payloads import HERE
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot.chat.rest.api import CALLS_PER_SECOND, LONGEST_HOLD_SECONDS
from tictactoe_bot.standalone import registration

GAME_COUNT = 70
LOST_ANSWER = Fault(404, 10062)
DEAD_TOKEN = Fault(404, 10015)


@pytest.fixture
async def boards(world, discord):
    """Many boards, each in its own channel. From here on, the bot's pauses take real time."""
    boards = []
    for number in range(GAME_COUNT):
        x = 1000 + 2 * number
        board = await world.start(x, replace(HERE, channel=number + 1), opponent=x + 1)
        await world.play(board, x, x + 1, "A1 B2")
        boards.append(board)
    world.app.clock.pause = asyncio.sleep
    discord.limits = Limits()
    discord.calls.clear()
    return boards


async def press_all(discord, boards, player, square):
    for board in boards:
        await discord.press(board.players[player - 1], board, square)


async def test_pings_that_are_sent_and_then_deleted(world, discord, boards):
    await world.wait(61)  # so that the next move pings the opponent
    discord.faults["callback"] += [LOST_ANSWER] * GAME_COUNT
    await press_all(discord, boards, 1, "C3")
    await world.settle()
    await press_all(discord, boards, 2, "A3")
    await world.settle()
    assert discord.calls.count("post") == GAME_COUNT
    assert discord.calls.count("channel_delete") == GAME_COUNT
    assert discord.limits.too_fast == 0


@pytest.mark.parametrize("meets_the_limit", [False, True])
async def test_edits_whose_tokens_died_early(world, discord, boards, meets_the_limit):
    discord.faults["callback"] += [LOST_ANSWER] * GAME_COUNT
    discord.faults["token_edit"] += [DEAD_TOKEN] * GAME_COUNT
    if meets_the_limit:  # discord.py then holds every call back, and lets them all go at once
        discord.faults["channel_edit"].append(Fault(429, retry_after=2, is_global=True))
    await press_all(discord, boards, 1, "C3")
    await world.settle()
    assert [board.grid[-1] for board in boards] == ["X"] * GAME_COUNT
    assert discord.limits.too_fast == 0


async def test_registering_the_commands_takes_a_permit_for_each_call(world, discord, clock):
    """At a first start, that happens in the same second as the upload of 34 emoji."""
    clock.pause_ends = asyncio.Event()  # so every call keeps its permit
    discord.calls.clear()
    await registration.register(world.bot)
    assert len(world.app.api._holders.running) == len(discord.calls) > 1


async def test_calls_that_hang_do_not_hold_up_the_rest_for_long(world, discord, boards):
    hang = Fault(until=asyncio.Event())
    discord.faults["callback"] += [LOST_ANSWER] * GAME_COUNT
    discord.faults["token_edit"] += [DEAD_TOKEN] * GAME_COUNT
    discord.faults["channel_edit"] += [hang] * CALLS_PER_SECOND
    await press_all(discord, boards, 1, "C3")
    await until(lambda: not discord.faults["channel_edit"] and not discord.faults["token_edit"])

    world.clock.fire_timers(at_least=LONGEST_HOLD_SECONDS)
    the_rest = GAME_COUNT - CALLS_PER_SECOND
    await until(lambda: sum(board.grid[-1] == "X" for board in boards) == the_rest)

    hang.until.set()
    await world.settle()
    assert [board.grid[-1] for board in boards] == ["X"] * GAME_COUNT
