"""Each result earns its points exactly once."""

import asyncio
import random

import pytest

from tests.standin.payloads import ADA, KIM, LIN, SAM
from tictactoe_bot import choose_move
from tictactoe_bot.store import games

EXAMPLE = "xp"

pytestmark = pytest.mark.usefixtures("example")


async def xp(world, *members):
    """Return the points that /xp shows to each member."""
    answers = [(await world.command(member, "xp")).private for member in members]
    return [int(answer.split()[1]) for answer in answers]


async def test_wins_and_ties_between_members_count(world):
    await world.win(ADA, LIN)
    await world.play(await world.start(LIN, opponent=SAM), LIN, SAM, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    board = await world.start(KIM, level="master")
    while not board.is_over:
        (game,) = await world.app.db.run(games.open_of, KIM)
        square = choose_move(game.board, "master", random.Random(1))
        await world.press(KIM, board, game.board.square_name(square))
    assert "tie" in board.text
    assert await xp(world, ADA, LIN, SAM, KIM) == [10, 5, 5, 0]


async def test_results_whose_events_were_lost_count_once_however_many_read_them(world):
    await world.win(ADA, LIN)
    await world.bot.unload_extension("xp")
    await world.win(ADA, LIN)
    await world.win(SAM, KIM)
    await world.win(KIM, LIN)
    await world.cog.forget(KIM)
    for _ in range(2):
        await world.restart(killed=True)
        await asyncio.gather(*(world.bot.get_cog("Experience").catch_up() for _ in range(3)))
        assert await xp(world, ADA, LIN, SAM, KIM) == [20, 0, 10, 0]
