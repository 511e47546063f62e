"""Two people who want a game get one game, and nobody challenges an empty chair."""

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
    [({"opponent": LIN}, {"opponent": ADA}), ({}, {}), ({}, {"opponent": ADA})],
)
async def test_a_matching_command_accepts_the_waiting_challenge(world, url, asked, answered):
    board = await world.start(ADA, **asked)
    notice = await world.show(LIN, "tictactoe", **answered)
    assert (notice.private, notice.pinged, notice.text.endswith(f"/{board.id}")) == (
        False,
        {ADA},
        True,
    )
    assert f"<@{LIN}> accepted" in board.text
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert [game["ending"] for game in rows(url, "games")] == ["line"]


async def test_any_other_command_starts_a_game_of_its_own(chat, url):
    await chat.start(ADA)
    await chat.start(ADA)
    await chat.start(LIN, mode="five")
    await chat.start(LIN, pace="blitz")
    await chat.start(LIN, replace(HERE, channel=7))
    await chat.start(SAM, opponent=KIM)
    await chat.start(7, opponent=SAM)
    assert not any(game["accepted_at"] for game in rows(url, "games"))


@on_both
async def test_of_two_who_answer_at_once_one_joins_and_one_starts_afresh(chat, url):
    await chat.start(ADA)
    answers = await asyncio.gather(*(chat.show(member, "tictactoe") for member in (LIN, SAM)))
    assert sorted(bool(answer.squares) for answer in answers) == [False, True]
    assert len(rows(url, "games")) == 2


async def test_a_host_s_game_is_never_joined_and_seat_checks_still_run(chat):
    interaction, _ = chat._interaction(ADA, HERE)
    await chat.cog.challenge(interaction, note="For 10 coins")
    board = await chat.start(LIN)

    @chat.cog.seat_check
    def refuse(interaction, game):
        raise app_commands.CheckFailure(f"Not against {game.x_id}")

    assert (await chat.command(SAM, "tictactoe")).private == f"Not against {LIN}"
    assert "Waiting for an opponent" in board.text


@pytest.mark.parametrize(("theirs", "cause"), [(None, "not in this server"), (0, "can't see this")])
async def test_an_opponent_who_cannot_answer_is_refused(world, url, theirs, cause):
    place = replace(SEEING, others=theirs)
    assert cause in (await world.command(ADA, "tictactoe", place, opponent=LIN)).private
    assert cause in (await world.command(ADA, "Play tic-tac-toe", place, target=LIN)).private
    assert rows(url, "games") == []
    await world.start(ADA, replace(UNJOINED, others=theirs), opponent=LIN)  # Discord doesn't say
    await world.start(SAM, SEEING, opponent=LIN)
