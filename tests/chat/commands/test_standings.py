"""Ratings, stats, the leaderboard, and what members decide."""

import asyncio
import re
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.audit import audit
from tests.databases import everything, on_both, rows
from tests.mocked import Chat
from tests.standin.payloads import (
    ADA,
    EVE,
    GROUP_DM,
    GUILD,
    HERE,
    KIM,
    LIN,
    MANAGER,
    MODERATOR,
    SAM,
    UNJOINED,
)
from tictactoe_bot.core.modes import MODES, discord_board_class
from tictactoe_bot.game.ratings import Record, rate
from tictactoe_bot.store import standings, tables
from tictactoe_bot.store.formats import MIGRATIONS


async def forget(chat, member):
    """Have the member use /ttt forget and confirm it. Return the question's message."""
    question = await chat.show(member, "ttt forget")
    await chat.press(member, question, "Erase my data")
    return question


async def rank(chat, members):
    """Store ratings that fall in the members' order, in equal pairs, from above zero to below."""
    ranked = [
        Record(member, GUILD, "classic", rated=5, mu=2 - place // 2 * 0.25)
        for place, member in enumerate(members)
    ]
    await chat.app.db.run(standings.save, ranked)


def test_ties_lift_nobody():
    x = Record(1, GUILD, "classic")
    o = Record(2, GUILD, "classic")
    for _ in range(100):
        rate(x, o, winner=0)
    assert x.rating == 1000
    assert o.rating == 1000


def test_the_index_ranks_after_as_many_games_as_the_rules_do():
    assert tables.IS_RANKED.text in (MIGRATIONS / "versions/0001_first_schema.py").read_text()


@on_both
async def test_the_final_board_shows_the_new_ratings(chat):
    assert "❌ 1105 (+105) · ⭕ 895 (-105)" in (await chat.win(ADA, LIN)).text


@pytest.mark.logs_errors
@on_both
async def test_a_result_and_its_ratings_are_one_transaction(chat, url, monkeypatch):
    board = await chat.start(ADA, opponent=LIN)
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2")
    before = everything(url)
    with monkeypatch.context() as patch:
        patch.setattr("tictactoe_bot.store.games.save", None)  # the last write fails
        assert "went wrong" in (await chat.press(ADA, board, "C1")).private
    assert everything(url) == before
    await chat.press(ADA, board, "C1")
    assert [record["rated"] for record in rows(url, "ttt_records")] == [1, 1]


@pytest.mark.parametrize("place", [GROUP_DM, UNJOINED])
async def test_games_outside_the_bot_s_servers_are_unrated(chat, place):
    assert "Not rated" in (await chat.win(ADA, LIN, place)).text
    assert (await chat.show(ADA, "ttt stats", place)).text.endswith("Classic**\n-# 1 win")


async def test_ten_rated_games_a_day_for_a_pair_even_if_one_is_forgotten(chat, clock):
    for game in range(10):
        winner, loser = (ADA, LIN) if game % 2 else (LIN, ADA)
        assert "Not rated" not in (await chat.win(winner, loser)).text
    assert "Not rated" in (await chat.win(ADA, LIN)).text
    await forget(chat, LIN)
    assert "Not rated" in (await chat.win(ADA, LIN)).text
    assert "Not rated" not in (await chat.win(ADA, SAM)).text
    clock.seconds += 16 * 3600
    assert "Not rated" not in (await chat.win(ADA, LIN)).text


@on_both
async def test_stats_show_results_ratings_and_the_head_to_head(chat):
    assert "No finished games" in (await chat.show(ADA, "ttt stats")).text
    for winner, loser in ((LIN, ADA), (ADA, LIN), (ADA, LIN), (ADA, SAM)):
        await chat.win(winner, loser)
    board = await chat.start(ADA, level="hard", mode="five")
    await chat.press(ADA, board, "A1")
    await chat.resign(ADA, board)
    stats = await chat.show(LIN, "ttt stats", member=ADA)
    assert stats.pinged == set()
    rating, classic, *computer, versus = stats.text.splitlines()[1:]
    assert re.fullmatch(r"\*\*Classic\*\* · provisional rating 1\d+", rating)
    assert classic == "-# 3 wins · 1 loss · winning streak 3"
    assert computer == ["**Five by five against the computer**", "-# 1 loss"]
    assert versus == f"<@{LIN}> against <@{ADA}>\u200e: 1 win · 2 losses"
    elsewhere = replace(HERE, guild=GUILD + 1)
    assert "No finished games" in (await chat.show(ADA, "ttt stats", elsewhere)).text


async def test_five_rated_games_get_a_member_on_the_leaderboard(chat):
    for _ in range(4):
        await chat.win(ADA, LIN)
    text = (await chat.show(ADA, "ttt leaderboard")).text
    assert "Nobody is ranked" in text
    assert "needs 1 more rated game to" in text
    await chat.win(ADA, LIN)
    board = await chat.show(LIN, "ttt leaderboard")
    assert re.findall(r"(\d)\.\*\* <@(\d+)>", board.text) == [("1", str(ADA)), ("2", str(LIN))]
    assert f"<@{LIN}> is number 2" in board.text
    assert "To get on this" in text
    assert "To get on this" not in board.text
    assert "Each mode has its own" in board.text
    assert board.pinged == set()
    assert board.buttons == []
    assert "Nobody" in (await chat.show(ADA, "ttt leaderboard", mode="five")).text


@on_both
async def test_the_leaderboard_is_paged(chat):
    await rank(chat, range(1025, 1000, -1))
    board = await chat.show(1002, "ttt leaderboard")
    assert "<@1002> is number 23" in board.text
    await chat.play(board, 1002, 1002, "Next Next Previous Next")
    assert re.findall(r"(\d+)\.\*\* <@(\d+)>", board.text) == [
        (str(place - 1 + place % 2), str(1026 - place)) for place in range(21, 26)
    ]
    assert [button["disabled"] for button in board.buttons] == [False, True]
    assert "<@1025> is number 1" in (await chat.press(1025, board, "Previous")).private
    assert "**21.**" in board.text


@on_both
async def test_own_places_match_the_list_after_results_and_a_member_is_forgotten(chat):
    await rank(chat, range(1025, 1000, -1))
    for winner, loser in ((1001, 1025), (1010, 1011), (1001, 1020)):
        await chat.win(winner, loser)
    await forget(chat, 1023)
    await chat.command(ADA, "ttt-mod ban", MODERATOR, member=1024)
    listed = await chat.cog.fetch_leaderboard(GUILD)
    assert len(listed) == 23
    assert 1024 not in [standing.user_id for standing in listed]
    for standing in listed:
        higher = [other for other in listed if other.rating > standing.rating]
        assert standing.place == 1 + len(higher)
        assert (
            f"is number {standing.place},"
            in (await chat.show(standing.user_id, "ttt leaderboard")).text
        )
    assert "<@1024>" not in (await chat.show(1024, "ttt leaderboard")).text


@on_both
async def test_results_at_once_in_several_processes_lose_no_rating(chat, url, clock):
    async with AsyncExitStack() as stack:
        chats = [chat] + [await stack.enter_async_context(Chat(url, clock, n)) for n in (1, 2, 3)]
        for other in chats:
            other._ids = chat._ids
        pairs = [(ADA, LIN), (LIN, SAM), (SAM, ADA), (LIN, ADA, replace(HERE, channel=7))]
        for _ in range(5):
            await asyncio.gather(
                *(process.win(*pair) for process, pair in zip(chats, pairs, strict=True))
            )
    rated_games = [game for game in audit(url) if game["x_change"] is not None]
    assert len(rated_games) == 20


@on_both
async def test_ttt_games_lists_open_and_recent_games(chat):
    await chat.win(LIN, ADA)
    await chat.press(KIM, await chat.start(ADA, opponent=KIM), "Cancel")
    sent = await chat.start(ADA, opponent=LIN)
    received = await chat.start(SAM, opponent=ADA)
    listing = await chat.show(ADA, "ttt games")
    assert listing.private
    assert re.search(f"<@{LIN}>\n.*your move.*/{sent.id}", listing.text)
    assert re.search(
        f"<@{SAM}>\n.*waiting for your answer.*/{received.id}.*Expires <t:", listing.text
    )
    assert f"Classic against <@{LIN}>\n-# you lost" in listing.text
    assert "decided the game" in (await chat.press(ADA, listing, "Review")).private


async def test_help_gives_every_rule(chat):
    text = (await chat.command(ADA, "ttt help")).private
    assert all(discord_board_class(mode).rule in text for mode in MODES)
    assert "`/ttt board`" in text


@on_both
async def test_challenges_can_be_turned_off_and_on(chat):
    for _ in range(2):
        state = await chat.show(LIN, "ttt challenges")
        assert state.private is True
        assert "are on" in state.text
    await chat.press(LIN, state, "Turn off")
    assert "off" in (await chat.command(LIN, "ttt challenges", allow=False)).private
    assert "turned challenges off" in (await chat.command(ADA, "tictactoe", opponent=LIN)).private
    await chat.start(LIN, opponent=ADA, mode="five")
    await chat.press(LIN, state, "Turn on")
    assert "are on" in state.text
    await chat.start(ADA, opponent=LIN, mode="classic")


@on_both
async def test_forget_leaves_only_the_opt_out_and_anonymous_seats(world, url):
    finished = await world.win(ADA, LIN)
    playing = await world.start(LIN, opponent=ADA)
    invited = await world.start(SAM, opponent=LIN)
    await world.play(playing, LIN, ADA, "A1 B2")
    rematch = finished.button_id("Rematch")
    await world.press(LIN, finished, rematch)
    await world.command(LIN, "ttt challenges", allow=False)
    await world.command(LIN, "ttt forget")
    assert len(rows(url, "ttt_records")) == 2  # nothing happens before the confirmation

    assert "opt-out" in (await forget(world, LIN)).text
    stored = everything(url)
    assert stored.pop("ttt_opt_outs") == [{"user_id": LIN}]
    assert str(LIN) not in str(stored)
    await world.tick()
    assert f"<@{ADA}> wins by resignation" in playing.text
    assert invited.text.startswith("The game ended with no result · A player erased their data ·")
    assert "2 wins" in (await world.show(ADA, "ttt stats")).text
    assert "offers" not in finished.text
    assert finished.controls == ["Review"]
    assert "can't have a rematch" in (await world.press(ADA, finished, rematch)).private
    assert "A former player" in (await world.press(ADA, finished, "Review")).private


@on_both
async def test_a_month_ranks_by_the_rating_gained_in_it(chat, clock):
    async def table(period):
        listed = await chat.cog.fetch_leaderboard(GUILD, period=period)
        return [
            (standing.place, standing.user_id, standing.gain, standing.wins) for standing in listed
        ]

    for _ in range(5):
        await chat.win(ADA, LIN)
    clock.seconds = datetime(2027, 1, 31, 23, 59, 59, tzinfo=UTC).timestamp()
    assert await table("month") == [(1, ADA, 250, 5), (2, LIN, -250, 0)]
    clock.seconds += 1
    assert await table("last-month") == [(1, ADA, 250, 5), (2, LIN, -250, 0)]
    assert "needs 1 more" in (await chat.show(SAM, "ttt leaderboard", period="month")).text
    await chat.win(SAM, KIM)
    await chat.win(EVE, 7)
    assert [row[:2] for row in await table("month")] == [(1, EVE), (1, SAM), (3, KIM), (3, 7)]
    shown = (await chat.show(KIM, "ttt leaderboard", period="month")).text
    assert f"<@{KIM}> is number 3, with a change of -{(await table('month'))[0][2]}." in shown
    assert [row[1] for row in await table("all")] == [ADA, LIN]

    await forget(chat, EVE)
    await chat.press(ADA, await chat.show(ADA, "ttt-mod remove", MODERATOR, member=7), "Remove")
    await chat.command(ADA, "ttt-mod ban", MODERATOR, member=SAM)
    assert [row[:2] for row in await table("month")] == [(1, KIM)]
    await reset(chat)
    assert await table("month") == await table("last-month") == []


async def test_a_month_s_pages_stay_in_that_month(chat):
    for member in range(1000, 1012, 2):
        await chat.win(member, member + 1)
    board = await chat.show(ADA, "ttt leaderboard", period="month")
    await chat.press(ADA, board, "Next")
    assert "This month" in board.text
    assert board.text.count("**7.**") == 2


async def reset(chat):
    """Reset the server's standings as a manager."""
    question = await chat.show(ADA, "ttt-settings", MANAGER, reset="standings")
    await chat.press(ADA, question, "Reset the standings")


@on_both
async def test_a_reset_also_resets_the_limits_on_a_pair(chat):
    for games in (9, 5):
        await reset(chat)
        for _ in range(games):
            await chat.win(ADA, LIN)
    assert [standing.rating for standing in await chat.cog.fetch_leaderboard(GUILD)] == [1250, 750]


@pytest.mark.parametrize(
    ("command", "title"), [("ttt stats", "Statistik"), ("ttt leaderboard", "Rangliste")]
)
async def test_a_private_answer_is_seen_only_by_its_member_in_their_language(world, command, title):
    await world.win(ADA, LIN)
    await world.command(ADA, "ttt-settings", MANAGER, language="fr")
    answer = await world.show(ADA, command, replace(HERE, locale="de"), private=True)
    assert answer.private
    assert title in answer.text
    assert ADA in answer.listed
    assert not (await world.show(ADA, command, private=False)).private
