"""Moving up the computer's levels, and the review of a game."""

from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageColor

from tests.audit import moves_of
from tests.core.reference import random_moves
from tests.databases import rows
from tests.standin.payloads import ADA, HERE, LIN, SAM
from tictactoe_bot import choose_move
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.review import SlipReason, review
from tictactoe_bot.game.ratings import Record
from tictactoe_bot.pictures import sheet
from tictactoe_bot.store import standings


async def play_perfectly(chat, url, board):
    """Make Ada's moves as master would, until the game is over."""
    while not board.is_over:
        game = rows(url, "ttt_games")[-1]
        position = replay(game["variant"] or game["mode"], moves_of(game))
        square = choose_move(position, "master", Random(1))
        await chat.press(ADA, board, position.square_name(square))


async def test_a_first_win_says_so_and_offers_the_next_level(chat, url):
    board = await chat.start(ADA, level="easy", mode="vanishing")
    await play_perfectly(chat, url, board)
    assert "first win at level Easy" in board.text
    assert "not your game" in (await chat.press(LIN, board, "Next level: Medium")).private
    await chat.press(ADA, board, "Next level: Medium")
    assert ("Computer · Medium" in board.text, board.grid) == (True, ".-.-.-.-.")
    await chat.press(ADA, board, "Cancel")
    assert "first win at level Easy" in board.text
    assert ("The next game was not played" in board.text, "rematch" in board.text) == (True, False)

    board = await chat.start(ADA, level="easy", mode="vanishing")
    await play_perfectly(chat, url, board)
    assert ("first win" in board.text, board.controls[0]) == (False, "Next level: Medium")


async def test_a_tie_counts_only_against_a_master_who_cannot_be_beaten(chat, url):
    async def stats():
        return (await chat.show(ADA, "ttt stats")).text

    await chat.app.db.run(standings.save, [Record(ADA, HERE.guild, "ultimate", "master", ties=1)])
    await chat.app.db.run(standings.save, [Record(ADA, HERE.guild, "classic", "hard", ties=1)])
    assert "Highest" not in await stats()
    board = await chat.start(ADA, level="master")
    await play_perfectly(chat, url, board)
    assert ("first tie" in board.text, board.controls) == (True, ["Rematch", "Review"])
    assert "Classic against the computer**\n🏆 Highest level beaten: Master" in await stats()
    assert (await stats()).count("Highest") == 1


async def reviewed(chat, squares, place=HERE, resigns=None):
    """Play a game between Ada and Lin. Return the message that Review opens for Sam."""
    board = await chat.start(ADA, place, opponent=LIN)
    await chat.play(board, ADA, LIN, squares)
    if resigns:
        await chat.resign(resigns, board)
    (message,) = (await chat.press(SAM, board, "Review")).messages
    return message


async def test_it_opens_before_the_deciding_move_and_steps_through_the_game(chat):
    message = await reviewed(chat, "A1 B2 B1 A2 C3 C2")
    assert "Move 5 of 6" in message.text
    assert f"<@{ADA}> (X) played C3.\n**This decided the game.** It passed up a win" in message.text
    assert ("C1 would have won" in message.text, "held" in message.text) == (True, False)
    assert "Moves with a slip: 4 · 5" in message.text
    picture = Image.open(BytesIO(message.files["board.png"]))
    frames = [picture.getpixel((500, y)) for y in (54, 494)]
    assert frames == [ImageColor.getrgb(colour) for colour in (sheet.BETTER, sheet.HIGHLIGHT)]
    middles = [picture.getpixel((598, y)) for y in (158, 598)]
    assert middles == [ImageColor.getrgb(colour) for colour in (sheet.TILE, sheet.HIGHLIGHT)]

    await chat.press(SAM, message, "Next slip")
    assert (
        "It let X win at once: C1 completes the line A1-B1-C1.\n🟩 C1 would have held"
        in message.text
    )
    await chat.play(message, SAM, SAM, "Previous Previous Previous")
    assert "no other move gets a better" in message.text
    assert [button["disabled"] for button in message.buttons] == [True, False, False]


async def test_a_lost_position_a_missed_block_and_the_winning_move_are_called_that(chat):
    message = await reviewed(chat, "A1 B1 B2 C3 A2 C1 A3")
    assert "allowed a win by force.\nA winning reply is B2." in message.text
    verdicts = []
    for _ in range(5):
        await chat.press(SAM, message, "Next")
        verdicts.append(message.text.splitlines()[2])
    assert verdicts[1::2] == [
        "The game was already lost.",
        "The game was already lost. It also missed the block at C2.",
    ]
    assert verdicts[4] == "This won the game."


async def test_no_slip_of_the_winner_s_decides_a_resigned_game(chat):
    message = await reviewed(chat, "A1 B1", resigns=ADA)
    assert "ended before it was played out" in message.text
    assert "This decided" not in message.text


async def test_a_tie_can_be_stepped_through_too_and_needs_no_picture(chat):
    message = await reviewed(chat, "A1 B2 B1 C1 A3 A2 C2 B3 C3", replace(HERE, attach_files=False))
    assert "level from the first move" in message.text
    await chat.press(SAM, message, "Previous")
    assert (message.files, " X | X | O " in message.text) == ({}, True)


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([0, 4, 8, 2], SlipReason.FORK),
        ([0, 4, 1, 8], SlipReason.OPEN_LINE),
        ([0, 1, 2], SlipReason.MISSED_WIN),
        ([0, 3, 1, 4, 8], SlipReason.MISSED_LINE),
    ],
)
def test_each_kind_of_slip_gets_its_reason(moves, reason):
    slip = review("classic", moves).slips[-1]
    assert (slip.number, slip.reason) == (len(moves), reason)


def test_in_ultimate_a_slip_gives_away_a_board():
    reasons = set()
    for seed in range(8):
        moves = random_moves("ultimate", Random(seed))
        reasons.update(slip.reason for slip in review("ultimate", moves, seconds=0).slips)
    assert SlipReason.GAVE_BOARD in reasons
    assert SlipReason.FORK not in reasons
    assert "vanishing-off-edge" not in MODES
