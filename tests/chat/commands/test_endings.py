"""A game ends when it is decided, and says why and what to do next."""

from random import Random

import pytest

from tests.audit import audit
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, MODERATOR, SAM
from tictactoe_bot.core.modes import new_board, replay

TIE = "A1 B2 B1 C1 A3 A2 C2 B3 C3"


def can_ever_win(board, player):
    """Return whether the player wins in any of the ways in which the game could go on."""
    for square in board.legal_moves():
        after = board.copy()
        after.move(board.turn, square)
        if can_ever_win(after, player):
            return True
    return board.is_win(player)


@pytest.mark.parametrize("mode", ["classic", "five", "ultimate"])
def test_a_player_who_could_still_win_is_never_counted_out(mode):
    rng = Random(1)
    counted_out = 0
    for _ in range(60):
        board = new_board(mode)
        while not board.is_over() and (board.can_win(1) and board.can_win(2)):
            board.move(board.turn, rng.choice(board.legal_moves()))
        if not board.is_over() and len(board.legal_moves()) <= 4 and mode != "ultimate":
            assert all(
                board.can_win(player) or not can_ever_win(board, player) for player in (1, 2)
            )
        out = [player for player in (1, 2) if not board.can_win(player)]
        if out and not board.is_over():
            counted_out += 1
        while not board.is_over():
            board.move(board.turn, rng.choice(board.legal_moves()))
        assert board.outcome().winner not in out
    assert counted_out


def early_tie(mode):
    """Return the moves of a game that neither player can win, though it has moves left."""
    for seed in range(999):
        board = new_board(mode)
        rng = Random(seed)
        moves = []
        while not board.is_over():
            if not (board.can_win(1) or board.can_win(2)):
                return moves
            moves.append(rng.choice(board.legal_moves()))
            board.move(board.turn, moves[-1])
    raise AssertionError("no such game")


@pytest.mark.parametrize(("mode", "why"), [("five", "No line is"), ("ultimate", "more boards")])
async def test_a_large_board_is_a_tie_once_no_line_is_possible(chat, url, mode, why):
    board = await chat.start(ADA, opponent=LIN, mode=mode)
    moves = early_tie(mode)
    game = board.button_id("A1").split(":")[2]
    await chat.play(board, ADA, LIN, " ".join(f"ttt:move:{game}:{square}" for square in moves))
    assert "It's a tie" in board.text
    assert why in board.text
    assert new_board(mode).rule in board.text
    assert not replay(mode, moves).is_over()
    assert "Review" in (await chat.press(ADA, board, "Review")).private
    audit(url)


async def test_time_running_out_against_no_possible_line_is_a_tie(world, url):
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, TIE[:-3])
    assert not board.is_over
    await world.wait(124)
    assert f"<@{ADA}> ran out of time, but" in board.text
    assert [(game["ending"], game["winner"]) for game in audit(url)] == [("tie", 0)]


async def test_vanishing_counts_down_to_its_tie(chat):
    board = await chat.start(ADA, opponent=LIN, mode="vanishing")
    squares = ("A1 B1 C1 B2 A2 C2 B3 A3 " * 8).split()
    await chat.play(board, ADA, LIN, " ".join(squares[:48]))
    assert "Moves left" not in board.text
    await chat.play(board, ADA, LIN, " ".join(squares[48:52]))
    assert "Moves left before a tie: 8" in board.text
    await chat.play(board, ADA, LIN, " ".join(squares[52:60]))
    assert "Nobody made a line in 60 moves" in board.text


async def test_two_classic_ties_in_a_row_offer_vanishing(chat):
    board = await chat.start(ADA, opponent=LIN)
    await chat.play(board, ADA, LIN, TIE)
    assert board.controls == ["Rematch", "Review"]
    await chat.play(board, ADA, LIN, "Rematch Rematch")
    await chat.play(board, LIN, ADA, TIE)
    await chat.press(ADA, board, "Rematch")
    await chat.press(LIN, board, "Try Vanishing")  # a counter-offer
    assert f"<@{ADA}>, press **Try Vanishing** to accept" in board.text
    await chat.press(ADA, board, "Try Vanishing")
    assert "**Vanishing**" in board.text
    assert board.players == [ADA, LIN]


@on_both
@pytest.mark.parametrize("cancelled", [True, False])
async def test_a_rematch_that_comes_to_nothing_leaves_the_last_result(world, url, cancelled):
    board = await world.win(ADA, LIN)
    text_before = board.text
    ids_before = [button["custom_id"] for button in board.buttons]
    await world.play(board, ADA, LIN, "Rematch Rematch")
    stale = board.button_id("A1")
    assert "decided" in (await world.press(LIN, board, "Review the last game")).private
    if cancelled:
        await world.press(LIN, board, "Cancel")
    else:
        await world.wait(304)
    assert board.text == text_before + "\nThe rematch was not played."
    assert [button["custom_id"] for button in board.buttons] == ids_before
    assert "is over" in (await world.press(LIN, board, stale)).private
    await world.wait(2 * 86_400)
    assert len(rows(url, "ttt_games")) == 1
    await world.play(board, ADA, LIN, "Rematch Rematch")
    await world.play(board, LIN, ADA, "A1 A2 B1 B2 C1")
    assert f"<@{LIN}>\u200e 1 - 1 <@{ADA}>" in board.text
    audit(url)


async def test_each_way_to_end_with_no_result_is_named(world):
    idle = await world.start(ADA, level="easy")
    ended = await world.start_binding_game()
    await world.press(ADA, idle, "A1")
    await world.command(SAM, "ttt-mod end", MODERATOR, member=LIN)
    unmoved = await world.start(SAM, opponent=LIN, mode="five")
    await world.press(LIN, unmoved, "A1")
    await world.wait(86_404)
    assert "A moderator ended it." in ended.text
    assert "Nobody moved for a day." in idle.text
    assert unmoved.text == f"<@{SAM}> never made a first move · Five by five · <@{SAM}> vs <@{LIN}>"


async def test_a_closed_small_board_is_refused_by_name(chat):
    board = await chat.start(ADA, opponent=LIN, mode="ultimate")
    await chat.press(ADA, board, "B2")
    await chat.play(board, ADA, LIN, "A1 B2 B1 B2 C1 B2")
    assert "board is closed" in (await chat.press(ADA, board, "B2")).private


async def test_a_daily_game_where_the_bot_is_no_member_never_uses_the_channel(world, discord):
    board = await world.start(ADA, GROUP_DM, opponent=LIN, pace="daily")
    await world.play(board, ADA, LIN, "A1 B2")
    await world.wait(86_404)
    assert not {"post", "channel_delete"} & set(discord.calls)
    assert "is over" in (await world.press(ADA, board, "C3")).private


async def test_a_game_that_ends_before_a_move_does_not_ask_for_one(world, discord):
    game = await world.cog.start_game(HERE.channel, ADA, LIN)
    await world.wait(304)
    text = discord.messages[game.message_id].text
    assert "wins on time" in text
    assert "Press a square" not in text


@on_both
@pytest.mark.parametrize("by_accepting", [False, True])
async def test_a_rematch_that_gives_up_its_place_is_announced(world, events, by_accepting):
    board = await world.start(ADA, level="easy")
    await world.press(ADA, board, "A1")
    await world.resign(ADA, board)
    rematch = await world.press(ADA, board, "Rematch")
    for _ in range(9):
        await world.skip(1)
        await world.start(ADA, level="easy")
    if by_accepting:
        challenge = await world.start(LIN, opponent=ADA)
    else:
        challenge = await world.start(ADA)
    await world.press(ADA, challenge, "A1")
    assert [game for name, game in events if name == "cancel"] == [rematch.id]
    assert "was not played" in board.text


def long_game_of_vanishing(length, rng):
    """Return the moves of a game that nobody has won after this many."""
    while True:
        board = new_board("vanishing")
        moves = []
        for square in [4] + [None] * (length - 1):  # the first move may not be on an edge
            quiet = [
                free for free in board.legal_moves() if not board.after(free).is_win(board.turn)
            ]
            if not quiet:
                break
            moves.append(square or rng.choice(quiet))
            board.move(board.turn, moves[-1])
        else:
            return moves


def test_near_the_limit_of_vanishing_a_player_is_counted_out_exactly_when_they_cannot_win():
    rng = Random(1)
    answers = set()
    for _ in range(20):
        moves = long_game_of_vanishing(59, rng)
        for length in range(50, 60):
            board = replay("vanishing", moves[:length])
            for player in (1, 2):
                assert board.can_win(player) == can_ever_win(board, player), moves[:length]
                answers.add(board.can_win(player))
    assert answers == {True, False}


async def test_running_out_of_time_on_the_last_move_of_vanishing_is_a_tie(world, url):
    board = await world.start(ADA, opponent=LIN, mode="vanishing")
    names = map(new_board("vanishing").square_name, long_game_of_vanishing(59, Random(1)))
    await world.play(board, ADA, LIN, " ".join(names))
    await world.wait(123)
    assert "It's a tie" in board.text
    assert f"<@{LIN}> ran out of time, but the opponent could no longer make a line" in board.text
    audit(url)


async def test_a_rated_game_is_not_called_unrated_once_both_players_are_forgotten(world):
    board = await world.win(ADA, LIN)
    for member in (ADA, LIN):
        await world.cog.forget(member)
    await world.press(SAM, board, "Rematch")  # a refused press brings the board up to date
    assert f"<@{ADA}>" not in board.text
    assert "Not rated" not in board.text
    assert "A player erased their data." in board.text
