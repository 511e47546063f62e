"""How boards look: emoji, marks, mentions and pictures, also when Discord rejects them."""

from dataclasses import replace
from io import BytesIO
from itertools import cycle
from random import Random

import pytest
from PIL import Image, ImageColor

from tests.core.reference import drawn_small_board
from tests.databases import rows
from tests.standin.payloads import ADA, HERE, LIN, MANAGER
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot.chat.views.faces import EMOJI_NAMES
from tictactoe_bot.core.geometry import grid_name
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.ultimate import DRAWN
from tictactoe_bot.pictures import sheet, ultimate
from tictactoe_bot.standalone import registration

ACTION_ROW = 1  # the type of component, in Discord's API


def emoji_names(board):
    """Return the name of the emoji on each square of a board."""
    return [square["emoji"]["name"] for square in board.squares]


async def restart_with_emoji(world):
    """Restart the bot with uploads turned on, and wait until it has its application emoji."""
    world.upload_emoji = True
    await world.restart()
    await until(lambda: world.app.emoji.uploaded)


async def test_emoji_are_uploaded_once_and_fill_every_square(world, discord):
    discord.emoji.append({"id": "7", "name": "the_hosts_own"})
    for _ in range(2):
        await restart_with_emoji(world)
    assert discord.calls.count("add_emoji") == len(EMOJI_NAMES)
    board = await world.start(ADA, opponent=LIN, mode="vanishing")
    await world.play(board, ADA, LIN, "A1 B2 B1 C1 A3 A2")
    assert (
        " ".join(emoji_names(board)).replace("ttt_", "")
        == "x_fading x o o_last o_fading c2 x b3 c3"
    )
    assert not any("label" in square for square in board.squares)


async def test_a_host_can_opt_out(world, discord):
    assert set(emoji_names(await world.start(ADA, opponent=LIN))) == {"▫️"}
    assert not {"list_emoji", "add_emoji"} & set(discord.calls)


@pytest.mark.parametrize("fault", [Fault(400, 30008), Fault(429, retry_after=0.5)])
async def test_no_game_waits_for_an_upload(world, discord, fault, monkeypatch):
    monkeypatch.setattr("tictactoe_bot.chat.rest.emoji.RETRY_SECONDS", 0.5)
    discord.faults["add_emoji"].append(fault)
    world.upload_emoji = True
    await world.restart()
    board = await world.start(ADA, opponent=LIN)
    assert set(emoji_names(board)) == {"▫️"}
    await until(lambda: world.app.emoji.uploaded)
    await world.press(ADA, board, "A1")
    assert emoji_names(board)[0] == "ttt_x_last"


async def test_an_emoji_that_was_deleted_breaks_no_game_and_erases_no_mark(world, discord, url):
    await restart_with_emoji(world)
    await world.command(ADA, "ttt-settings", MANAGER, x_mark="🐱")
    board = await world.start(ADA, opponent=LIN)
    discord.rejected_emoji.add("ttt_c3")
    await world.press(ADA, board, "A1")
    discord.calls.clear()
    await world.press(LIN, board, "B2")
    assert (board.grid, discord.calls) == ("🐱...O....", ["callback"])


async def test_an_unrelated_rejection_erases_no_marks(world, discord, url):
    await world.command(ADA, "ttt-settings", MANAGER, x_mark="🐱")
    board = await world.start(ADA, opponent=LIN)
    discord.faults["callback"].append(Fault(400, 50035))
    await world.play(board, ADA, LIN, "A1 B2")
    assert (board.grid, rows(url, "ttt_servers")[0]["x_mark"]) == ("🐱...O....", "🐱")


@pytest.mark.parametrize("mark", ["<:cat:123456789012345678>", "🇦", "🇩🇪", "1️⃣", "👍🏽"])
async def test_a_mark_can_be_anything_in_the_picker_but_ultimate_keeps_x_and_o(chat, mark):
    await chat.command(ADA, "ttt-settings", MANAGER, x_mark=mark)
    assert (await chat.start(ADA, opponent=LIN)).text.startswith(mark)
    assert (await chat.start(ADA, mode="ultimate")).text.startswith("❌")


@pytest.mark.parametrize("files", [True, False])
@pytest.mark.parametrize("mode", MODES)
async def test_the_grid_stays_put_from_the_challenge_to_the_end(chat, mode, files):
    def lines_above():
        """Return how many lines of text each component above the grid has."""
        parts = board.components[0]["components"]
        first_row = [part["type"] for part in parts].index(ACTION_ROW)
        return [len(part.get("content", "").splitlines()) for part in parts[:first_row]]

    rng = Random(1)
    board = await chat.start(ADA, replace(HERE, attach_files=files), mode=mode)
    first = lines_above()
    await chat.press(LIN, board, "A1")
    while not board.is_over:
        assert lines_above() == first
        member = ADA if f"{ADA}> to move" in board.text else LIN
        await chat.press(member, board, rng.choice(board.free))
    assert lines_above() == first


async def test_names_show_after_any_edit_and_nobody_is_pinged_by_one(world):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 B2")
    assert board.listed == {ADA, LIN}
    await world.wait(123)
    assert (board.listed, board.pinged) == ({ADA, LIN}, {LIN})
    for _ in range(4):
        await world.win(ADA, LIN)
    for name, options in (("stats", {"member": LIN}), ("leaderboard", {})):
        message = await world.show(ADA, f"ttt {name}", **options)
        assert (message.listed, message.pinged, message.private) == ({ADA, LIN}, set(), False)


async def test_the_help_s_commands_can_be_clicked(world, discord):
    assert "`/tictactoe`" in (await world.show(ADA, "ttt help")).text
    await registration.register(world.bot)
    ids = {command["name"]: command["id"] for command in discord.commands}
    help_text = (await world.show(ADA, "ttt help")).text
    assert f"</tictactoe:{ids['tictactoe']}>" in help_text
    assert f"</ttt board:{ids['ttt']}>" in help_text


async def test_the_help_links_the_app_s_privacy_policy_if_it_has_one(world, discord):
    assert "Privacy" not in (await world.command(ADA, "ttt help")).private
    discord.privacy_policy_url = "https://a.example/privacy"
    await world.restart()
    shown = (await world.command(ADA, "ttt help")).private
    assert "[Privacy policy](<https://a.example/privacy>)" in shown


@pytest.mark.parametrize("rejections", [1, 2, 3])
async def test_a_valid_mark_that_is_rejected_is_sent_again_and_kept(world, discord, rejections):
    await restart_with_emoji(world)
    await world.command(ADA, "ttt-settings", MANAGER, x_mark="🐱")
    board = await world.start(ADA, opponent=LIN)
    discord.faults["callback"] += [Fault(400, 50035, message="Invalid emoji")] * rejections
    await world.press(ADA, board, "A1")
    assert board.grid[0] == "🐱"
    await world.press(LIN, board, "B2")
    assert (board.grid, emoji_names(board)[1]) == ("🐱...O....", "ttt_b1")


@pytest.mark.parametrize("fault", [(403, 50013), (403, 400001), (400, 20009), (400, 50035)])
async def test_any_screen_whose_picture_is_rejected_comes_as_text(world, discord, fault):
    board = await world.start(ADA, opponent=LIN, mode="ultimate")
    finished = await world.win(LIN, 7)
    for show in (
        lambda: world.press(ADA, board, "B2"),
        lambda: world.press(ADA, finished, "Review"),
        lambda: world.command(ADA, "ttt puzzle"),  # today's is ultimate
    ):
        discord.faults["callback"].append(Fault(*fault))
        screen = (await show()).original
        assert (screen.files, "```" in screen.text) == ({}, True)


async def test_a_drawn_small_board_is_marked_in_the_picture_and_its_description(chat):
    moves = drawn_small_board()
    position = replay("ultimate", moves)
    small_board = position.owners.index(DRAWN)
    left, top = ultimate.corner(9 * small_board)
    picture = Image.open(BytesIO(ultimate.draw(position, [], [])))
    between_cells = left + ultimate.CELL_SIZE + 1, top + ultimate.SMALL_BOARD_SIZE // 2
    assert picture.getpixel(between_cells) == ImageColor.getrgb(sheet.TEXT)

    board = await chat.start(ADA, opponent=LIN, mode="ultimate")
    game_id = board.button_id("A1").split(":")[2]
    for member, square in zip(cycle((ADA, LIN)), moves):
        await chat.press(member, board, f"ttt:move:{game_id}:{square}")
    assert f"{grid_name(small_board)}: a tie." in board.alt_text
