"""The boards that release 1.2.0 posted still work, on the database that it left when killed."""

import pytest

from tests.audit import check_rules
from tests.databases import create, rows
from tests.released.conftest import check_survival
from tests.standin.payloads import ADA, GUILD, KIM, LIN, MANAGER
from tictactoe_bot.store.engine import make_engine, transaction

FORMAT = "0009"

pytestmark = pytest.mark.parametrize("saved_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def url(saved_url, boards, clock):
    clock.seconds += 1  # or new ids would repeat the saved ones
    return saved_url


async def test_every_stored_value_survives(saved, url):
    check_survival(saved, url, replaced=())


async def test_a_host_s_unpressed_board_is_still_reached_by_its_id(url, boards):
    message_id = boards["challenge"].id
    with transaction(make_engine(url)) as tx:
        tx.exec_driver_sql(f"UPDATE games SET hosted = true WHERE message_id = {message_id}")
    create(url)
    follow_ups = [game["message_id"] for game in rows(url, "ttt_games") if game["token_follow_up"]]
    assert follow_ups == [message_id]


async def test_every_game_under_way_plays_on(world, boards, url):
    one_move_from_winning = {
        "rematch": 22,
        "classic": 31,
        "daily": 33,
        "blitz": 35,
        "anywhere": 37,
        "moved": 39,
        "vanishing": 47,
        "reminded": 71,
        "warned": 79,
        "arranged": 91,
    }
    for name, member in one_move_from_winning.items():
        await world.press(member, boards[name], "C1")
        assert f"<@{member}> wins" in boards[name].text
    assert "<@22>\u200e 1 - 1 <@21>" in boards["rematch"].text
    assert "Final 🏆" in boards["arranged"].text
    assert boards["arranged"].controls == ["Review"]
    await world.press(49, boards["german"], "C1")
    assert "<@49> gewinnt" in boards["german"].text
    await world.play(boards["five"], 45, 46, "C1 C2 D1")
    assert "<@45> wins" in boards["five"].text
    await world.press(61, boards["computer"], "B1")
    assert boards["computer"].grid == "XXO.O...."
    for game in rows(url, "ttt_games"):
        check_rules(game)


async def test_every_challenge_can_be_accepted(world, boards):
    for name, x_id in (("open", 53), ("challenge", 55), ("accepted", 57)):
        await world.play(boards[name], x_id, x_id + 1, "A1 C3")
        assert boards[name].grid == "X.......O"
    await world.press(52, boards["ultimate"], "A1")
    assert "C1/A1" in boards["ultimate"].alt_text
    await world.press(95, boards["picked"], "A3")
    assert "B2/A3" in boards["picked"].alt_text
    (new_board,) = (await world.press(12, boards["lapsed"], "Challenge back")).messages
    assert len(new_board.grid) == 25
    assert "Blitz" in new_board.text


async def test_every_finished_board_keeps_its_buttons(world, boards):
    await world.press(20, boards["offered"], "Rematch")
    assert "<@20>\u200e 0 - 1 <@19>" in boards["offered"].text
    await world.press(26, boards["ties"], "Try Vanishing")
    assert "**Vanishing**" in boards["ties"].text
    for name, x_id in (("called_off", 23), ("resigned", 27), ("on_time", 73), ("voided", 87)):
        await world.play(boards[name], x_id, x_id + 1, "Rematch Rematch")
        assert boards[name].players == [x_id + 1, x_id]
        assert boards[name].grid == "." * 9
    await world.press(62, boards["ladder"], "Next level: Medium")
    assert "Computer · Medium" in boards["ladder"].text
    assert "Move 2 of 5" in (await world.press(93, boards["forgotten"], "Review")).private


async def test_stale_boards_are_updated_and_clocks_run_on(world, boards, url):
    await world.wait(30)
    assert boards["behind"].grid == "XX.OO...X"
    assert "<@43> wins" in boards["unconfirmed"].text
    assert boards["thinking"].grid == "X...O...."
    await world.wait(603)
    for name, winner in (("blitz", 36), ("classic", 32), ("anywhere", 38), ("warned", 80)):
        assert f"<@{winner}> wins on time" in boards[name].text
    assert "expired" in boards["challenge"].text
    assert not boards["daily"].is_over
    (deleted,) = [game for game in rows(url, "ttt_games") if game["x_id"] == 81]
    assert (deleted["ending"], deleted["remark"]) == ("void", "no_board")


async def test_standings_and_settings_are_kept(world):
    assert f"<@{ADA}> is number 1" in (await world.show(ADA, "ttt leaderboard")).text
    first, *_ = await world.cog.fetch_leaderboard(GUILD, mode="classic", period="month")
    assert (first.user_id, first.gain, first.wins) == (ADA, 250, 6)
    assert "can't play" in (await world.command(ADA, "tictactoe", opponent=13)).private
    assert "#123456" in (await world.command(ADA, "ttt-settings", MANAGER)).private


async def test_private_screens_keep_their_buttons(world, boards, url):
    await world.press(34, boards["resign"], "Yes, resign")
    assert "<@33> wins by resignation" in boards["daily"].text
    await world.press(ADA, boards["review"], "Next")
    assert "Move 3 of 5" in boards["review"].text
    last_game = boards["games"].buttons[0]["custom_id"]
    assert "Move 2 of 5" in (await world.press(ADA, boards["games"], last_game)).private
    await world.press(ADA, boards["leaderboard"], "Next")
    assert f"<@{LIN}>" in boards["leaderboard"].text
    reposted = await world.press(63, boards["which"], boards["which"].buttons[0]["custom_id"])
    assert [message.grid for message in reposted.messages] == ["." * 9]
    (shared,) = (await world.press(ADA, boards["solved"], "Share")).messages
    assert "🟩" in shared.text
    await world.press(KIM, boards["switch"], "Turn on")
    assert rows(url, "ttt_opt_outs") == []


async def test_questions_that_were_left_open_still_erase(world, boards, url):
    await world.press(ADA, boards["remove"], "Remove")
    await world.press(27, boards["forget"], "Erase my data")
    members = {record["user_id"] for record in rows(url, "ttt_records")}
    assert members & {ADA, LIN, 27, 28} == {ADA, 28}
    await world.press(ADA, boards["reset"], "Reset the standings")
    assert {record["guild_id"] for record in rows(url, "ttt_records")} == {0}  # from a group DM
