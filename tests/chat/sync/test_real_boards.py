"""A game lives only on a public board that exists."""

import asyncio

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, GROUP_DM, HERE, LIN, MODERATOR, SAM
from tests.standin.process import until
from tests.standin.server import Fault


def defer_privately(interaction):
    return interaction.response.defer(ephemeral=True)


@pytest.fixture(autouse=True)
def no_private_board(discord):
    """Fail the test if an edit ever puts a board in a private message."""
    hidden = []

    def record_edit(message):
        if message.private and message.squares:
            hidden.append(message)

    discord.on_edit = record_edit
    yield
    assert hidden == []


def boards(exchange):
    """Return the boards among the exchange's messages that have not been deleted."""
    return [message for message in exchange.undeleted_messages if message.squares]


async def test_a_follow_up_that_takes_seven_seconds_is_the_board(world, discord, duel, held):
    lands = held("follow_up")
    dueling = asyncio.create_task(duel(ADA, LIN, defer_privately))
    await until(lambda: not discord.faults["follow_up"])
    await world.skip(7)
    world.clock.fire_timers(within=7)
    await asyncio.sleep(0.05)
    lands.set()
    exchange, game = await dueling
    await until(lambda: boards(exchange))
    (board,) = exchange.undeleted_messages
    assert game.message_id == board.id
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")


async def test_a_follow_up_that_gets_503_for_six_seconds_is_the_board(world, discord, duel):
    discord.faults["follow_up"].append(Fault(503))
    dueling = asyncio.create_task(duel(ADA, LIN, defer_privately))
    await until(lambda: not discord.faults["follow_up"])
    world.clock.fire_timers(within=6)  # while discord.py waits to try again
    exchange, game = await dueling
    (board,) = exchange.undeleted_messages
    assert board.private is False
    assert board.id == game.message_id


@pytest.mark.parametrize("landed", [False, True])
async def test_a_follow_up_that_is_never_confirmed_leaves_no_game(
    world, discord, duel, events, url, landed
):
    discord.faults["follow_up"].append(Fault(reset=True, applied=landed))
    exchange, refusal = await duel(ADA, LIN, defer_privately)
    assert refusal.reason == "not_posted"
    assert rows(url, "ttt_games") == []
    assert events == []
    assert [message.private for message in exchange.undeleted_messages] == (
        [False] if landed else []
    )
    for board in boards(exchange):
        assert "no longer exists" in (await world.press(LIN, board, "A1")).private


@pytest.mark.parametrize(
    "before",
    [defer_privately, lambda interaction: interaction.response.send_message("One moment")],
)
async def test_after_a_kill_the_game_goes_to_the_follow_up_and_not_to_the_first_response(
    world, discord, duel, held, before
):
    lands = held("follow_up")
    dueling = asyncio.create_task(duel(ADA, LIN, before))
    await until(lambda: not discord.faults["follow_up"])
    dueling.cancel()
    await world.restart(killed=True)
    lands.set()
    (exchange,) = discord.exchanges.values()
    await until(lambda: len(exchange.messages) == 2)
    await world.wait(60)
    assert exchange.original.squares == []
    await world.play(exchange.messages[1], ADA, LIN, "A1 A2 B1 B2 C1")


async def test_a_seat_check_s_own_placeholder_never_gets_the_board(world):
    board = await world.start(ADA, opponent=LIN)

    @world.cog.seat_check
    async def think(interaction, game):
        await interaction.response.defer(ephemeral=True, thinking=True)

    await world.press(LIN, board, "A1")
    assert f"<@{LIN}> accepted" in board.text
    (other,) = (await world.command(SAM, "tictactoe")).undeleted_messages
    assert other.private is False
    assert other.grid == "........."


@on_both
@pytest.mark.parametrize("place", [HERE, GROUP_DM])
async def test_whoever_takes_a_deleted_challenge_gets_a_board(world, url, place):
    (await world.start(ADA, place)).deleted = True
    board = await world.show(LIN, "tictactoe", place)
    assert board.players == [ADA, LIN]
    assert board.pinged == {ADA}
    assert board.private is False
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert [game["ending"] for game in rows(url, "ttt_games")] == ["line"]


async def test_whoever_takes_a_challenge_that_can_no_longer_be_edited_gets_a_board(world):
    old = await world.start(ADA, GROUP_DM, pace="daily")
    await world.wait(3600)
    board = await world.show(LIN, "tictactoe", GROUP_DM, pace="daily")
    assert f"<@{LIN}> accepted" in board.text
    await world.press(ADA, old, "A1")
    assert board.grid == "X........"
    assert "moved down" in old.text


async def test_an_old_board_whose_edit_was_rejected_becomes_a_link(world, discord):
    old = await world.start(ADA)
    discord.faults["token_edit"].append(Fault(400, 200000))
    board = await world.show(LIN, "tictactoe")
    assert board.players == [ADA, LIN]
    assert old.text.endswith(f"/{board.id})")


async def test_a_challenge_whose_edit_only_failed_stays_the_one_board(world, discord):
    board = await world.start(ADA)
    discord.faults["token_edit"].append(Fault(reset=True))
    notice = await world.show(LIN, "tictactoe")
    assert notice.squares == []
    assert f"/{board.id}" in notice.text
    await world.wait(25)
    assert board.players == [ADA, LIN]


async def test_a_deleted_challenge_whose_edit_gets_no_answer_gives_a_board(world, discord):
    (await world.start(ADA)).deleted = True
    discord.faults["token_edit"].append(Fault(reset=True))
    board = await world.show(LIN, "tictactoe")
    assert board.players == [ADA, LIN]
    assert board.grid == "........."


@pytest.mark.parametrize("pressed_meanwhile", [False, True])
async def test_a_late_edit_does_not_stay_over_the_link_to_a_moved_board(
    world, discord, quick_calls, held, pressed_meanwhile
):
    old = await world.start_binding_game()
    discord.faults["callback"].append(Fault(400, 200000))
    lands = held("token_edit")
    await world.press(ADA, old, "C3")
    board = await world.show(ADA, "ttt board")
    if pressed_meanwhile:
        await world.press(LIN, board, "B1")
    await world.wait(20)
    lands.set()
    await until(lambda: old.squares)
    await world.wait(5)
    assert old.squares == []
    assert old.text.endswith(f"/{board.id})")


async def end_by_a_moderator(world):
    await world.command(SAM, "ttt-mod end", MODERATOR, member=ADA)


async def make_room(world):
    """Start so many games for Ada that her oldest is ended to make room."""
    for _ in range(10):
        await world.skip(0.1)
        await world.start(ADA, level="easy")


@on_both
@pytest.mark.parametrize(
    "end", [end_by_a_moderator, make_room, lambda world: world.cog.forget(ADA)]
)
async def test_an_edit_that_lands_after_the_game_was_ended_is_painted_over(
    world, discord, quick_calls, held, end
):
    board = await world.start(ADA, level="easy")
    discord.faults["callback"].append(Fault(400, 200000))
    lands = held("token_edit")
    await world.press(ADA, board, "B2")
    await end(world)
    await world.wait(10)
    assert board.is_over
    lands.set()
    await until(lambda: not board.is_over)
    await world.wait(20)
    assert board.is_over


@pytest.mark.parametrize("squares", ["", "A1 B2"])
async def test_a_token_alone_shows_a_game_to_its_end(world, squares):
    board = await world.start(ADA, GROUP_DM, opponent=LIN)
    await world.play(board, ADA, LIN, squares)
    await world.wait(303)
    assert ("wins on time" if squares else "expired") in board.text


async def test_a_board_is_not_deleted_because_a_token_says_so(world, discord):
    board = await world.start_binding_game()
    for kind in ("token_edit", "token_read"):
        discord.faults[kind] += [Fault(404, 10008)] * 9
    await world.assert_runs_out_in(board, 120)


async def test_ttt_board_that_is_too_slow_to_answer_can_be_tried_again(world, discord, clock):
    await world.start_binding_game()
    go_on = asyncio.Event()
    world.app.config.interaction_check = lambda _: go_on.wait()
    slow = await discord.command(ADA, "ttt board")
    await until(lambda: len(clock.timers) == 2)
    clock.fire_timers(within=2.4)
    await slow.answered.wait()
    go_on.set()
    await world.settle()
    assert "nothing was changed" in slow.private
    assert (await world.show(ADA, "ttt board")).grid == "X...O...."
