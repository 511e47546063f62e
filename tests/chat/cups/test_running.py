"""Opening a cup, joining it, starting it, and the ways in which an organiser can step in."""

import asyncio
from dataclasses import replace

import pytest
from discord import Permissions
from sqlalchemy import event

from tests.cups import (
    ORGANISER,
    announcements,
    bracket_text,
    confirm,
    in_channel,
    live_boards,
    open_cup,
    play_only_game,
    public_messages,
    start_cup,
    went_through,
)
from tests.databases import rows
from tests.standin.payloads import (
    ADA,
    BOT,
    EVE,
    EVENTS_MANAGER,
    HERE,
    LIN,
    MANAGER,
    MAY_POST,
    MODERATOR,
    PRIVATE_THREAD,
    SAM,
    THREAD,
    UNJOINED,
)
from tests.standin.process import answer, until
from tests.standin.server import Fault
from tictactoe_bot.standalone import registration


async def test_the_command_needs_manage_events_by_default(world, discord):
    await registration.register(world.bot)
    (command,) = [command for command in discord.commands if command["name"] == "ttt-cup"]
    assert int(command["default_member_permissions"]) == Permissions(manage_events=True).value
    options = {sub["name"]: [each["name"] for each in sub["options"]] for sub in command["options"]}
    assert options == {
        "new": ["name", "mode", "pace", "minutes", "role"],
        "remove": ["member"],
        "cancel": [],
    }


async def test_joining_and_leaving_edit_one_message_and_post_nothing(world, discord, clock):
    cup = await open_cup(world, ADA, LIN, name="Friday cup", mode="five", pace="blitz")
    assert cup.controls == ["Join", "Leave", "Start"]
    for words in ("Friday cup", "Five by five · Blitz", f"<t:{clock() + 600}:R>", "2 of 64"):
        assert words in cup.text
    assert (cup.listed, cup.pinged) == ({ADA, LIN}, set())

    assert (await world.press(ADA, cup, "Leave")).messages == []
    assert cup.listed == {LIN}
    assert "not in this cup" in (await world.press(ADA, cup, "Leave")).private
    assert "already joined" in (await world.press(LIN, cup, "Join")).private
    assert public_messages(discord) == [cup]


async def test_a_channel_or_thread_has_one_cup_at_a_time(world):
    cup = await open_cup(world)
    refusal = await world.show(ADA, "ttt-cup new", EVENTS_MANAGER)
    assert "already has a cup" in refusal.text
    assert refusal.linked_ids == [cup.id]
    assert await open_cup(world, place=THREAD) is not cup
    assert await open_cup(world, place=in_channel(7)) is not cup


@pytest.mark.parametrize(("options", "seconds"), [({}, 600), ({"minutes": 10080}, 7 * 86400)])
async def test_it_starts_by_itself_when_its_time_comes(world, discord, options, seconds):
    cup = await open_cup(world, ADA, LIN, **options)
    await world.skip(seconds - 2)
    await world.wait(1)
    assert live_boards(discord) == []
    await world.wait(1)
    assert len(live_boards(discord)) == 1
    assert "already started" in (await world.press(SAM, cup, f"ttt:join-cup:{cup_id(cup)}")).private


def cup_id(cup):
    return int(cup.buttons[0]["custom_id"].split(":")[2])


async def test_only_the_organiser_or_a_manager_of_events_may_run_it(world, discord):
    cup = await open_cup(world, ADA, LIN, SAM, place=HERE)  # an admin has let them use the command
    refusals = [
        await world.press(ADA, cup, "Start"),
        await world.press(ADA, cup, "Start", MANAGER),
        await world.command(ADA, "ttt-cup remove", member=LIN),
        await world.command(ADA, "ttt-cup cancel"),
        await world.press(ADA, cup, f"ttt:cancel-cup:{cup_id(cup)}"),
    ]
    assert all("Manage Events" in refusal.private for refusal in refusals)
    assert "out of the cup" in (await world.show(ORGANISER, "ttt-cup remove", member=SAM)).text
    await world.press(EVE, cup, "Start", EVENTS_MANAGER)
    assert len(live_boards(discord)) == 1
    question = await world.show(EVE, "ttt-cup cancel", EVENTS_MANAGER)
    await world.press(EVE, question, "Yes, call it off", EVENTS_MANAGER)
    assert "called off" in cup.text


@pytest.mark.parametrize("by_button", [False, True])
async def test_with_fewer_than_two_it_is_called_off_and_says_so(world, discord, url, by_button):
    cup = await open_cup(world, ADA)
    join = cup.button_id("Join")
    if by_button:
        await world.press(ORGANISER, cup, "Start")
    else:
        await world.wait(600)
    assert "called off, as fewer than 2 players joined" in cup.text
    assert cup.buttons == []
    assert public_messages(discord) == [cup]
    assert rows(url, "ttt_cups") == rows(url, "ttt_posts") == []
    assert "cup is over" in (await world.press(LIN, cup, join)).private


async def test_a_rush_of_joins_shares_its_edits_and_the_65th_is_refused(world, discord, clock):
    cup = await open_cup(world)
    clock.pause_ends = asyncio.Event()
    discord.calls.clear()
    presses = [await discord.press(ADA, cup, "Join")]
    await until(lambda: cup.listed)
    presses += [await discord.press(ADA + number, cup, "Join") for number in range(1, 65)]
    await until(lambda: all(press.answered.is_set() for press in presses))
    assert discord.calls.count("channel_edit") == 1
    clock.pause_ends.set()
    await world.settle()
    assert discord.calls.count("channel_edit") == 2
    assert len(cup.listed) == 64
    assert [press.private for press in presses if press.private] == [
        "That cup is at its limit on players (64)."
    ]


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
async def test_in_a_rush_a_join_runs_one_statement_while_it_holds_its_cup(world, discord, held):
    """Joins take turns at that lock, so each statement costs a distant database 64 round trips."""
    cup = await open_cup(world)
    slow_edit = held("channel_edit")
    await discord.press(ADA, cup, "Join")
    await until(lambda: not discord.faults["channel_edit"])
    await answer(await discord.press(LIN, cup, "Join"))
    takes_lock = []

    @event.listens_for(world.app.db._engine, "before_cursor_execute")
    def record(_connection, _cursor, statement, *_):
        takes_lock.append("FOR UPDATE" in statement)

    await answer(await discord.press(SAM, cup, "Join"))
    after_the_lock = takes_lock[takes_lock.index(True) + 1 :]
    slow_edit.set()
    await world.settle()
    assert len(after_the_lock) == 1
    assert cup.listed == {ADA, LIN, SAM}


async def test_a_member_who_is_removed_before_the_start_cannot_join_again(world):
    cup = await open_cup(world, ADA, LIN)
    await world.command(ORGANISER, "ttt-cup remove", member=ADA)
    assert cup.listed == {LIN}
    assert "were removed" in (await world.press(ADA, cup, "Join")).private
    assert "not in this cup" in (await world.show(ORGANISER, "ttt-cup remove", member=ADA)).text
    assert "is a bot" in (await world.show(ORGANISER, "ttt-cup remove", member=BOT)).text


async def test_cancel_asks_first_and_ends_the_games(world, discord, events):
    assert "has no cup" in (await world.show(ORGANISER, "ttt-cup cancel")).text
    cup = await start_cup(world, ADA, LIN, SAM, EVE)
    boards = live_boards(discord)
    await world.play(boards[0], ADA, EVE, "A1 B2")
    await world.press(ORGANISER, await world.show(ORGANISER, "ttt-cup cancel"), "No")
    assert live_boards(discord) == boards

    await confirm(world, ORGANISER, await world.show(ORGANISER, "ttt-cup cancel"))
    assert all("The cup was called off." in message.text for message in (cup, *boards))
    assert cup.buttons == live_boards(discord) == announcements(discord) == []
    game_ids = [game_id for name, game_id in events if name == "cancel"]
    reasons = [(await world.cog.fetch_game(game_id)).cancel_reason for game_id in game_ids]
    assert reasons == ["cup_called_off"] * 2
    assert await open_cup(world) is not cup


async def test_an_organiser_cannot_escape_a_loss_by_cancelling(world, discord):
    await start_cup(world, ADA, ORGANISER)
    board = await play_only_game(world, "A1 A2 B1 B2")
    answer = await confirm(world, ORGANISER, await world.show(ORGANISER, "ttt-cup cancel"))
    assert answer.linked_ids == [board.id]
    await world.press(ADA, board, "C1")
    assert "Ratings" in board.text
    assert announcements(discord) == []


async def test_nor_by_removing_their_opponent_and_their_next_game_waits(world, discord):
    cup = await start_cup(world, SAM, ADA, ORGANISER)
    board = await play_only_game(world, "A1 A2 B1 B2")
    assert "these go on" in (await world.show(ORGANISER, "ttt-cup remove", member=ADA)).text
    assert went_through(ORGANISER, ADA) + " · walkover" in bracket_text(cup)
    assert live_boards(discord) == [board]
    await world.press(ADA, board, "C1")
    assert [final.players for final in live_boards(discord)] == [[SAM, ORGANISER]]


@pytest.mark.parametrize(
    ("place", "lacking", "named"),
    [
        (HERE, "view_channel", "**View Channel**"),
        (HERE, "send_messages", "**Send Messages**"),
        (THREAD, "send_messages_in_threads", "**Send Messages in Threads**"),
    ],
)
async def test_where_it_cannot_post_it_names_the_permission(world, discord, place, lacking, named):
    permissions = Permissions(MAY_POST.value, **{lacking: False})
    place = replace(place, bot_permissions=permissions.value)
    assert named in (await world.command(ORGANISER, "ttt-cup new", place)).private
    assert "post" not in discord.calls


async def test_a_post_that_discord_rejects_leaves_no_cup(world, discord, url):
    assert "Mention me" in (await world.command(ORGANISER, "ttt-cup new", PRIVATE_THREAD)).private
    assert "has added me" in (await world.command(ADA, "ttt-cup new", UNJOINED)).private
    discord.faults["post"].append(Fault(400, code=200000))
    assert "not opened" in (await world.command(ORGANISER, "ttt-cup new")).private
    discord.read_only_channels.add(HERE.channel)
    assert "Send Messages" in (await world.command(ORGANISER, "ttt-cup new")).private
    assert rows(url, "ttt_cups") == rows(url, "ttt_posts") == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "x" * 51}, "limit on characters (50)"),
        ({"minutes": 0}, "from 1 to 10080"),
        ({"minutes": 10081}, "from 1 to 10080"),
    ],
)
async def test_an_option_past_its_limit_is_refused(world, discord, options, cause):
    assert cause in (await world.command(ORGANISER, "ttt-cup new", **options)).private
    assert public_messages(discord) == []


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (f"@everyone <@{EVE}>", rf"\@everyone \<\@{EVE}\>"),
        ("**a** ||b|| `c` ~~d~~ _e_ \\", r"\*\*a\*\* \|\|b\|\| \`c\` \~\~d\~\~ \_e\_ \\"),
        ("[a](https://b.example) <t:1>", r"\[a\](https\:\/\/b.example) \<t\:1\>"),
        (" a\n# b\0\u202ec ", r"a \# b c"),
        ("{member} /tictactoe", r"{member} \/tictactoe"),
        ("Ada's 2nd cup! 🎉", "Ada's 2nd cup! 🎉"),
        ("🎉" * 50, "🎉" * 50),
        ("  ", "Tic-tac-toe cup"),
    ],
)
async def test_a_name_stays_text_and_pings_nobody(world, discord, typed, shown):
    discord.bodies = []
    await start_cup(world, ADA, LIN, name=typed)
    await play_only_game(world)
    cup, board, announcement = public_messages(discord)
    for message in (cup, board, announcement):
        assert f"🏆 {shown}\n" in message.text
        assert EVE not in message.listed
    for kind, body in discord.bodies:
        if kind in ("post", "channel_edit"):
            assert body["allowed_mentions"]["parse"] == []


async def test_a_ban_holds_at_join_and_takes_a_member_off_the_list(world):
    cup = await open_cup(world, ADA, LIN)
    await world.command(SAM, "ttt-mod ban", MODERATOR, member=ADA)
    assert cup.listed == {LIN}
    assert "stopped you playing" in (await world.press(ADA, cup, "Join")).private


async def test_it_has_the_server_s_mode_language_and_clocks(world, discord, clock):
    await world.command(ADA, "ttt-settings", MANAGER, mode="five", invite_seconds=45)
    cup = await start_cup(world, ADA, LIN)
    (board,) = live_boards(discord)
    assert len(board.squares) == 25
    assert f"<t:{clock() + 45}:R>" in board.text
    await world.command(ADA, "ttt-settings", MANAGER, language="de")
    await world.wait(60)
    assert "Finale" in cup.text
    assert "Finale" in board.text
