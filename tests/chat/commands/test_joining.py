"""Two people who want a game get one game, and nobody challenges a member who can't answer."""

import asyncio
from dataclasses import replace

import pytest
from discord import Permissions, app_commands

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, HERE, KIM, LIN, MEMBER, SAM, UNJOINED

SEEING = replace(HERE, permissions=(MEMBER | Permissions(view_channel=True)).value)


@on_both
@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ({"opponent": LIN}, {"opponent": ADA}),
        ({}, {}),
        ({}, {"opponent": ADA}),
        ({"opponent": LIN}, {}),
        ({"opponent": LIN, "pace": "blitz"}, {"opponent": ADA}),
        ({"pace": "daily"}, {"mode": "classic", "first": "opponent"}),
        ({}, {"pace": "normal", "first": "random"}),
    ],
)
async def test_a_matching_command_accepts_the_waiting_challenge(world, url, asked, answered):
    board = await world.start(ADA, **asked)
    notice = await world.show(LIN, "tictactoe", **answered)
    assert notice.private is False
    assert notice.pinged == {ADA}
    assert notice.text.endswith(f"/{board.id}")
    assert f"<@{LIN}> accepted" in board.text
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert [game["ending"] for game in rows(url, "ttt_games")] == ["line"]


async def test_a_command_that_matches_no_waiting_challenge_starts_a_game_of_its_own(chat, url):
    await chat.start(ADA)
    await chat.start(ADA)
    await chat.start(LIN, mode="five")
    await chat.start(LIN, pace="blitz")
    await chat.start(LIN, replace(HERE, channel=7))
    await chat.start(KIM, opponent=ADA, first="me")
    await chat.start(SAM, opponent=KIM)
    await chat.start(7, opponent=SAM)
    assert not any(game["accepted_at"] for game in rows(url, "ttt_games"))


async def test_a_bare_command_takes_a_challenge_to_its_caller_first_in_any_mode(chat):
    for_anyone = await chat.start(SAM)
    for_lin = await chat.start(ADA, opponent=LIN, mode="five")
    await chat.command(LIN, "tictactoe")
    assert "accepted" in for_lin.text
    assert "accepted" not in for_anyone.text


@pytest.mark.parametrize("options", [{}, {"opponent": LIN}])
async def test_picking_a_small_board_takes_the_seat(world, events, options):
    board = await world.start(ADA, mode="ultimate", first="opponent", **options)
    await world.press(LIN, board, "B2")
    assert board.players == [LIN, ADA]
    assert "in board B2" in board.text
    assert [name for name, _ in events] == ["start"]
    for button in "A1", "Back":
        assert "not your game" in (await world.press(SAM, board, button)).private


@pytest.mark.parametrize("options", [{}, {"opponent": LIN}])
async def test_a_challenge_at_ultimate_tells_each_side_what_to_press(chat, options):
    board = await chat.start(ADA, mode="ultimate", **options)
    to_accept = "Press a square to accept" if options else "press a square to join"
    assert "a board, then a square" in board.text
    assert to_accept in board.text
    await chat.press(ADA, board, "B2")
    assert board.text.splitlines()[2] == "-# Pick a square in board B2"
    assert to_accept in board.text


@pytest.mark.parametrize("place", [SEEING, UNJOINED])
async def test_an_opponent_who_is_timed_out_is_refused_until_that_ends(world, url, clock, place):
    place = replace(place, others_timed_out_until="2027-01-15T08:10:00+00:00")
    refusal = (await world.command(ADA, "tictactoe", place, opponent=LIN)).private
    assert "timed out" in refusal
    assert f"<t:{clock() + 600}:R>" in refusal
    assert rows(url, "ttt_games") == []
    await world.start(SAM, replace(place, others=Permissions(administrator=True).value), opponent=7)
    await world.wait(600)
    await world.start(ADA, place, opponent=LIN)


@pytest.mark.parametrize("options", [{}, {"opponent": LIN}])
@pytest.mark.parametrize("leaver", [ADA, LIN, None])
async def test_a_challenge_that_was_accepted_is_not_held_against_its_author(
    world, url, options, leaver
):
    board = await world.start(ADA, **options)
    await world.press(LIN, board, "A1")
    if leaver:
        await world.press(leaver, board, "Cancel")
    else:
        await world.wait(303)
    assert (f"<@{leaver}> cancelled the game" if leaver else "never made a first") in board.text
    assert rows(url, "ttt_counters") == []
    await world.start(ADA, opponent=LIN)


@on_both
async def test_of_two_who_answer_at_once_one_joins_and_one_starts_afresh(chat, url):
    await chat.start(ADA)
    answers = await asyncio.gather(*(chat.show(member, "tictactoe") for member in (LIN, SAM)))
    assert sorted(bool(answer.squares) for answer in answers) == [False, True]
    assert len(rows(url, "ttt_games")) == 2


async def test_a_host_s_game_is_never_joined_and_seat_checks_still_run(chat):
    interaction, _ = chat._interaction(ADA, HERE)
    await chat.cog.challenge(interaction, note="For 10 coins")
    board = await chat.start(LIN)

    @chat.cog.seat_check
    def refuse(interaction, game):
        raise app_commands.CheckFailure(f"Not against {game.x_id}")

    assert (await chat.command(SAM, "tictactoe")).private == f"Not against {LIN}"
    assert "Waiting for an opponent" in board.text


@pytest.mark.parametrize(
    ("opponent_permissions", "cause"), [(None, "not in this server"), (0, "can't see this")]
)
async def test_an_opponent_who_cannot_answer_is_refused(world, url, opponent_permissions, cause):
    place = replace(SEEING, others=opponent_permissions)
    assert cause in (await world.command(ADA, "tictactoe", place, opponent=LIN)).private
    assert cause in (await world.command(ADA, "Play tic-tac-toe", place, target=LIN)).private
    assert rows(url, "ttt_games") == []
    # In a server that the bot has not joined, Discord doesn't say what the opponent may do.
    await world.start(ADA, replace(UNJOINED, others=opponent_permissions), opponent=LIN)
    await world.start(SAM, SEEING, opponent=LIN)
