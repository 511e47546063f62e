"""The limits on challenges and open games."""

from tests.databases import on_both
from tests.standin.payloads import ADA, EVE, KIM, LIN, MANAGER, SAM


async def refusal(chat, member, **options):
    """Use /tictactoe, and return the text of the refusal, or "" if there was none."""
    return (await chat.command(member, "tictactoe", **options)).private


async def fill_up(chat, member, count=10):
    """Give the member this many binding games, and return their boards."""
    boards = []
    for opponent in range(1000, 1000 + count):
        boards.append(await chat.start(member, opponent=opponent))
        await chat.play(boards[-1], member, opponent, "A1 B2")
    return boards


async def test_one_waiting_challenge_to_the_same_person(chat, clock):
    board = await chat.start(ADA, opponent=LIN)
    text = await refusal(chat, ADA, opponent=LIN)
    assert f"/{board.id}" in text
    assert f"<t:{clock() + 300}:R>" in text
    await chat.play(board, ADA, LIN, "A1 B2")
    assert await refusal(chat, ADA, opponent=LIN) == ""


@on_both
async def test_only_three_challenges_can_wait(chat):
    boards = [await chat.start(ADA, opponent=other) for other in (LIN, SAM)]
    boards.append(await chat.start(ADA))
    text = await refusal(chat, ADA, opponent=EVE)
    assert "waiting challenges (3)" in text
    assert all(f"/{board.id}" in text for board in boards)
    assert await refusal(chat, ADA, level="easy") == ""


async def test_ten_open_games_however_the_next_begins(chat):
    finished = await chat.win(ADA, KIM)
    await chat.press(ADA, finished, "Rematch")
    boards = await fill_up(chat, ADA)
    text = await refusal(chat, ADA, opponent=LIN)
    assert "open games (10)" in text
    assert all(f"/{board.id}" in text for board in boards)

    invitation = await chat.start(LIN, opponent=ADA, first="opponent")
    open_challenge = await chat.start(SAM, first="opponent")
    for board in (invitation, open_challenge):
        assert "open games (10)" in (await chat.press(ADA, board, "A1")).private
    text = (await chat.press(KIM, finished, "Rematch")).private
    assert f"<@{ADA}> is at the limit on open games (10)" in text
    assert "https" not in text  # they are not Kim's boards

    await chat.resign(ADA, boards[0])
    assert (await chat.press(ADA, invitation, "A1")).private == ""


async def test_ignored_challenges_never_block_their_target(chat):
    for challenger in range(1000, 1012):
        board = await chat.start(challenger, opponent=ADA)
        await chat.press(challenger, board, "A1")
    assert await refusal(chat, ADA, opponent=1000) == ""


@on_both
async def test_a_minute_s_wait_after_a_decline(chat, clock):
    await chat.press(LIN, await chat.start(ADA, opponent=LIN), "Cancel")
    assert f"<t:{clock() + 60}:R>" in await refusal(chat, ADA, opponent=LIN)
    assert await refusal(chat, ADA, opponent=SAM) == ""
    assert await refusal(chat, LIN, opponent=ADA) == ""
    clock.seconds += 60
    assert await refusal(chat, ADA, opponent=LIN) == ""


async def test_only_the_first_withdrawal_is_free(chat):
    for _ in range(2):
        await chat.press(ADA, await chat.start(ADA, opponent=LIN), "Cancel")
    assert "came to nothing" in await refusal(chat, ADA, opponent=LIN)


async def test_being_forgotten_is_no_way_round_the_wait(chat):
    for _ in range(2):
        await chat.start(ADA, opponent=LIN)
        await chat.press(ADA, await chat.show(ADA, "ttt forget"), "Erase my data")
    assert "came to nothing" in await refusal(chat, ADA, opponent=LIN)


@on_both
async def test_a_server_can_allow_one_game_a_channel(chat):
    finished = await chat.win(ADA, LIN)
    await chat.command(ADA, "ttt-settings", MANAGER, games_per_channel=1)
    board = await chat.start(SAM, opponent=KIM)
    assert f"/{board.id}" in await refusal(chat, EVE, opponent=LIN)
    await chat.press(ADA, finished, "Rematch")
    assert "as many games" in (await chat.press(LIN, finished, "Rematch")).private
    await chat.press(KIM, board, "Cancel")
    assert (await chat.press(LIN, finished, "Rematch")).private == ""
