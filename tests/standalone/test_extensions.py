import asyncio
import gc
import weakref
from pathlib import Path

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


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent", "EXTENSIONS names absent, but there is no such module."),
        ("extras.absent", "EXTENSIONS names extras.absent, but there is no such module."),
        ("absent.roles", "No module named 'absent'"),
    ],
)
async def test_the_log_names_a_missing_extension_or_package(load, caplog, name, cause):
    Path("extras").mkdir()
    await load(**{name: None})
    assert cause in caplog.text


@pytest.mark.logs_errors
@pytest.mark.parametrize("importer", ["__init__.py", "roles.py"])
async def test_a_library_that_an_extension_lacks_is_named(load, caplog, importer):
    package = Path(f"needy_{Path(importer).stem}")
    package.mkdir()
    (package / "roles.py").write_text(RECORDER)
    (package / importer).write_text("import not_installed")
    await load(**{f"{package}.roles": None})
    assert "No module named 'not_installed'" in caplog.text
    assert "no such module" not in caplog.text


@pytest.mark.logs_errors
async def test_a_listener_to_two_events_is_logged_under_the_one_that_failed(world, caplog):
    async def fail(game):
        raise ValueError

    world.bot.add_listener(fail, "on_tictactoe_cancel")
    world.bot.add_listener(fail, "on_tictactoe_end")
    await world.win(ADA, LIN)
    assert "An extension's on_tictactoe_end failed." in caplog.messages


async def test_a_listener_is_removed_from_one_event_and_stays_on_another(world):
    heard = []

    async def record(news):
        heard.append(news)

    world.bot.add_listener(record, "on_tictactoe_end")
    world.bot.add_listener(record, "on_news")
    world.bot.remove_listener(record, "on_news")
    world.bot.dispatch("news", "unwanted")
    await world.win(ADA, LIN)
    (result,) = heard
    assert result.winner_id == ADA


async def test_nothing_holds_on_to_an_unloaded_extensions_listener(world, load):
    await load(passing=RECORDER + "\n    bot.listener = on_tictactoe_end\n")
    listener = weakref.ref(world.bot.listener)
    del world.bot.listener
    await world.bot.unload_extension("passing")
    gc.collect()
    assert listener() is None
