"""A new board that Discord rejects, by each way of starting a game."""

import pytest

from tests.databases import rows
from tests.standin.payloads import ADA, LIN
from tests.standin.server import Fault

NOT_POSTED = "I couldn't post the board here, so no game was started."


@pytest.mark.parametrize("fault", [Fault(400, 200000), Fault(403, 50013)])
@pytest.mark.parametrize(
    ("command", "option"), [("tictactoe", "opponent"), ("Play tic-tac-toe", "target")]
)
async def test_a_command_says_that_no_game_was_started(world, discord, url, command, option, fault):
    discord.faults["callback"].append(fault)
    answer = await world.command(ADA, command, **{option: LIN})
    assert answer.private == NOT_POSTED
    assert rows(url, "ttt_games") == []


async def test_challenge_back_says_that_no_game_was_started(world, discord, url):
    lapsed = await world.start(ADA, opponent=LIN)
    await world.wait(303)
    discord.faults["callback"].append(Fault(403, 50013))
    answer = await world.press(LIN, lapsed, "Challenge back")
    assert answer.private == NOT_POSTED
    assert [game["ending"] for game in rows(url, "ttt_games")] == ["lapsed"]
