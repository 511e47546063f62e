"""How each mode looks and is pressed."""

from dataclasses import replace
from io import BytesIO

from PIL import Image, ImageColor

from tests.audit import audit
from tests.core.misere import Misere
from tests.standin.payloads import ADA, HERE, LIN
from tictactoe_bot.core.board import Board, lines_of
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.pictures import sheet, ultimate

GREY = 2
GREEN = 3


async def test_vanishing_shows_the_mark_that_goes_next(chat):
    board = await chat.start(ADA, opponent=LIN, mode="vanishing")
    first_tap = board.button_id("A1")
    await chat.play(board, ADA, LIN, "A1 B2 B1 C1 A3 A2")
    assert "❌ Vanish in order: A1 →" in board.text
    assert [board.squares[n]["emoji"]["name"] for n in (0, 4)] == ["✖️", "🔘"]
    await chat.play(board, ADA, LIN, "C2 C3")
    assert board.grid == ".XOO.XX.O"
    assert "board changed" in (await chat.press(ADA, board, first_tap)).private


async def test_five_has_room_for_its_controls(chat):
    board = await chat.start(ADA, opponent=LIN, mode="five")
    await chat.play(board, ADA, LIN, "B2 A1 C3 A2 D4 A3 E5")
    green = [n for n, square in enumerate(board.squares) if square["style"] == GREEN]
    assert green == [6, 12, 18, 24]
    assert board.controls == ["Rematch", "Review"]


async def test_a_free_move_in_ultimate_is_two_presses_with_a_way_back(chat, clock):
    board = await chat.start(ADA, opponent=LIN, mode="ultimate")
    await chat.press(LIN, board, "A1")  # this accepts
    deadline = f"<t:{clock() + 300}:R>"
    clock.seconds += 10
    assert "not your turn" in (await chat.press(LIN, board, "A1")).private
    pick = board.button_id("A1")
    for _ in range(2):  # a double tap
        await chat.press(ADA, board, pick)
    assert "square in board A1" in board.text
    await chat.press(ADA, board, "Back")
    assert board.button_id("A1") == pick
    assert deadline in board.text
    await chat.play(board, ADA, ADA, "B2 C1")
    assert "Pick a square in board C1" in board.text
    assert "Last move: B2/C1" in board.alt_text
    assert "B2: C1 X." in board.alt_text
    assert "Back" not in board.controls

    picture = Image.open(BytesIO(board.files["board.png"]))
    assert picture.getpixel(ultimate.corner(9 * 4 + 2)) == ImageColor.getrgb(sheet.HIGHLIGHT)
    live = [
        picture.getpixel(ultimate.corner(9 * n)) == ImageColor.getrgb(sheet.LIVE) for n in range(9)
    ]
    assert live == [small == 2 for small in range(9)]


async def test_without_permission_for_files_ultimate_is_a_text_grid(chat):
    board = await chat.start(ADA, replace(HERE, attach_files=False), opponent=LIN, mode="ultimate")
    await chat.play(board, ADA, ADA, "A1 B1")
    assert board.files == {}
    assert "```\n. X . | . . . | . . .\n" in board.text


async def test_a_permission_lost_in_mid_game_does_not_lose_the_timeout(world):
    board = await world.start(ADA, opponent=LIN, mode="ultimate")
    board.place = replace(HERE, attach_files=False)
    await world.wait(303)
    assert "expired" in board.text
    assert board.files == {}


async def test_a_new_mode_is_a_class_and_a_table_entry(chat, monkeypatch):
    class Four(Board):
        title = "Four"
        rule = "Get three in a row."
        side = 4
        lines = lines_of(4, 3)

    monkeypatch.setitem(MODES, "four", Four)
    board = await chat.start(ADA, opponent=LIN, mode="four")
    await chat.play(board, ADA, LIN, "B4 A1 C4 A2 D4")
    assert board.grid == "O...O........XXX"
    assert f"<@{ADA}> wins" in board.text


async def test_a_mode_with_new_rules_needs_only_a_class_and_a_table_entry(chat, monkeypatch, url):
    monkeypatch.setitem(MODES, "misere", Misere)
    board = await chat.start(ADA, opponent=LIN, mode="misere")
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert f"<@{LIN}> wins" in board.text
    audit(url)

    board = await chat.start(ADA, mode="misere", level="master")
    while "." in board.grid and "wins" not in board.text:
        await chat.press(ADA, board, board.squares[board.grid.index(".")]["custom_id"])
    assert "Computer wins" in board.text
