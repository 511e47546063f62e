import asyncio

import pytest

from tests.standin.payloads import ADA, LIN, SAM
from tests.standin.process import Remote

RECORDER = """
async def setup(bot):
    bot.results = []

    @bot.listen()
    async def on_tictactoe_end(result):
        bot.results.append(result)
"""


async def test_each_result_comes_once_however_the_game_ends(world, load):
    await load(recorder=RECORDER)
    await world.win(ADA, LIN)
    await world.press(SAM, await world.start(ADA, opponent=SAM), "Cancel")
    await world.play(await world.start(LIN, opponent=SAM), LIN, SAM, "A1 B2")
    await world.wait(123)
    await world.play(await world.start(LIN, opponent=ADA), LIN, ADA, "A1 B2")
    await world.press(ADA, await world.show(ADA, "ttt forget"), "Erase my data")
    await world.wait(123)
    assert [(r.reason, r.winner_id, r.loser_id, r.rated) for r in world.bot.results] == [
        ("line", ADA, LIN, True),
        ("time", SAM, LIN, True),
        ("resigned", LIN, ADA, True),
    ]


async def test_listeners_that_hang_hold_up_no_game(world, discord, load):
    world.bot.go_on = asyncio.Event()
    await load(sleeper=RECORDER.replace("bot.results.append(result)", "await bot.go_on.wait()"))
    for _ in range(10):
        assert "wins" in (await Remote(discord).win(ADA, LIN)).text
    world.bot.go_on.set()


@pytest.mark.logs_errors
async def test_failing_extensions_harm_no_game(world, load, caplog):
    await load(
        missing=None,
        broken="1 / 0",
        quitter="raise SystemExit",
        raiser=RECORDER.replace("bot.results.append(result)", "result.winner = 2"),
        exiter=RECORDER.replace("bot.results.append(result)", "raise SystemExit"),
        recorder=RECORDER,
    )
    assert f"<@{ADA}> wins" in (await world.win(ADA, LIN)).text
    assert [result.winner for result in world.bot.results] == [1]
    assert len([record for record in caplog.records if record.levelname == "ERROR"]) == 5
