"""Answers say what happened, and every question can be refused."""

from dataclasses import replace

import pytest
from discord import Permissions

from tests.databases import everything, on_both
from tests.standin.payloads import ADA, BOT, HERE, LIN, MANAGER, MODERATOR, OTHER_BOT, SAM, UNJOINED
from tictactoe_bot.game.refusals import Why
from tictactoe_bot.store import bans


async def test_every_question_takes_no_for_an_answer(world, url):
    await world.win(ADA, LIN)
    (resign,) = (await world.press(ADA, await world.start_binding_game(), "Resign")).messages
    before = everything(url)
    for question in (
        resign,
        await world.show(ADA, "ttt forget"),
        await world.show(ADA, "ttt-mod remove", MODERATOR, member=LIN),
        await world.show(ADA, "ttt-settings", MANAGER, reset="standings"),
    ):
        await world.press(ADA, question, "No")
        assert question.text == "Nothing was changed."
        assert question.buttons == []
    assert everything(url) == before


async def test_moderators_are_told_of_the_wrong_member_and_can_list_the_bans(chat):
    await chat.command(ADA, "ttt-mod ban", MODERATOR, member=LIN)
    for name, text in ("unban", "is not banned"), ("remove", "has no ratings"):
        assert text in (await chat.command(ADA, f"ttt-mod {name}", MODERATOR, member=SAM)).private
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
    assert "1 day" in shown.text
    assert "1 hour 30 minutes" in shown.text


async def test_each_name_keeps_its_own_line_whoever_is_to_move(chat):
    board = await chat.start(ADA, opponent=LIN)
    for member, square in (ADA, "A1"), (LIN, "B2"), (ADA, "C3"):
        await chat.press(member, board, square)
        assert [line.count("<@") for line in board.text.splitlines()] == [1, 1, 0, 0]
        assert board.players == [ADA, LIN]


async def test_help_covers_how_to_play_and_to_moderate(chat):
    text = (await chat.command(ADA, "ttt help", MODERATOR)).private
    for topic in ("open challenge", "Blitz", "Master", "clock", "Review", "rated", "/ttt-mod ban"):
        assert topic in text


ADMINISTRATOR = Permissions(administrator=True).value


@pytest.mark.parametrize(
    ("place", "listed"),
    [
        (HERE, []),
        (MODERATOR, ["/ttt-mod"]),
        (MANAGER, ["/ttt-settings"]),
        (replace(HERE, permissions=ADMINISTRATOR), ["/ttt-mod", "/ttt-settings"]),
        (replace(UNJOINED, permissions=ADMINISTRATOR), []),
    ],
)
async def test_help_lists_only_the_commands_that_a_member_can_use(chat, place, listed):
    text = (await chat.command(ADA, "ttt help", place)).private
    assert [name for name in ("/ttt-mod", "/ttt-settings") if name in text] == listed
    assert ("/ttt leaderboard" in text) == place.joined


@pytest.mark.parametrize("bot", [BOT, OTHER_BOT])
async def test_every_command_that_takes_a_member_refuses_a_bot(world, url, bot):
    before = everything(url)
    commands = [
        command.qualified_name
        for command in world.bot.tree.walk_commands()
        if "member" in [option.name for option in getattr(command, "parameters", ())]
    ]
    assert len(commands) >= 5
    for name in commands:
        assert "is a bot" in (await world.command(ADA, name, MODERATOR, member=bot)).private
    assert everything(url) == before


async def test_a_bot_that_an_earlier_release_banned_can_be_unbanned(chat):
    await chat.app.db.run(bans.set_banned, HERE.guild, BOT, True)
    assert "can play" in (await chat.command(ADA, "ttt-mod unban", MODERATOR, member=BOT)).private


async def moderate(world, name, member):
    """Use a /ttt-mod command on the member, and return the text of the private answer."""
    return (await world.command(ADA, f"ttt-mod {name}", MODERATOR, member=member)).private


@on_both
async def test_a_ban_names_the_moderator_s_own_game_which_then_offers_no_rematch(world):
    finished = await world.win(ADA, LIN)
    board = await world.start_binding_game()
    own_game = (await moderate(world, "ban", LIN)).splitlines()[1]
    assert "go on" in own_game
    assert own_game.endswith(f"/{board.id}")
    await world.play(board, ADA, LIN, "B1 A2 C1")
    assert board.controls == ["Review"]
    assert "can't play" in (await world.press(ADA, finished, "Rematch")).private
    assert "offers" not in finished.text


@on_both
@pytest.mark.parametrize("offerer", [LIN, SAM])
async def test_a_ban_withdraws_an_offer_of_a_rematch(world, offerer):
    board = await world.win(SAM, LIN)
    await world.press(offerer, board, "Rematch")
    assert await moderate(world, "ban", LIN) == f"<@{LIN}> can no longer play in this server."
    assert "offers" not in board.text
    assert board.controls == ["Review"]


async def test_an_offer_that_a_ban_has_not_yet_withdrawn_cannot_be_accepted(chat):
    board = await chat.win(SAM, LIN)
    await chat.press(LIN, board, "Rematch")
    await chat.app.db.run(bans.set_banned, HERE.guild, LIN, True)
    assert "can't play" in (await chat.press(SAM, board, "Rematch")).private


async def test_a_banned_member_s_challenge_cannot_be_accepted(world):
    board = await world.start(LIN, opponent=ADA)
    await moderate(world, "ban", LIN)
    assert "can't play" in (await world.press(ADA, board, "A1")).private


async def test_a_moderator_is_told_what_was_done_and_no_more(world):
    assert "no open game here, so nothing was changed" in await moderate(world, "end", LIN)
    await world.win(LIN, SAM)
    await world.start(LIN, opponent=SAM)
    assert await moderate(world, "end", LIN) == "Games ended with no result: 1."
    await moderate(world, "ban", LIN)
    assert await moderate(world, "ban", LIN) == f"<@{LIN}> was already banned here."


async def test_erasing_standings_says_that_puzzles_remain(world):
    await world.win(ADA, LIN)
    for question in (
        await world.show(ADA, "ttt-mod remove", MODERATOR, member=LIN),
        await world.show(ADA, "ttt-settings", MANAGER, reset="standings"),
    ):
        assert "Puzzles" in question.text
        await world.press(ADA, question, question.controls[0])
        assert question.buttons == []
        assert "Puzzles" in question.text


async def test_settings_that_come_with_a_reset_are_shown_and_no_is_only_about_the_reset(world):
    answer = await world.command(ADA, "ttt-settings", MANAGER, reset="standings", colour="00ff00")
    settings, question = answer.messages
    await world.press(ADA, question, "No")
    assert "#00FF00" in settings.text
    assert question.text == "The standings were not reset."


async def test_the_settings_say_that_ultimate_ignores_marks(chat):
    shown = await chat.show(ADA, "ttt-settings", MANAGER, x_mark="🐱")
    assert "Ultimate always shows X and O" in shown.text


async def test_a_month_shows_changes_and_says_when_it_ends(chat, clock):
    february = "<t:1801440000:R>"
    await chat.win(ADA, LIN)
    text = (await chat.show(ADA, "ttt leaderboard", period="month")).text
    assert f"<@{LIN}> · change **-105**" in text
    assert f"Ends {february}" in text
    clock.seconds += 20 * 86_400
    text = (await chat.show(ADA, "ttt leaderboard", period="last-month")).text
    assert f"Ended {february}" in text
    assert "<t:" not in (await chat.show(ADA, "ttt leaderboard")).text


async def test_the_daily_limit_on_rated_games_says_when_it_ends(chat, clock):
    for number in range(11):
        winner, loser = (ADA, LIN) if number % 2 else (LIN, ADA)
        board = await chat.win(winner, loser)
    assert "daily limit" in board.text
    assert f"<t:{clock() + 16 * 3600}:R>" in board.text


@on_both
async def test_an_offer_of_a_rematch_is_among_both_players_games(world):
    board = await world.win(ADA, LIN)
    await world.press(ADA, board, "Rematch")
    for member, state in (ADA, "not answered yet"), (LIN, "**waiting for your answer**"):
        listed = (await world.command(member, "ttt games")).private.splitlines()
        assert listed[1].startswith("Rematch · Classic against")
        assert state in listed[2]
        assert f"/{board.id}) · Expires" in listed[2]
    await world.wait(303)
    assert "Rematch" not in (await world.command(LIN, "ttt games")).private
