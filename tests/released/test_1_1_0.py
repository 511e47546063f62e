"""The boards that release 1.1.0 posted still work, on the database that it left when killed."""

from collections import Counter
from itertools import product

import pytest

from tests.audit import check_rules
from tests.databases import rows
from tests.released.conftest import check_survival
from tests.standin.payloads import ADA, KIM, LIN, MANAGER

FORMAT = "0006"

pytestmark = pytest.mark.parametrize("saved_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def url(saved_url, boards, clock):
    clock.seconds += 1  # or new ids would repeat the saved ones
    return saved_url


async def test_every_stored_value_survives_the_migration(saved, url):
    check_survival(saved, url)


async def test_every_game_plays_on(world, boards, url):
    one_move_from_winning = {
        "rematch": 22,
        "classic": 31,
        "daily": 33,
        "blitz": 35,
        "anywhere": 37,
        "moved": 39,
        "vanishing": 47,
    }
    for name, member in one_move_from_winning.items():
        await world.press(member, boards[name], "C1")
        assert f"<@{member}> wins" in boards[name].text
    assert "<@22>\u200e 1 - 1 <@21>" in boards["rematch"].text
    await world.play(boards["five"], 45, 46, "C1 C2 D1")
    assert "<@45> wins" in boards["five"].text
    await world.play(boards["ultimate"], 51, 52, "C1 A1")
    assert "C1/A1" in boards["ultimate"].alt_text
    for name, x_id in (("open", 53), ("challenge", 55), ("accepted", 57)):
        await world.play(boards[name], x_id, x_id + 1, "A1 C3")
        assert boards[name].grid == "X.......O"
    await world.press(61, boards["computer"], "B1")
    assert boards["computer"].grid == "XXO.O...."
    await world.press(ADA, boards["finished"], "Rematch")
    assert f"<@{LIN}>\u200e 0 - 1 <@{ADA}>" in boards["finished"].text
    await world.press(62, boards["ladder"], "Next level: Medium")
    assert "Computer · Medium" in boards["ladder"].text
    (new_board,) = (await world.press(12, boards["lapsed"], "Challenge back")).messages
    assert len(new_board.grid) == 25
    assert "Blitz" in new_board.text
    for game in rows(url, "ttt_games"):
        check_rules(game)


async def test_stale_boards_are_updated_and_clocks_run_on(world, boards):
    await world.wait(30)
    assert boards["behind"].grid == "XX.OO...X"
    assert "<@43> wins" in boards["unconfirmed"].text
    assert boards["thinking"].grid == "X...O...."
    await world.wait(603)
    for name, winner in (("blitz", 36), ("classic", 32), ("anywhere", 38)):
        assert f"<@{winner}> wins on time" in boards[name].text
    assert "expired" in boards["challenge"].text
    assert not boards["daily"].is_over


async def test_standings_settings_and_private_screens_are_kept(world, boards, url):
    assert f"<@{ADA}> is number 1" in (await world.show(ADA, "ttt leaderboard")).text
    assert "can't play" in (await world.command(ADA, "tictactoe", opponent=13)).private
    assert "#123456" in (await world.command(ADA, "ttt-settings", MANAGER)).private
    await world.press(34, boards["resign"], "Yes, resign")
    assert "<@33> wins by resignation" in boards["daily"].text
    await world.press(ADA, boards["review"], "Next")
    assert "Move 3 of 5" in boards["review"].text
    await world.press(ADA, boards["puzzle"], boards["puzzle"].free[0])
    (progress,) = rows(url, "ttt_puzzles")
    assert progress["moves"].startswith("45 8 ") or progress["misses"] == 1
    await world.press(KIM, boards["switch"], "Turn on")
    await world.press(ADA, boards["remove"], "Remove")
    assert rows(url, "ttt_opt_outs") == []
    assert LIN not in [record["user_id"] for record in rows(url, "ttt_records")]


async def test_the_months_are_filled_in_from_the_games(chat, url):
    rated = [game for game in rows(url, "ttt_games") if game["x_change"] is not None]
    gains = Counter()
    for game, side in product(rated, "xo"):
        gains[game[f"{side}_id"]] += game[f"{side}_change"]
    listed = await chat.cog.fetch_leaderboard(rated[0]["guild_id"], mode="classic", period="month")
    assert len(listed) >= 2
    assert all(entry.gain == gains[entry.user_id] == entry.rating - 1000 for entry in listed)
