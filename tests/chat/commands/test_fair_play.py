"""Openings, ratings, challenges, capped channels and moderators."""

from dataclasses import replace
from random import Random

import pytest

from tests.audit import audit
from tests.chat.commands.test_limits import refusal
from tests.chat.commands.test_standings import forget
from tests.databases import everything, on_both, rows
from tests.standin.payloads import (
    ADA,
    EVE,
    GROUP_DM,
    GUILD,
    KIM,
    LIN,
    MANAGER,
    MODERATOR,
    SAM,
    Place,
)
from tictactoe_bot import choose_move, new_board
from tictactoe_bot.core.computer import SKILLS
from tictactoe_bot.core.review import review

OFF_EDGE = "vanishing-off-edge"


def rating(url, member):
    """Return the member's stored rating."""
    return next(
        round(40 * row["mu"]) for row in rows(url, "ttt_records") if row["user_id"] == member
    )


async def test_a_new_game_of_vanishing_cannot_open_on_an_edge(chat):
    board = await chat.start(ADA, opponent=LIN, mode="vanishing")
    assert "can't be on an edge" in board.text
    assert [square["disabled"] for square in board.squares] == [n % 2 == 1 for n in range(9)]
    assert "corner or the centre" in (await chat.press(ADA, board, "B1")).private
    await chat.play(board, ADA, LIN, "A1 B1")
    assert new_board("vanishing").is_legal(1)


def test_the_computer_and_the_review_know_that_vanishing_cannot_open_on_an_edge():
    openings = {
        choose_move(new_board(OFF_EDGE), level, Random(n)) for level in SKILLS for n in range(20)
    }
    assert openings == {0, 2, 4, 6, 8}
    assert new_board(OFF_EDGE).node().solution() == 0
    assert [slip.number for slip in review("vanishing", [4, 0]).missed] == [1]
    assert review(OFF_EDGE, [4, 0]).missed == ()


@pytest.mark.parametrize("forgets", [False, True])
async def test_a_month_with_a_spare_account_stays_below_an_honest_player(chat, url, clock, forgets):
    for number in range(15):
        opponent = 1000 + number % 5
        if number % 5 == number // 5:
            await chat.win(opponent, EVE)
        else:
            await chat.win(EVE, opponent)
    for _ in range(30):
        for _ in range(10):
            board = await chat.start(ADA, opponent=LIN)
            await chat.play(board, ADA, LIN, "A1 B2")
            await chat.resign(LIN, board)
            if forgets:
                await forget(chat, LIN)
        clock.seconds += 86_400
    assert rating(url, ADA) == 1250
    assert rating(url, EVE) - 100 > 1250
    assert "limit per opponent" in board.text


@on_both
async def test_two_friends_are_ranked_and_their_allowance_ends_in_90_days(world, url):
    for _ in range(5):
        await world.win(ADA, LIN)
    assert f"<@{LIN}> is number 2" in (await world.show(LIN, "ttt leaderboard")).text
    await world.win(LIN, ADA)
    assert "(+" in (await world.win(ADA, LIN)).text
    audit(url)
    await forget(world, LIN)
    assert str(LIN) not in str(everything(url))
    await world.wait(90 * 86_400)
    assert rows(url, "ttt_counters") == []


async def test_a_game_that_moves_no_rating_says_why(chat):
    assert "not a member here" in (await chat.win(ADA, LIN, GROUP_DM)).text
    board = await chat.start(ADA, opponent=LIN)
    await chat.play(board, ADA, LIN, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    assert "result expected" in board.text


async def test_challenges_that_come_to_nothing_are_limited(chat, clock):
    for opponent in range(1000, 1005):
        await chat.press(ADA, await chat.start(ADA, opponent=opponent), "Cancel")
    assert f"<t:{clock() + 3600}:R>" in await refusal(chat, ADA, opponent=LIN)
    assert await refusal(chat, ADA) == ""  # an open challenge pings nobody
    clock.seconds += 3600
    assert await refusal(chat, ADA, opponent=LIN) == ""


async def test_the_wait_grows_while_the_same_person_declines(chat, clock):
    for minutes in (1, 5, 25, 125, 625, 1440, 1440):
        await chat.press(LIN, await chat.start(ADA, opponent=LIN), "Cancel")
        clock.seconds += 60 * minutes
        clock.seconds -= 1
        assert "came to nothing" in await refusal(chat, ADA, opponent=LIN)
        clock.seconds += 1


@on_both
async def test_one_member_cannot_fill_a_capped_channel(chat):
    await chat.command(ADA, "ttt-settings", MANAGER, games_per_channel=3)
    for options in ({"level": "easy"}, {"level": "easy"}, {"opponent": LIN}):
        await chat.start(ADA, **options)
    assert "as many games" in await refusal(chat, ADA, level="easy")
    for member in (SAM, KIM):
        await chat.start(member, opponent=member + 9)
    assert "as many games" in await refusal(chat, EVE)


async def test_computer_daily_and_abandoned_games_lock_nobody_out(chat, clock):
    await chat.command(ADA, "ttt-settings", MANAGER, games_per_channel=1, move_seconds=86_400)
    await chat.start(ADA, level="easy")
    await chat.start(LIN, opponent=7, pace="daily")
    await chat.play(await chat.start(SAM, opponent=KIM), SAM, KIM, "A1 B2")
    assert "as many games" in await refusal(chat, EVE)
    clock.seconds += 600
    assert await refusal(chat, EVE) == ""


@pytest.mark.parametrize("name", ["end", "remove", "ban", "unban"])
async def test_only_a_moderator_can_use_ttt_mod(chat, url, name):
    assert "Timeout Members" in (await chat.command(ADA, f"ttt-mod {name}", member=LIN)).private
    assert rows(url, "ttt_bans") == []


@on_both
async def test_ttt_mod_end_spares_the_caller_s_own_games_and_other_servers(world, url):
    boards = [await world.start(LIN, opponent=other) for other in (SAM, ADA)]
    boards.append(await world.start(LIN, Place(guild=GUILD + 1), opponent=KIM))
    await world.play(boards[0], LIN, SAM, "A1 B2")
    assert "result: 1." in (await world.command(ADA, "ttt-mod end", MODERATOR, member=LIN)).private
    own = (await world.command(ADA, "ttt-mod end", MODERATOR, member=ADA)).private
    assert own.startswith("You can't end")
    assert own.endswith(f"/{boards[1].id}")
    await world.tick()
    assert ["no result" in board.text for board in boards] == [True, False, False]
    assert rows(url, "ttt_records") == []


@on_both
async def test_ttt_mod_remove_asks_first_and_erases_one_member_in_one_server(chat, url):
    for place in (MODERATOR, Place(guild=GUILD + 1)):
        for _ in range(5):
            await chat.win(LIN, SAM, place)
    question = await chat.show(ADA, "ttt-mod remove", MODERATOR, member=LIN)
    demoted = replace(MODERATOR, permissions=0)
    assert "Timeout Members" in (await chat.press(ADA, question, "Remove", demoted)).private
    assert len(rows(url, "ttt_records")) == 4
    await chat.press(ADA, question, "Remove")
    assert f"<@{SAM}> is number 1" in (await chat.show(SAM, "ttt leaderboard")).text
    assert [row["guild_id"] for row in rows(url, "ttt_records") if row["user_id"] == LIN] == [
        GUILD + 1
    ]


@on_both
async def test_a_ban_stops_every_way_in_and_outlasts_being_forgotten(chat):
    finished = await chat.win(LIN, SAM)
    offered = await chat.win(LIN, KIM)
    rematch = offered.button_id("Rematch")
    await chat.press(LIN, offered, rematch)
    seats = [await chat.start(EVE), await chat.start(KIM, first="opponent", mode="five")]
    await chat.command(ADA, "ttt-mod ban", MODERATOR, member=LIN)
    for board, button in ((finished, "Rematch"), (seats[0], "A1"), (seats[1], "A1")):
        assert "stopped you" in (await chat.press(LIN, board, button)).private
    assert "can't play" in (await chat.press(SAM, finished, "Rematch")).private
    assert "can't have a rematch" in (await chat.press(KIM, offered, rematch)).private
    await forget(chat, LIN)
    for name in ("tictactoe", "ttt puzzle"):
        assert "stopped you" in (await chat.command(LIN, name)).private
    assert "can't play" in await refusal(chat, SAM, opponent=LIN)
    await chat.start(LIN, Place(guild=GUILD + 1, channel=7))
    await chat.command(ADA, "ttt-mod unban", MODERATOR, member=LIN)
    await chat.start(LIN, pace="blitz")
