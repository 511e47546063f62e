"""A cup's games: who meets whom, ties, walkovers, and the end."""

from dataclasses import replace

import pytest

from tests.audit import audit
from tests.cups import (
    O_WINS,
    ORGANISER,
    TIE,
    X_WINS,
    announcements,
    bracket_text,
    confirm,
    live_boards,
    open_cup,
    play_only_game,
    public_messages,
    start_cup,
    went_through,
)
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, EVE, EVENTS_MANAGER, HERE, LIN, MANAGER, MODERATOR, SAM

VANISHING_TIE = "A1 B1 C1 B2 A2 C2 B3 A3 " * 7 + "A1 B1 C1 B2"  # 60 moves with no line


@on_both
async def test_a_cup_of_three_is_played_to_its_end(world, discord, url, events):
    cup = await start_cup(world, ADA, LIN, SAM, name="Friday cup")
    (semi,) = live_boards(discord)
    assert semi.players == [LIN, SAM]
    assert semi.pinged == {LIN, SAM}
    assert "🏆 Friday cup\n-# Semi-finals" in semi.text
    assert (semi.linked_ids, cup.linked_ids) == ([cup.id], [semi.id])
    assert f"Bye: <@{ADA}>" in cup.text
    assert f"<@{ADA}> vs ?" in cup.text

    await world.play(semi, LIN, SAM, O_WINS)
    assert "Ratings" in semi.text
    assert semi.controls == ["Review"]
    (final,) = live_boards(discord)
    assert final.players == [ADA, SAM]
    assert went_through(SAM, LIN) in bracket_text(cup)
    assert cup.linked_ids == [final.id]

    await world.play(final, ADA, SAM, X_WINS)
    (announcement,) = announcements(discord)
    assert f"<@{ADA}> wins the cup!" in announcement.text
    assert (announcement.pinged, announcement.linked_ids) == ({ADA}, [cup.id])
    assert went_through(ADA, SAM) in bracket_text(cup)
    assert cup.buttons == []
    assert public_messages(discord) == [cup, semi, final, announcement]

    first, second = [game["id"] for game in sorted(audit(url), key=lambda game: game["ended_at"])]
    assert sorted(events) == sorted(
        (name, game_id) for name in ("start", "end") for game_id in (first, second)
    )
    assert rows(url, "ttt_cups") == rows(url, "ttt_posts") == []


async def test_a_host_hears_of_a_game_once_its_board_is_posted(world, discord):
    heard = []

    @world.bot.listen()
    async def on_tictactoe_start(game):
        heard.append((game.x_id, game.o_id, game.state, game.message_id))

    await start_cup(world, ADA, LIN)
    assert heard == [(ADA, LIN, "playing", live_boards(discord)[0].id)]


async def test_seeds_go_by_rating_in_the_mode_and_then_by_joining(world, discord):
    await world.win(EVE, ADA)
    await start_cup(world, ADA, SAM, LIN, EVE)
    assert [board.players for board in live_boards(discord)] == [[EVE, ADA], [SAM, LIN]]
    await confirm(world, ORGANISER, await world.show(ORGANISER, "ttt-cup cancel"))
    await start_cup(world, ADA, SAM, LIN, EVE, mode="five")
    assert [board.players for board in live_boards(discord)] == [[ADA, EVE], [SAM, LIN]]


async def test_after_two_ties_vanishing_decides_and_its_tie_goes_to_o(world, discord):
    await start_cup(world, ADA, LIN)
    first = await play_only_game(world, TIE)
    (second,) = live_boards(discord)
    assert "one game of Vanishing decides" in second.text
    await play_only_game(world, TIE)
    (decider,) = live_boards(discord)
    assert "Vanishing" in decider.text
    assert f"If it is a tie, <@{LIN}> goes through" in decider.text
    assert [board.players for board in (first, second, decider)] == [
        [ADA, LIN],
        [LIN, ADA],
        [ADA, LIN],
    ]
    await play_only_game(world, VANISHING_TIE)
    assert "It's a tie" in decider.text
    assert f"<@{LIN}> wins the cup" in announcements(discord)[0].text


async def test_a_player_who_does_not_turn_up_loses_on_time(world, discord):
    await start_cup(world, ADA, LIN)
    (board,) = live_boards(discord)
    await world.assert_runs_out_in(board, 300)
    assert f"<@{LIN}> wins the cup" in announcements(discord)[0].text


async def leave(world, cup, member):
    (question,) = (await world.press(member, cup, "Leave")).messages
    assert "walkover" not in cup.text
    assert "have left" in (await confirm(world, member, question)).text


async def remove(world, cup, member):
    await world.command(ORGANISER, "ttt-cup remove", member=member)


async def ban(world, cup, member):
    await world.command(ORGANISER, "ttt-mod ban", MODERATOR, member=member)


async def forget(world, cup, member):
    await confirm(world, member, await world.show(member, "ttt forget"))
    assert str(member) not in cup.text


@on_both
@pytest.mark.parametrize(
    ("way_out", "board_says"),
    [
        (leave, "wins by resignation"),
        (remove, "A player is out of the cup"),
        (ban, "A moderator ended it"),
        (forget, "wins by resignation"),
    ],
)
async def test_a_player_who_goes_out_gives_a_walkover(world, discord, way_out, board_says):
    cup = await start_cup(world, ADA, LIN, SAM)
    semi = await play_only_game(world, "A1 B2")
    await way_out(world, cup, LIN)
    assert board_says in semi.text
    assert f"✅ <@{SAM}> vs" in cup.text
    assert "walkover" in cup.text
    assert [final.players for final in live_boards(discord)] == [[ADA, SAM]]


@pytest.mark.parametrize("way_out", [leave, remove, ban, forget])
async def test_so_does_one_who_is_waiting_for_an_opponent(world, discord, way_out):
    cup = await start_cup(world, ADA, LIN, SAM)
    await way_out(world, cup, ADA)
    await play_only_game(world)
    assert live_boards(discord) == []
    assert f"<@{LIN}> wins the cup" in announcements(discord)[0].text


async def test_a_player_who_has_lost_cannot_leave(world):
    cup = await start_cup(world, ADA, LIN, SAM)
    await play_only_game(world)
    assert "not in this cup" in (await world.press(SAM, cup, "Leave")).private


async def test_after_three_games_with_no_result_the_better_seed_goes_through(world, discord):
    cup = await start_cup(world, ADA, LIN)
    for _ in range(3):
        assert [board.players for board in live_boards(discord)] == [[ADA, LIN]]
        await world.command(SAM, "ttt-mod end", MODERATOR, member=ADA)
    assert live_boards(discord) == []
    assert went_through(ADA, LIN) + " · on seeding" in bracket_text(cup)
    assert f"<@{ADA}> wins the cup" in announcements(discord)[0].text


async def test_the_bracket_follows_a_board_that_is_moved(world, discord):
    cup = await start_cup(world, ADA, LIN)
    moved = await world.show(ADA, "ttt board")
    assert cup.linked_ids == [moved.id]
    assert moved.linked_ids == [cup.id]


async def test_a_cup_of_64_links_every_live_game_and_ends(world, discord, url):
    players = [ADA + number for number in range(100, 164)]
    cup = await start_cup(world, *players, name="_" * 50)
    games = 0
    while boards := live_boards(discord):
        assert sorted(cup.linked_ids) == sorted(board.id for board in boards)
        assert {player for board in boards for player in board.players} <= cup.listed
        await world.resign(boards[0].players[1], boards[0])
        games += 1
    assert games == 63
    assert f"<@{players[0]}> wins the cup" in announcements(discord)[0].text


async def test_stats_count_cups_until_the_standings_are_erased(world):
    async def win_a_cup():
        cup = await start_cup(world, ADA, LIN)
        await remove(world, cup, LIN)

    await win_a_cup()
    await win_a_cup()
    assert "Cups won: 2" in (await world.show(ADA, "ttt stats")).text
    assert "Cups won" not in (await world.show(LIN, "ttt stats")).text
    assert "Cups won" not in (await world.show(ADA, "ttt stats", replace(HERE, guild=5))).text
    await confirm(world, SAM, await world.show(SAM, "ttt-mod remove", MODERATOR, member=ADA))
    await win_a_cup()
    assert "Cups won: 1" in (await world.show(ADA, "ttt stats")).text
    await confirm(world, SAM, await world.show(SAM, "ttt-settings", MANAGER, reset="standings"))
    assert "Cups won" not in (await world.show(ADA, "ttt stats")).text


async def test_the_help_explains_cups_and_lists_the_commands_for_a_manager(chat):
    for_member = (await chat.show(ADA, "ttt help")).text
    assert "A tie is replayed" in for_member
    assert "ttt-cup cancel" not in for_member
    assert "ttt-cup cancel" in (await chat.show(ADA, "ttt help", EVENTS_MANAGER)).text


async def test_a_cup_outlives_its_organiser_s_data(world, discord, url):
    cup = await open_cup(world, ADA, LIN)
    await forget(world, cup, ORGANISER)
    assert str(ORGANISER) not in str(rows(url, "ttt_cups"))
    await world.wait(600)
    assert len(live_boards(discord)) == 1
