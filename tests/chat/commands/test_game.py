"""A game between two members, through mocked interactions."""

import asyncio
from dataclasses import replace

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, HERE, LIN, OTHER_BOT, SAM
from tictactoe_bot.store.tables import games

GREEN = 3


async def test_the_reply_is_the_board_and_pings_only_the_opponent(chat, clock):
    board = await chat.start(ADA, opponent=LIN)
    assert not board.private
    assert board.pinged == {LIN}
    assert board.text.splitlines() == [
        f"❌ **<@{ADA}> to move**",
        f"⭕ <@{LIN}> is invited",
        "-# Press a square to accept",
        f"-# Expires <t:{clock() + 300}:R>",
    ]
    assert board.grid == "........."
    assert board.controls == ["Cancel"]


async def test_once_both_have_moved_the_move_clock_runs_and_resign_appears(chat, clock):
    board = await chat.start(ADA, opponent=LIN)
    ids = [square["custom_id"] for square in board.squares]
    await chat.play(board, ADA, LIN, "A1 B2")
    assert board.grid == "X...O...."
    assert not any(square["disabled"] for square in board.squares)
    assert [square["custom_id"] for square in board.squares] == ids
    assert f"<t:{clock() + 120}:R>" in board.text
    assert "accept" not in board.text
    assert board.controls == ["Resign"]


@on_both
async def test_a_win_shows_its_line_in_green(chat):
    board = await chat.win(ADA, LIN)
    assert [line for line in board.text.splitlines() if "wins" in line] == [f"**<@{ADA}> wins**"]
    assert [square["style"] == GREEN for square in board.squares] == [True] * 3 + [False] * 6
    assert [square["disabled"] for square in board.squares] == [False] * 3 + [True] * 6


async def test_a_full_board_with_no_line_is_a_tie(chat):
    board = await chat.start(ADA, opponent=LIN)
    await chat.play(board, ADA, LIN, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    assert "It's a tie" in board.text
    assert "wins" not in board.text


async def test_the_challenger_chooses_who_moves_first(chat, monkeypatch):
    board = await chat.start(ADA, opponent=LIN, first="opponent")
    assert board.players == [LIN, ADA]
    for opponent, chance, first in ((SAM, 0.9, SAM), (SAM + 1, 0.1, ADA)):
        monkeypatch.setattr("random.random", lambda chance=chance: chance)
        board = await chat.start(ADA, opponent=opponent, first="random")
        assert board.players[0] == first


async def test_each_refused_press_names_its_cause_and_changes_nothing(chat, url):
    board = await chat.start(ADA, opponent=LIN)
    taken = board.button_id("A1")
    free = board.button_id("C3")
    decline = board.button_id("Cancel")
    await chat.play(board, ADA, LIN, "A1 B2")
    before = rows(url, "ttt_games")
    for member, button, cause in (
        (LIN, free, "not your turn"),
        (SAM, free, "not your game"),
        (SAM, "Resign", "not your game"),
        (ADA, taken, "square is taken"),
        (LIN, decline, "press Resign"),
    ):
        assert cause in (await chat.press(member, board, button)).private
    assert rows(url, "ttt_games") == before
    await chat.resign(ADA, board)
    assert f"<@{LIN}> wins by resignation" in board.text
    assert "game is over" in (await chat.press(ADA, board, free)).private


@pytest.mark.parametrize(("member", "word"), [(LIN, "declined"), (ADA, "withdrew")])
async def test_declining_and_withdrawing_leave_no_record(chat, url, member, word):
    board = await chat.start(ADA, opponent=LIN)
    await chat.press(ADA, board, "A1")
    assert "not your game" in (await chat.press(SAM, board, "Cancel")).private
    await chat.press(member, board, "Cancel")
    assert f"<@{member}> {word} the challenge" in board.text
    assert "wins" not in board.text
    assert board.controls == []
    assert rows(url, "ttt_records") == []


@pytest.mark.parametrize(("opponent", "cause"), [(ADA, "yourself"), (OTHER_BOT, "Other bots")])
async def test_impossible_opponents_leave_nothing_behind(chat, url, opponent, cause):
    assert cause in (await chat.command(ADA, "tictactoe", opponent=opponent)).private
    assert rows(url, "ttt_games") == []


@on_both
async def test_three_presses_at_once_make_one_move_and_get_three_answers(chat):
    board = await chat.start(ADA, opponent=LIN)
    answers = await asyncio.gather(
        *(chat.press(ADA, board, square) for square in ("A1", "B1", "C1"))
    )
    assert board.grid == "X........"
    assert ["not your turn" in answer.private for answer in answers] == [False, True, True]


async def test_a_slow_move_pings_the_next_player_with_a_link(chat, clock):
    board = await chat.start(ADA, opponent=LIN)
    await chat.play(board, ADA, LIN, "A1 B2")
    clock.seconds += 60
    assert (await chat.press(ADA, board, "B1")).messages == []
    clock.seconds += 61
    (ping,) = (await chat.press(LIN, board, "A2")).messages
    assert ping.pinged == {ADA}
    assert ping.text.endswith(
        f"https://discord.com/channels/{HERE.guild}/{HERE.channel}/{board.id}"
    )
    clock.seconds += 61
    (ping,) = (await chat.press(ADA, board, "C1")).messages
    assert ping.pinged == {LIN}
    assert "game is over" in ping.text


async def test_games_share_a_channel_and_are_bound_to_it(chat):
    first = await chat.start(ADA, opponent=LIN)
    second = await chat.start(LIN, replace(HERE, thread=True), opponent=ADA, pace="blitz")
    await chat.press(ADA, first, "A1")
    await chat.press(LIN, second, "C3")
    assert first.grid == "X........"
    assert second.grid == "........X"
    answer = await chat.press(LIN, first, "B2", replace(HERE, channel=7))
    assert "another message" in answer.private
    assert "another message" in (await chat.press(LIN, second, first.button_id("B2"))).private


@pytest.mark.parametrize(
    "damaged",
    [
        "ttt:",
        "ttt:move:{game}",
        "ttt:move:{game}:9",
        "ttt:move:{game}:-1",
        "ttt:move:{game}:٣",
        "ttt:move:{game}:0:0:0",
        "ttt:move:9999999999999999999:0",
        "ttt:pick:{game}:0:0",
        "ttt:dance:{game}",
        "ttt:page-chess:1:0",
        "ttt:forget:1",
    ],
)
async def test_a_damaged_id_gets_a_private_answer(chat, damaged):
    board = await chat.start(ADA, opponent=LIN)
    game = board.button_id("A1").split(":")[2]
    assert "recognise" in (await chat.press(ADA, board, damaged.format(game=game))).private
    assert board.grid == "........."


async def test_a_press_on_a_game_that_no_longer_exists_is_explained(chat):
    board = await chat.start(ADA, opponent=LIN)
    assert "no longer exists" in (await chat.press(ADA, board, "ttt:move:5:0")).private


@pytest.mark.logs_errors
async def test_a_fault_gets_a_private_answer_and_one_log_entry(chat, url, caplog):
    board = await chat.start(ADA, opponent=LIN)
    game = rows(url, "ttt_games")[0]["id"]
    await chat.app.db.run(
        lambda tx: tx.execute(games.update().filter_by(id=game).values({"moves": "garbage"}))
    )
    caplog.clear()
    assert "went wrong" in (await chat.press(ADA, board, "A1")).private
    assert len(caplog.records) == 1
