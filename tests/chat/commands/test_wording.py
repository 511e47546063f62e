"""Answers say what happened, and every question can be refused."""

import pytest

from bot.game.refusals import Why
from tests.databases import everything
from tests.standin.payloads import ADA, LIN, MANAGER, MODERATOR, SAM


async def test_every_question_takes_no_for_an_answer(world, url):
    await world.win(ADA, LIN)
    (resign,) = (await world.press(ADA, await world.under_way(), "Resign")).messages
    before = everything(url)
    for question in (
        resign,
        await world.show(ADA, "ttt forget"),
        await world.show(ADA, "ttt-mod remove", MODERATOR, member=LIN),
        await world.show(ADA, "ttt-settings", MANAGER, reset="standings"),
    ):
        await world.press(ADA, question, "No")
        assert (question.text, question.buttons) == ("Nothing was changed.", [])
    assert everything(url) == before


async def test_moderators_are_told_of_the_wrong_member_and_can_list_the_bans(chat):
    await chat.command(ADA, "ttt-mod ban", MODERATOR, member=LIN)
    for name, words in ("unban", "is not banned"), ("remove", "has no ratings"):
        assert words in (await chat.command(ADA, f"ttt-mod {name}", MODERATOR, member=SAM)).private
    assert (await chat.command(ADA, "ttt-mod bans", MODERATOR)).private.endswith(f"1\n<@{LIN}>")
    assert (await chat.command(ADA, "ttt-mod bans")).private == Why.NOT_A_MODERATOR.value


@pytest.mark.parametrize("mark", [{"x_mark": "⭕"}, {"o_mark": ":x:"}])
async def test_a_mark_may_not_look_like_the_other_side_s_usual_one(chat, mark):
    async def change(**options):
        return (await chat.command(ADA, "ttt-settings", MANAGER, **options)).private

    assert await change(**mark) == Why.SAME_MARKS.value
    assert "Settings" in await change(x_mark="⭕", o_mark="❌")
    assert await change(reset="o_mark") == Why.SAME_MARKS.value


async def test_long_clocks_read_in_hours_and_days(chat):
    shown = await chat.show(ADA, "ttt-settings", MANAGER, move_seconds=86_400, invite_seconds=5400)
    assert ("1 day" in shown.text, "1 hour 30 minutes" in shown.text) == (True, True)


async def test_each_name_keeps_its_own_line_whoever_is_to_move(chat):
    board = await chat.start(ADA, opponent=LIN)
    for member, square in (ADA, "A1"), (LIN, "B2"), (ADA, "C3"):
        await chat.press(member, board, square)
        assert [line.count("<@") for line in board.text.splitlines()] == [1, 1, 0, 0]
        assert board.players == [ADA, LIN]


async def test_help_covers_how_to_play_and_to_moderate(chat):
    words = (await chat.command(ADA, "ttt help")).private
    for topic in ("open challenge", "Blitz", "Master", "clock", "Review", "rated", "/ttt-mod ban"):
        assert topic in words
