"""The boards that release 1.0.0 posted still work, on the database that it left."""

import pytest

from tests.audit import check_rules
from tests.databases import rows
from tests.released.conftest import check_survival
from tests.standin.payloads import ADA, EVE, KIM, LIN, MANAGER, SAM

FORMAT = "0001"

pytestmark = pytest.mark.parametrize("saved_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def url(saved_url, boards):
    return saved_url


async def test_every_stored_value_survives_the_migration(saved, url):
    check_survival(saved, url)


async def test_every_game_plays_on(chat, boards, url):
    await chat.press(ADA, boards["classic"], "C1")
    await chat.play(boards["five"], ADA, LIN, "D1")
    await chat.play(boards["vanishing"], ADA, SAM, "C3 B1 B3")
    for name in ("classic", "five", "vanishing"):
        assert f"<@{ADA}> wins" in boards[name].text

    await chat.play(boards["unopened"], EVE, SAM, "B1")
    await chat.play(boards["ultimate"], SAM, LIN, "C1 A1")
    assert "C1/A1" in boards["ultimate"].alt_text
    await chat.play(boards["computer"], EVE, EVE, "B1")
    assert boards["computer"].grid == "XXO.O...."
    await chat.play(boards["open"], SAM, LIN, "A1 C3")
    assert boards["open"].grid == "O...X...X"
    await chat.press(ADA, boards["finished"], "Rematch")
    assert f"<@{LIN}>\u200e 0 - 1 <@{ADA}>" in boards["finished"].text
    await chat.press(EVE, boards["challenge"], "Decline")
    assert "declined" in boards["challenge"].text
    for game in rows(url, "ttt_games"):
        check_rules(game)


async def test_standings_settings_and_open_questions_are_kept(world, boards, url):
    assert f"<@{ADA}> is number 1" in (await world.show(ADA, "ttt leaderboard")).text
    assert "challenges off" in (await world.command(ADA, "tictactoe", opponent=KIM)).private
    assert "600 seconds" in (await world.command(ADA, "ttt-settings", MANAGER)).private
    await world.press(EVE, boards["forget"], "Erase my data")
    assert all(EVE not in (game["x_id"], game["o_id"]) for game in rows(url, "ttt_games"))
    await world.press(ADA, boards["reset"], "Reset the standings")
    assert rows(url, "ttt_records") == []


async def test_resign_asks_first_on_a_board_already_posted(chat, boards):
    await chat.press(LIN, boards["classic"], "Resign")
    assert not boards["classic"].is_over
    await chat.resign(LIN, boards["classic"])
    assert f"<@{ADA}> wins by resignation" in boards["classic"].text


async def test_clocks_run_on_but_an_old_deadline_ends_no_game_against_the_computer(
    world, boards, url
):
    await world.wait(3600)
    assert f"<@{LIN}> wins on time" in boards["classic"].text
    assert "expired" in boards["challenge"].text
    await world.wait(86_400 - 3600)
    assert [game["ending"] for game in rows(url, "ttt_games") if game["level"]] == [None]
