"""The daily post: what it shows, its buttons, and how it follows the days and the standings."""

from io import BytesIO
from unittest.mock import patch

import pytest
from PIL import Image

from tests.channels import (
    DAY,
    GAMES,
    MINUTE,
    configure,
    daily_posts,
    messages_in,
    pass_midnight,
    seconds_to_midnight,
    set_channel,
    the_post,
)
from tests.cups import confirm, public_messages
from tests.databases import count_in_files, on_both, rows
from tests.standin.payloads import ADA, BOT, EVE, GUILD, KIM, LIN, MANAGER, MODERATOR, SAM, Place
from tictactoe_bot.locales.names import CommandNames

OTHER_CHANNEL = GAMES + 1
TODAY = "Puzzle 383 "
TOMORROW = "Puzzle 384 "


@on_both
async def test_it_is_posted_at_once_and_pings_nobody(world, clock):
    await world.win(ADA, LIN)
    post = await set_channel(world)
    assert TODAY in post.text
    assert f"Next puzzle <t:{clock() + seconds_to_midnight(clock)}:R>" in post.text
    assert Image.open(BytesIO(post.files["board.png"])).format == "PNG"
    assert post.alt_text.startswith("X: ")
    assert f"**1.** <@{ADA}>" in post.text
    assert post.controls == ["Today's puzzle", "Play"]
    assert post.pinged == set()
    assert post.listed == {ADA, LIN}  # so that they show as names


async def test_it_lists_the_month_s_first_five_in_the_server_s_mode(world):
    for number in range(4):
        await world.win(100 + number, 200 + number)
    post = await set_channel(world)
    assert post.players == [103, 102]
    assert post.listed == {100, 101, 102, 103, 203}
    assert post.text.count("**1.**") == 4
    assert "**5.**" in post.text

    await configure(world, mode="five", language="de")
    await world.wait(MINUTE)
    assert post.listed == set()
    assert "Noch steht niemand in der Rangliste." in post.text

    await configure(world, colour="123456")
    await world.wait(MINUTE)
    assert post.components[0]["accent_color"] == 0x123456


async def test_today_s_puzzle_opens_in_private_for_whoever_presses(world):
    post = await set_channel(world)
    before = post.text
    (puzzle,) = (await world.press(LIN, post, "Today's puzzle")).messages
    assert puzzle.private
    assert puzzle.text == (await world.show(LIN, "ttt puzzle")).text
    assert puzzle.squares
    assert post.text == before


async def test_play_is_a_bare_tictactoe(world):
    post = await set_channel(world, mode="five")
    (board,) = (await world.press(ADA, post, "Play")).messages
    assert not board.private
    assert board.place.channel == GAMES
    assert len(board.squares) == 25
    await world.press(LIN, post, "Play")  # which accepts the waiting challenge
    assert board.players == [ADA, LIN]
    assert post.controls == ["Today's puzzle", "Play"]


async def test_a_button_is_left_out_with_its_command(world):
    world.app.daily._names = CommandNames({"tictactoe": None})
    assert (await set_channel(world)).controls == ["Today's puzzle"]


async def press_puzzle(world, post):
    await world.press(ADA, post, "Today's puzzle")


async def press_play(world, post):
    await world.press(ADA, post, "Play")


async def play_the_computer(world, post):
    await world.press(ADA, await world.start(ADA, opponent=BOT, level="easy"), "A1")


async def play_a_member(world, post):
    await world.win(ADA, LIN)


@on_both
@pytest.mark.parametrize("act", [press_puzzle, press_play, play_the_computer, play_a_member])
async def test_after_a_day_with_play_it_is_posted_again(world, discord, clock, act):
    first = await set_channel(world)
    await act(world, first)
    await world.wait(seconds_to_midnight(clock) - 1)
    assert the_post(discord) is first
    assert TODAY in first.text

    await world.wait(1)
    second = the_post(discord)
    assert first.deleted
    assert TOMORROW in second.text
    assert second.files != first.files
    assert second.pinged == set()
    assert second.listed == first.listed

    await pass_midnight(world)
    assert the_post(discord) is second


@on_both
async def test_after_a_quiet_day_it_is_only_edited(world, discord):
    post = await set_channel(world)
    await world.win(ADA, LIN, Place(guild=GUILD + 1))
    first_picture = post.files
    discord.calls.clear()
    await pass_midnight(world)
    assert messages_in(discord) == [post]
    assert TOMORROW in post.text
    assert post.files != first_picture
    assert discord.calls == ["channel_edit"]


async def test_a_move_in_a_game_that_lasts_for_days_counts_as_play(world, discord):
    board = await world.start(ADA, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    post = await set_channel(world)
    await pass_midnight(world)
    await world.press(ADA, board, "C3")
    await pass_midnight(world)
    assert post.deleted
    assert len(daily_posts(discord)) == 1


async def test_where_it_may_not_attach_the_puzzle_is_text(world, discord):
    discord.no_file_channels.add(GAMES)
    post = await set_channel(world)
    assert post.files == {}
    assert "```" in post.text
    assert " X " in post.text

    await world.win(ADA, LIN)
    discord.calls.clear()
    await world.wait(MINUTE)
    assert discord.calls == ["channel_edit"]  # the picture is not tried again today

    discord.no_file_channels.clear()
    await pass_midnight(world)
    assert the_post(discord).files


async def reset_standings(world):
    await confirm(world, KIM, await world.show(KIM, "ttt-settings", MANAGER, reset="standings"))


async def remove_ada(world):
    await confirm(world, KIM, await world.show(KIM, "ttt-mod remove", MODERATOR, member=ADA))


async def ban_ada(world):
    await world.command(KIM, "ttt-mod ban", MODERATOR, member=ADA)


async def forget_ada(world):
    await confirm(world, ADA, await world.show(ADA, "ttt forget", Place(guild=GUILD + 1)))


@on_both
@pytest.mark.parametrize("change", [reset_standings, remove_ada, ban_ada, forget_ada])
async def test_a_member_who_leaves_the_standings_leaves_the_post(world, change):
    await world.win(ADA, LIN)
    post = await set_channel(world)
    await world.wait(60 * MINUTE)
    await change(world)
    await world.wait(1)
    assert str(ADA) not in post.text


async def test_a_member_who_is_unbanned_comes_back(world):
    await world.win(ADA, LIN)
    await ban_ada(world)
    post = await set_channel(world)
    await world.wait(60 * MINUTE)
    await world.command(KIM, "ttt-mod unban", MODERATOR, member=ADA)
    await world.wait(1)
    assert ADA in post.listed


@on_both
async def test_results_show_within_a_minute_with_one_edit_a_minute(world, discord, clock):
    post = await set_channel(world)
    await world.wait(60 * MINUTE)
    edited_at = []
    discord.on_edit = lambda message: message is post and edited_at.append(clock())
    started_at = clock()
    for _ in range(6):
        await world.win(SAM, EVE)
        await world.wait(20)
    await world.wait(5 * MINUTE)
    assert [time - started_at for time in edited_at] == [0, 60, 120]
    assert "6 wins" in post.text


async def test_a_restart_brings_no_edit_forward(world, discord):
    post = await set_channel(world)
    await world.win(ADA, LIN)
    await world.restart(after=1)
    await world.wait(58)
    assert post.listed == set()
    await world.wait(1)
    assert post.listed == {ADA, LIN}


async def test_a_result_is_not_lost_to_a_kill(world):
    post = await set_channel(world)
    await world.win(ADA, LIN)
    await world.restart(after=MINUTE, killed=True)
    assert post.listed == {ADA, LIN}


@on_both
@pytest.mark.parametrize("reset", ["channel", "all"])
async def test_reset_deletes_the_post_and_all_that_was_stored(world, discord, url, reset):
    await set_channel(world)
    assert "**Games channel**: off (default)" in await configure(world, reset=reset)
    assert public_messages(discord) == []
    assert rows(url, "ttt_posts") == rows(url, "ttt_games_channels") == []
    await world.wait(2 * DAY)
    assert public_messages(discord) == []
    if url.startswith("sqlite"):
        assert count_in_files(url, GAMES) == 0


@on_both
@pytest.mark.parametrize("second_channel", [GAMES, OTHER_CHANNEL])
async def test_setting_it_again_leaves_one_post(world, discord, url, second_channel):
    first = await set_channel(world)
    second = await set_channel(world, second_channel)
    assert first.deleted
    assert public_messages(discord) == [second]
    assert len(rows(url, "ttt_posts")) == 1


@pytest.mark.parametrize("has_had_a_channel", [False, True])
async def test_with_no_channel_an_idle_bot_leaves_its_database_alone(world, has_had_a_channel):
    await configure(world, mode="five")
    if has_had_a_channel:
        await set_channel(world)
        await configure(world, reset="channel")
    await world.wait(MINUTE)
    with patch.object(world.app.db, "run") as run:
        await world.wait(40 * DAY)
    assert run.call_count == 0


async def test_with_a_channel_an_idle_bot_leaves_it_alone_until_midnight(world, clock):
    await set_channel(world)
    await world.wait(MINUTE)
    with patch.object(world.app.db, "run") as run:
        await world.wait(seconds_to_midnight(clock) - 1)
    assert run.call_count == 0
