"""Two copies of the bot run one cup on PostgreSQL, as they do in a rolling deploy."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.audit import audit
from tests.cups import (
    ORGANISER,
    X_WINS,
    announcements,
    live_boards,
    open_cup,
    public_messages,
)
from tests.standin.payloads import ADA, LIN
from tests.standin.process import BotProcess, Remote, until
from tests.world import World

pytestmark = pytest.mark.parametrize("url", ["postgres"], indirect=True)


@pytest.fixture
async def other(world, discord, url, clock):
    """A second copy of the bot. Events go to `world`, until a test calls `other.take_over()`."""
    first_session = discord.gateway.sessions[0]
    async with World(discord, url, clock) as other:
        second_session = discord.gateway.sessions[0]
        discord.gateway.sessions[0] = first_session
        other.take_over = lambda: discord.gateway.sessions.update({0: second_session})
        yield other


async def hand_over(other, discord):
    """Send every event to the second copy too, as Discord does, and use only that from now on."""
    other.take_over()
    for exchange in list(discord.exchanges.values()):
        await discord.deliver(exchange)
    await other.settle()


async def test_a_copy_starts_a_cup_that_the_other_opened(world, other, discord):
    cup = await open_cup(world, ADA, LIN)
    await hand_over(other, discord)
    await other.wait(600)
    assert cup.linked_ids == [board.id for board in live_boards(discord)] != []


async def test_and_runs_the_clock_of_a_game_that_the_other_began(world, other, discord):
    board = await world.start(ADA, opponent=LIN)
    await hand_over(other, discord)
    await other.wait(400)
    assert "expired" in board.text


async def test_a_visit_that_outlasts_its_hold_leaves_the_newest_state(
    world, other, discord, held, clock
):
    cup = await open_cup(world)
    slow_edit = held("channel_edit")
    await discord.press(ADA, cup, "Join")
    await until(lambda: not discord.faults["channel_edit"])
    other.take_over()
    await other.press(LIN, cup, "Join")
    assert cup.listed == set()  # the first copy still holds the post
    await other.wait(25)
    assert cup.listed == {ADA, LIN}

    slow_edit.set()
    await world.app.tasks.idle()
    assert cup.listed == {ADA}
    await world.wait(25)
    assert cup.listed == {ADA, LIN}


async def test_both_post_the_same_board_and_there_is_one(world, other, discord, held):
    cup = await open_cup(world, ADA, LIN)
    slow_post = held("post")
    await discord.press(ORGANISER, cup, "Start")
    await until(lambda: not discord.faults["post"])
    other.app.alarm.ring_now()
    await other.wait(25)
    slow_post.set()
    await world.app.tasks.idle()
    (board,) = live_boards(discord)
    await world.play(board, ADA, LIN, X_WINS)
    await world.wait(25)
    assert len(announcements(discord)) == 1


async def test_two_real_processes_play_out_a_cup_of_eight(discord, url, tmp_path):
    members = Remote(discord)
    sessions = []

    async def deliver(exchange):
        """Give the copies the moves in turn, and give both of them everything else.

        These moves come so fast that a copy could get one after the other had made the next.
        """
        is_move = exchange.pressed and exchange.pressed.squares
        for session in sessions[:1] if is_move else sessions:
            await discord.gateway.dispatch_to(session, "INTERACTION_CREATE", exchange.event)
        sessions.reverse()

    async with AsyncExitStack() as stack:
        copies = []
        for name in ("old", "new"):
            (tmp_path / name).mkdir()
            copy = BotProcess(discord, tmp_path / name, DATABASE_URL=url)
            copies.append(await stack.enter_async_context(copy))
            sessions.append(discord.gateway.sessions[0])
        discord.deliver = deliver

        cup = await open_cup(members)
        await asyncio.gather(*[members.press(ADA + 10 + n, cup, "Join") for n in range(8)])
        await members.press(ORGANISER, cup, "Start")
        for count in (4, 2, 1):
            await until(lambda count=count: len(live_boards(discord)) == count, seconds=60)
            boards = live_boards(discord)
            await asyncio.gather(*[members.play(board, *board.players, X_WINS) for board in boards])
        await until(lambda: announcements(discord), seconds=60)

    assert len(public_messages(discord)) == 1 + 7 + 1
    assert cup.text.count("✅") == 7
    assert [game["ending"] for game in audit(url)] == ["line"] * 7
    assert not any("ERROR" in copy.log for copy in copies)
