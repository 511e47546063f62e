"""Rematches and reviews."""

import asyncio

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, LIN, SAM
from tests.standin.server import Fault


@on_both
async def test_a_rematch_swaps_sides_and_keeps_the_score(chat):
    board = await chat.win(ADA, LIN)
    assert "not your game" in (await chat.press(SAM, board, "Rematch")).private
    await chat.press(LIN, board, "Rematch")
    assert f"<@{LIN}> offers a rematch" in board.text
    assert "already offered" in (await chat.press(LIN, board, "Rematch")).private
    await chat.press(ADA, board, "Rematch")
    assert board.players == [LIN, ADA]
    assert f"Score: <@{LIN}>\u200e 0 - 1 <@{ADA}>" in board.text
    await chat.play(board, LIN, ADA, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    await chat.play(board, ADA, LIN, "Rematch Rematch")
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert f"Score: <@{ADA}>\u200e 2 - 0 <@{LIN}>\u200e · 1 tie" in board.text


async def test_many_presses_of_rematch_make_one_game(chat, url):
    board = await chat.win(ADA, LIN)
    await asyncio.gather(*(chat.press(member, board, "Rematch") for member in (ADA, LIN) * 3))
    assert len(rows(url, "ttt_games")) == 2
    assert board.controls == ["Review the last game", "Cancel"]


async def test_a_stale_press_never_paints_the_old_game(chat):
    board = await chat.win(ADA, LIN)
    old = board.squares[8]["custom_id"]
    await chat.play(board, ADA, LIN, "Rematch Rematch")
    await chat.press(LIN, board, "B2")
    assert "rematch has already begun" in (await chat.press(ADA, board, old)).private
    assert board.grid == "....X...."


async def test_a_late_repaint_never_paints_the_old_game(world):
    board = await world.start_binding_game()
    await world.wait(122)
    world.discord.faults["token_edit"].append(Fault(reset=True))
    await world.wait(1)
    await world.press(ADA, board, "C3")
    await world.play(board, ADA, LIN, "Rematch Rematch")
    await world.wait(30)
    assert board.grid == "........."


async def test_an_offer_survives_a_restart_and_lapses_with_the_invite_clock(world):
    kept = await world.win(ADA, LIN)
    lapsed = await world.win(ADA, SAM)
    for board in (kept, lapsed):
        await world.press(ADA, board, "Rematch")
    await world.restart()
    await world.wait(302)
    await world.press(LIN, kept, "Rematch")
    assert kept.grid == "........."
    await world.wait(1)
    assert "offers" not in lapsed.text
    await world.press(SAM, lapsed, "Rematch")
    assert f"<@{SAM}> offers" in lapsed.text
