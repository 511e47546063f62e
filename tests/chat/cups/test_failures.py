"""A cup survives kills, lost answers, deleted messages and lost permissions."""

import asyncio
from itertools import count

import pytest

from tests.audit import audit
from tests.cups import (
    ORGANISER,
    TIE,
    announcements,
    confirm,
    cup_message,
    in_channel,
    live_boards,
    open_cup,
    play_only_game,
    public_messages,
    start_cup,
)
from tests.databases import on_both, rows
from tests.standin.limits import Limits
from tests.standin.payloads import ADA, EVE, GUILD, HERE, LIN, MODERATOR, SAM, THREAD
from tests.standin.process import until
from tests.standin.server import NONCE_SECONDS, Fault
from tictactoe_bot.errors import DatabaseUnavailable

RETRY_SECONDS = 25
STEPS = ("start", "semi-final", "final")


def die_at_transaction(world, number):
    """Have the bot stop for good at its nth transaction. Return an event that says if it did."""
    run = world.app.db.run
    numbers = count(1)
    died = asyncio.Event()

    async def run_or_die(*args, **kwargs):
        if next(numbers) >= number:
            died.set()
            raise DatabaseUnavailable("the process is gone")
        return await run(*args, **kwargs)

    world.app.db.run = run_or_die
    return died


@pytest.mark.parametrize(
    ("url", "step", "down_for", "reads_history"),
    [
        *[("sqlite", step, 3, False) for step in STEPS],  # only a nonce can prevent a double
        *[("postgres", step, 10 * NONCE_SECONDS, True) for step in STEPS],  # only a search can
    ],
    indirect=["url"],
)
async def test_a_kill_at_any_moment_loses_and_doubles_nothing(
    world, discord, url, step, down_for, reads_history
):
    """Each run kills the bot one transaction later, with all the calls before that one made."""
    discord.reads_history = reads_history

    async def press(this_step, survived, member, message, button):
        """Press a button, and return whether the bot was killed as it dealt with that."""
        if this_step != step:
            await world.press(member, message, button)
            return False
        is_claimed_first = step == "start" and world.app.db.is_shared
        died = die_at_transaction(world, survived + (3 if is_claimed_first else 2))
        await world.press(member, message, button)
        was_killed = died.is_set()
        await world.restart(after=down_for, killed=True)
        await world.wait(RETRY_SECONDS)
        return was_killed

    for survived in count():
        discord.messages.clear()
        cup = await open_cup(world, ADA, LIN, SAM)
        was_killed = await press("start", survived, ORGANISER, cup, "Start")
        for this_step in ("semi-final", "final"):
            board = await play_only_game(world, "A1 A2 B1 B2")
            assert cup.linked_ids == [board.id]
            winner = board.players[0]
            was_killed |= await press(this_step, survived, winner, board, "C1")

        (announcement,) = announcements(discord)
        assert f"<@{winner}> wins the cup" in announcement.text
        assert len(public_messages(discord)) == 4
        assert rows(url, "ttt_posts") == []
        if not was_killed:
            break
    cups_played = survived + 1
    assert cups_played >= 4
    assert len(audit(url)) == 2 * cups_played
    assert sum(row["wins"] for row in rows(url, "ttt_cup_wins")) == cups_played


@pytest.mark.parametrize("applied", [False, True])
async def test_a_board_whose_post_had_no_answer_gets_a_whole_turn(world, discord, applied):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True, applied=applied))
    await world.press(ORGANISER, cup, "Start")
    await world.wait(RETRY_SECONDS)
    (board,) = live_boards(discord)
    assert cup.linked_ids == [board.id]
    await world.assert_runs_out_in(board, 300)


async def test_a_press_finds_a_board_whose_post_had_no_answer(world, discord):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True, applied=True))
    await world.press(ORGANISER, cup, "Start")
    board = await play_only_game(world, "A1")
    await world.restart(after=10 * NONCE_SECONDS, killed=True)
    assert live_boards(discord) == [board]
    assert cup.linked_ids == [board.id]


async def test_a_board_that_outlives_its_nonce_is_found(world, discord):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True, applied=True))
    await world.press(ORGANISER, cup, "Start")
    await world.restart(after=10 * NONCE_SECONDS, killed=True)
    (board,) = live_boards(discord)
    assert cup.linked_ids == [board.id]
    await world.assert_runs_out_in(board, 300)


async def test_one_that_cannot_be_found_either_becomes_a_link_when_pressed(world, discord):
    discord.reads_history = False
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True, applied=True))
    await world.press(ORGANISER, cup, "Start")
    await world.restart(after=10 * NONCE_SECONDS, killed=True)
    lost, board = live_boards(discord)
    await world.press(ADA, lost, "B2")
    assert live_boards(discord) == [board]
    assert (lost.linked_ids, board.grid) == ([board.id], "....X....")


async def leave(world, cup):
    await confirm(world, ADA, (await world.press(ADA, cup, "Leave")).messages[0])


async def remove(world, cup):
    await world.command(ORGANISER, "ttt-cup remove", member=ADA)


async def ban(world, cup):
    await world.command(ORGANISER, "ttt-mod ban", MODERATOR, member=ADA)


async def forget(world, cup):
    await confirm(world, ADA, await world.show(ADA, "ttt forget"))


async def cancel(world, cup):
    await confirm(world, ORGANISER, await world.show(ORGANISER, "ttt-cup cancel"))


@pytest.mark.parametrize("end_game", [leave, remove, ban, forget, cancel])
@pytest.mark.parametrize("first_search_fails", [False, True])
async def test_a_board_whose_post_had_no_answer_shows_that_its_game_has_ended(
    world, discord, end_game, first_search_fails
):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True, applied=True))
    await world.press(ORGANISER, cup, "Start")
    (board,) = live_boards(discord)
    if first_search_fails:
        discord.faults["history"].append(Fault(garbled=True))
    await end_game(world, cup)
    await world.wait(2 * RETRY_SECONDS)
    assert board.is_over
    assert live_boards(discord) == []


@pytest.mark.parametrize("down_for", [RETRY_SECONDS, 2 * NONCE_SECONDS])
@pytest.mark.parametrize("applied", [False, True])
async def test_a_first_message_with_no_answer_appears_once(world, discord, applied, down_for):
    discord.reads_history = down_for > NONCE_SECONDS
    discord.faults["post"].append(Fault(reset=True, applied=applied))
    assert "is open" in (await world.command(ORGANISER, "ttt-cup new")).private
    await world.restart(after=down_for, killed=True)
    (cup,) = public_messages(discord)
    await world.press(ADA, cup, "Join")
    assert cup.listed == {ADA}


async def test_an_edit_with_no_answer_is_not_trusted(world, discord):
    cup = await open_cup(world, ADA)
    discord.faults["channel_edit"].append(Fault(reset=True, applied=True))
    await world.press(LIN, cup, "Join")
    await world.press(LIN, cup, "Leave")  # so the cup is again as it was last known to be shown
    assert cup.listed == {ADA, LIN}
    await world.wait(RETRY_SECONDS)
    assert cup.listed == {ADA}


@on_both
@pytest.mark.parametrize("jumps", ["never", "while it is down", "after the restart"])
async def test_an_edit_from_before_a_kill_does_not_hide_the_end_of_a_cup(
    world, discord, clock, url, held, jumps
):
    cup = await open_cup(world, ADA)
    lands = held("channel_edit")
    await discord.press(LIN, cup, "Join")
    await until(lambda: not discord.faults["channel_edit"])
    if jumps == "while it is down":
        clock.error = 180
    await world.restart(after=3, killed=True)
    if jumps == "after the restart":
        clock.error = 180
    await world.tick()
    await cancel(world, cup)
    await world.wait(20)
    lands.set()
    await until(lambda: cup.listed == {ADA, LIN} and "Join" in cup.controls)
    await world.wait(5)
    assert "called off" in cup.text
    assert rows(url, "ttt_posts") == []


async def test_a_deleted_message_is_posted_again_with_nothing_pressed(world, discord):
    cup = await open_cup(world, ADA, LIN)
    for _ in range(2):
        cup.deleted = True
        await world.wait(60)
        (cup,) = public_messages(discord)
        assert (cup.listed, cup.pinged) == ({ADA, LIN}, set())


async def test_boards_link_to_a_bracket_that_is_posted_again(world, discord):
    old_cup = await start_cup(world, ADA, LIN, SAM, EVE)
    old_cup.deleted = True
    await world.play(live_boards(discord)[0], ADA, EVE, TIE)
    cup = cup_message(discord)
    assert [board.linked_ids for board in live_boards(discord)] == [[cup.id]] * 2
    assert len(cup.linked_ids) == 2


async def test_without_read_message_history_a_deletion_is_still_noticed(world, discord):
    cup = await open_cup(world, ADA)
    discord.reads_history = False
    cup.deleted = True
    await world.wait(60)
    assert cup_message(discord).listed == {ADA}


async def test_a_deleted_board_is_played_again(world, discord):
    await start_cup(world, ADA, LIN)
    (board,) = live_boards(discord)
    board.deleted = True
    await world.wait(610)
    assert [replay.players for replay in live_boards(discord)] == [[ADA, LIN]]


@on_both
async def test_a_bracket_that_is_posted_again_does_not_prolong_a_deleted_board(world, discord):
    old_cup = await start_cup(world, ADA, LIN)
    board = await play_only_game(world, "A1 B2")
    board.deleted = True
    await world.wait(99)  # the warning finds it gone, and it then waits for one more turn
    old_cup.deleted = True
    await world.wait(119)
    cup = cup_message(discord)
    assert cup.linked_ids == [board.id]
    await world.wait(1)
    assert [replay.linked_ids for replay in live_boards(discord)] == [[cup.id]]


async def test_a_deleted_board_that_is_brought_back_links_to_the_new_bracket(world, discord):
    old_cup = await start_cup(world, ADA, LIN)
    (await play_only_game(world, "A1 B2")).deleted = True
    await world.wait(99)
    old_cup.deleted = True
    await world.wait(60)
    await world.command(ADA, "ttt board")
    assert [board.linked_ids for board in live_boards(discord)] == [[cup_message(discord).id]]


@on_both
@pytest.mark.parametrize("started", [False, True])
async def test_a_cup_whose_channel_is_gone_is_called_off(world, discord, url, started):
    await (start_cup if started else open_cup)(world, ADA, LIN)
    discord.deleted_channels.add(HERE.channel)
    await world.wait(60)
    assert rows(url, "ttt_cups") == rows(url, "ttt_posts") == rows(url, "ttt_cup_wins") == []
    remarks = [game["remark"] for game in rows(url, "ttt_games")]
    assert remarks == (["cup_called_off"] if started else [])


async def test_in_a_server_that_removed_the_bot_it_backs_off_and_gives_up(world, discord, url):
    await open_cup(world, ADA, LIN, minutes=10080)
    discord.removed_from.add(GUILD)
    discord.calls.clear()
    await world.wait(20 * 3600)
    assert len(rows(url, "ttt_cups")) == 1
    await world.wait(5 * 3600)
    assert rows(url, "ttt_cups") == []
    assert len(discord.calls) < 160


async def test_a_cup_goes_on_soon_after_a_long_outage_of_discord(world, discord):
    cup = await open_cup(world, ADA, LIN)
    discord.outage = Fault(503)
    await world.wait(2 * 3600)
    discord.outage = None
    await world.wait(RETRY_SECONDS)
    assert cup.linked_ids == [board.id for board in live_boards(discord)] != []


async def test_many_cups_that_start_together_keep_to_the_global_rate_limit(world, discord):
    for channel_id in range(1, 11):
        cup = await open_cup(world, place=in_channel(channel_id))
        await asyncio.gather(*[world.press(ADA + number, cup, "Join") for number in range(16)])
    discord.limits = Limits()
    await world.wait(600)
    assert len(live_boards(discord)) == 80
    assert discord.limits.too_fast == 0


async def test_while_it_may_not_post_the_bracket_says_so_and_nobody_loses(world, discord):
    cup = await open_cup(world, ADA, LIN)
    discord.read_only_channels.add(HERE.channel)
    await world.press(ORGANISER, cup, "Start")
    await world.wait(3600)
    assert "I need the permission **Send Messages**" in cup.text
    discord.read_only_channels.clear()
    await world.restart(after=600)
    (board,) = live_boards(discord)
    assert "permission" not in cup.text
    assert board.players == [ADA, LIN]


@pytest.mark.logs_errors
async def test_a_game_that_is_no_longer_needed_is_never_posted(world, discord, url):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True))
    await world.press(ORGANISER, cup, "Start")
    question = await world.show(ORGANISER, "ttt-cup cancel")
    die_at_transaction(world, 2)  # after the cup is called off, and before its game is ended
    await world.press(ORGANISER, question, "Yes, call it off")
    await world.restart(after=RETRY_SECONDS, killed=True)
    assert public_messages(discord) == [cup]
    assert [game["remark"] for game in rows(url, "ttt_games")] == ["cup_called_off"]


async def test_an_archived_thread_is_reopened(world, discord):
    cup = await open_cup(world, ADA, place=THREAD)
    discord.threads[THREAD.channel].archived = True
    await world.wait(600)
    assert "called off" in cup.text


async def test_a_clock_that_is_set_back_does_not_stall_a_cup(world, discord, clock):
    cup = await open_cup(world, ADA, LIN)
    discord.faults["post"].append(Fault(reset=True))
    await world.press(ORGANISER, cup, "Start")
    clock.error = -3600
    await world.wait(RETRY_SECONDS + 1)
    assert len(live_boards(discord)) == 1


async def test_once_a_cup_is_over_an_idle_bot_leaves_its_database_alone(world, discord):
    await start_cup(world, ADA, LIN)
    await play_only_game(world)
    await world.wait(60)
    died = die_at_transaction(world, 1)
    await world.wait(3600)
    assert not died.is_set()
