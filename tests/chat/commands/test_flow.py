"""Accepting, resigning, moving a board, paces and pings."""

from dataclasses import replace

import pytest

from tests.audit import audit
from tests.chat.commands.test_limits import fill_up
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, KIM, LIN, SAM, UNJOINED
from tests.standin.server import Fault
from tests.world import LIN_WINS


@on_both
@pytest.mark.parametrize("options", [{"opponent": LIN}, {}, {"mode": "ultimate"}])
async def test_a_press_before_one_s_turn_accepts_and_makes_no_move(chat, url, options):
    board = await chat.start(ADA, **options)
    assert (await chat.press(LIN, board, "B2")).private == ""
    assert f"<@{LIN}> accepted" in board.text
    assert board.grid == "........."
    assert board.controls == ["Cancel"]
    assert rows(url, "ttt_games")[0]["moves"] == ""
    assert "not your turn" in (await chat.press(LIN, board, "B2")).private
    assert "not your game" in (await chat.press(SAM, board, "B2")).private


async def test_a_member_at_the_limit_on_open_games_cannot_accept(chat):
    await fill_up(chat, LIN)
    board = await chat.start(ADA, opponent=LIN)
    assert "open games" in (await chat.press(LIN, board, "B2")).private


@pytest.mark.parametrize("place", [HERE, GROUP_DM])
async def test_resign_asks_first_and_shows_the_result_by_the_first_press_s_token(
    world, discord, place
):
    board = await world.start(ADA, place, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    await world.wait(3600)
    asked = await world.press(LIN, board, "Resign")
    (question,) = asked.messages
    assert asked.response_type == 7
    assert question.private is True
    assert board.is_over is False
    await world.wait(600)
    discord.calls.clear()
    await world.press(LIN, question, "Yes, resign")
    assert f"<@{ADA}> wins by resignation" in board.text
    pings = ["follow_up", "channel_delete"] if place.joined else ["follow_up"]
    calls = ["token_edit", "callback", *pings, "token_edit"]  # the board, and last the question
    assert question.text == "You resigned."
    assert discord.calls == calls


@pytest.mark.parametrize("lapse", ["move", "time"])
async def test_the_question_whether_to_resign_lapses(world, lapse):
    board = await world.start_binding_game(seconds=3600)
    (question,) = (await world.press(LIN, board, "Resign")).messages
    if lapse == "move":
        await world.press(ADA, board, "C3")
    else:
        await world.wait(601)
    assert "lapsed" in (await world.press(LIN, question, "Yes, resign")).private
    assert not board.is_over


async def test_back_is_the_last_control_so_that_no_other_slides_into_its_place(chat):
    board = await chat.start(ADA, opponent=LIN, mode="ultimate")
    await chat.press(ADA, board, "B2")
    assert board.controls[-1] == "Back"


@on_both
@pytest.mark.parametrize("place", [HERE, GROUP_DM])
async def test_ttt_board_brings_a_game_down(world, clock, place):
    old = await world.start_binding_game(place)
    square = old.button_id("C3")
    deadline = f"<t:{clock() + 120}:R>"
    await world.wait(50)
    new = await world.show(LIN, "ttt board", place)
    assert new.grid == "X...O...."
    assert new.private is False
    assert new.pinged == set()
    assert new.listed == {ADA, LIN}
    assert deadline in new.text
    assert old.text.endswith(f"/{new.id})")
    assert "only just moved" in (await world.command(ADA, "ttt board", place)).private

    assert (await world.press(ADA, old, square)).private == ""
    assert new.grid == "X...O...X"
    assert old.buttons == []
    await world.wait(60)
    newest = await world.show(ADA, "ttt board", place)
    await world.wait(63)
    assert f"<@{ADA}> wins on time" in newest.text
    assert old.buttons == new.buttons == []


async def test_ttt_board_rescues_a_deleted_board_and_asks_which_of_several(world):
    assert "no open game" in (await world.command(ADA, "ttt board")).private
    await world.start_binding_game(replace(HERE, channel=7))
    (await world.start_binding_game()).deleted = True
    await world.skip(1)
    await world.start(ADA, opponent=SAM)
    question = await world.show(ADA, "ttt board")
    assert question.private is True
    assert len(question.buttons) == 2
    assert (
        "not your game"
        in (await world.press(KIM, question, question.buttons[1]["custom_id"])).private
    )
    (board,) = (await world.press(ADA, question, question.buttons[1]["custom_id"])).messages
    await world.play(board, ADA, LIN, "B1 A2 C1")
    assert board.private is False
    assert f"<@{ADA}> wins" in board.text


async def test_a_board_is_not_moved_to_where_only_one_player_sees_it(world, discord):
    board = await world.start_binding_game(UNJOINED)
    discord.force_private = True
    assert "only to you" in (await world.command(ADA, "ttt board", UNJOINED)).private
    await world.wait(123)
    assert LIN_WINS in board.text


async def test_a_moved_board_whose_first_edit_fails_catches_up(world, discord):
    await world.start_binding_game()
    discord.faults["token_edit"].append(Fault(reset=True))
    board = await world.show(ADA, "ttt board")
    await world.wait(1)
    assert board.grid == "X...O...."


@pytest.mark.parametrize(
    ("pace", "invite", "move", "pings"),
    [("blitz", 300, 20, 0), ("normal", 300, 120, 0), ("daily", 86_400, 86_400, 1)],
)
async def test_each_pace_has_its_clocks_and_pings(chat, clock, pace, invite, move, pings):
    board = await chat.start(ADA, opponent=LIN, pace=pace)
    for first, second in ((ADA, LIN), (LIN, ADA)):
        assert (pace.title() in board.text) == (pace != "normal")
        assert f"<t:{clock() + invite}:R>" in board.text
        await chat.play(board, first, second, "A1 A2")
        assert len((await chat.press(first, board, "B1")).messages) == pings
        assert f"<t:{clock() + move}:R>" in board.text
        await chat.play(board, second, first, "B2 C1 Rematch Rematch")


async def test_a_slow_offer_and_a_slow_acceptance_ping_and_an_old_board_does_not_nag(world):
    async def pinged(member):
        return [
            message.pinged for message in (await world.press(member, board, "Rematch")).messages
        ]

    board = await world.win(ADA, LIN)
    await world.wait(61)
    assert await pinged(ADA) == [{LIN}]
    await world.wait(303)
    assert await pinged(ADA) == []
    await world.wait(61)
    assert await pinged(LIN) == [{ADA}]
    await world.play(board, LIN, ADA, "A1 A2 B1 B2 C1")
    assert await pinged(ADA) == []
    assert await pinged(LIN) == []


async def test_a_lapsed_challenge_is_one_line_and_can_be_returned_days_later(world, url):
    lapsed = await world.start(ADA, opponent=LIN, mode="five", pace="blitz")
    await world.wait(303)
    assert len(lapsed.text.splitlines()) == 1
    assert lapsed.controls == ["Challenge back"]
    await world.wait(3 * 86_400)
    assert "for your opponent" in (await world.press(ADA, lapsed, "Challenge back")).private
    assert "not your game" in (await world.press(SAM, lapsed, "Challenge back")).private
    (board,) = (await world.press(LIN, lapsed, "Challenge back")).messages
    assert board.pinged == {ADA}
    assert len(board.grid) == 25
    assert "Blitz" in board.text
    assert "still waiting" in (await world.press(LIN, lapsed, "Challenge back")).private
    await world.command(ADA, "ttt challenges", allow=False)
    assert "challenges off" in (await world.press(LIN, lapsed, "Challenge back")).private
    assert (await world.press(LIN, board, "A1")).private == ""


async def test_nobody_loses_to_the_computer_on_time(world, url):
    board = await world.start(ADA, level="easy", pace="blitz")
    await world.press(ADA, board, "A1")
    await world.wait(86_402)
    assert not board.is_over
    await world.wait(1)
    assert "no result" in board.text
    assert rows(url, "ttt_records") == []


@on_both
async def test_the_longest_idle_game_against_the_computer_gives_up_its_place(world, url):
    boards = []
    for _ in range(10):
        boards.append(await world.start(ADA, level="easy"))
        await world.skip(1)
    await world.press(ADA, boards[0], "A1")
    await world.start(ADA, opponent=LIN)
    await world.press(ADA, await world.start(SAM, opponent=ADA), "A1")
    await world.tick()
    assert [n for n, board in enumerate(boards) if "no result" in board.text] == [1, 2]
    audit(url)
