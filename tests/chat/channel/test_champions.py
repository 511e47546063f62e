"""The turn of a month: one message names its champions, and their role moves to them."""

import asyncio
import itertools

import pytest
from discord import Permissions

from tests.channels import (
    DAY,
    GAMES,
    MINUTE,
    champion_messages,
    configure,
    messages_in,
    pass_minutes,
    pass_month_end,
    seconds_to_month_end,
    set_channel,
    skip_to_month_end,
    the_post,
)
from tests.cups import TIE, confirm
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, EVE, KIM, LIN, MODERATOR, SAM
from tests.standin.process import until
from tests.standin.roles import Role
from tests.standin.server import Fault
from tictactoe_bot.errors import DatabaseUnavailable

CHAMPION = 700_000_000_000_000_002
STAFF = 700_000_000_000_000_003


@pytest.fixture(autouse=True)
def role(discord):
    """A harmless role, which both the manager and the bot may give."""
    roles = discord.roles
    roles.let_bot_manage()
    roles.by_id[STAFF] = Role(9, Permissions(manage_roles=True), holders={KIM})
    roles.by_id[CHAMPION] = Role(position=2)
    return roles.by_id[CHAMPION]


async def win_month(world, winner, loser):
    """Play the month's only game, let the month end, and return the message about it."""
    await world.win(winner, loser)
    await pass_month_end(world)
    return champion_messages(world.discord)[-1]


@on_both
async def test_one_lasting_message_names_the_leader(world, discord):
    await set_channel(world)
    message = await win_month(world, ADA, LIN)
    assert message.content == (
        f"### 👑 Champion of the month\n-# January 2027 · Classic\n<@{ADA}> · change **+105**"
    )
    assert message.pinged == {ADA}
    assert "Nobody is ranked yet." in the_post(discord).text

    await world.win(LIN, SAM)
    await world.wait(3 * DAY)
    assert messages_in(discord) == [message, the_post(discord)]


@on_both
async def test_the_role_moves_and_is_taken_only_from_those_who_got_it_from_the_bot(world, role):
    role.holders.add(EVE)  # by a moderator's hand
    await set_channel(world, champion_role=CHAMPION)
    assert f"Prize: <@&{CHAMPION}>" in (await win_month(world, ADA, LIN)).text
    assert role.holders == {EVE, ADA}
    await win_month(world, ADA, LIN)
    assert role.holders == {EVE, ADA}
    await win_month(world, EVE, LIN)
    assert role.holders == {EVE}
    await win_month(world, SAM, LIN)
    assert role.holders == {EVE, SAM}


@on_both
async def test_equal_leaders_share_it(world, role):
    await set_channel(world, champion_role=CHAMPION)
    await world.win(SAM, EVE)
    message = await win_month(world, ADA, LIN)
    assert "Champions of the month" in message.text
    assert message.pinged == role.holders == {ADA, SAM}
    await win_month(world, LIN, EVE)
    assert role.holders == {LIN}


async def test_a_month_in_which_nobody_gained_has_no_champion(world, discord, role):
    await set_channel(world, champion_role=CHAMPION)
    await win_month(world, ADA, LIN)
    await pass_month_end(world)
    await world.play(await world.start(SAM, opponent=EVE), SAM, EVE, TIE)
    await pass_month_end(world)
    assert len(champion_messages(discord)) == 1
    assert role.holders == {ADA}


async def test_only_the_server_s_mode_counts_and_no_banned_member(world, discord):
    await set_channel(world)
    five = await world.start(KIM, opponent=EVE, mode="five")
    await world.play(five, KIM, EVE, "A1 B2")
    await world.resign(EVE, five)
    await world.win(SAM, EVE)
    await world.win(SAM, EVE)
    await world.command(KIM, "ttt-mod ban", MODERATOR, member=SAM)
    assert (await win_month(world, ADA, LIN)).pinged == {ADA}


async def test_a_month_that_ended_before_the_channel_was_set_is_not_announced(world, discord):
    await world.win(ADA, LIN)
    await pass_month_end(world)
    await set_channel(world)
    await world.wait(2 * DAY)
    assert champion_messages(discord) == []


@pytest.mark.parametrize("shares_with_sam", [False, True])
async def test_a_champion_who_has_left_is_passed_over(world, discord, role, shares_with_sam):
    await set_channel(world, champion_role=CHAMPION)
    await win_month(world, KIM, 77)
    discord.roles.departed.add(ADA)
    if shares_with_sam:
        await world.win(SAM, EVE)
    message = await win_month(world, ADA, LIN)
    assert f"No longer in this server: <@{ADA}>" in message.text
    assert role.holders == ({SAM} if shares_with_sam else set())


async def test_a_role_with_power_is_refused_and_is_checked_again(world, discord, role):
    role.permissions = Permissions(ban_members=True)
    assert "ordinary members lack" in await configure(world, channel=GAMES, champion_role=CHAMPION)
    assert messages_in(discord) == []

    role.permissions = Permissions.none()
    await set_channel(world, champion_role=CHAMPION)
    await win_month(world, ADA, LIN)
    role.permissions = Permissions(ban_members=True)
    assert "ordinary members lack" in (await win_month(world, SAM, LIN)).text
    assert role.holders == {ADA}


async def test_a_manager_who_may_not_give_the_role_may_not_offer_it(world, discord):
    discord.roles.by_id[STAFF].holders.clear()
    assert "You need the Manage Roles" in await configure(world, champion_role=CHAMPION)


async def test_a_role_with_no_channel_says_so(world):
    assert "only while there is a games channel" in await configure(world, champion_role=CHAMPION)


async def test_a_role_that_discord_rejects_is_not_recorded(world, discord, url):
    await set_channel(world, champion_role=CHAMPION)
    discord.faults["add_role"].append(Fault(403, 50013))
    assert "could not give the prize" in (await win_month(world, ADA, LIN)).text
    assert rows(url, "ttt_prizes") == []


async def test_a_champion_who_erases_their_data_gives_the_role_back(world, role, url):
    await set_channel(world, champion_role=CHAMPION)
    await win_month(world, ADA, LIN)
    await confirm(world, ADA, await world.show(ADA, "ttt forget"))
    assert role.holders == set()
    assert rows(url, "ttt_prizes") == []


@pytest.mark.parametrize("kind", ["guild_channels", "add_role"])
async def test_so_does_one_who_erases_it_just_as_they_win(world, discord, role, url, kind):
    await set_channel(world, champion_role=CHAMPION)
    await world.win(ADA, LIN)
    await skip_to_month_end(world)
    await world.tick()
    stall = Fault(until=asyncio.Event())
    discord.faults[kind].append(stall)
    waiting = asyncio.create_task(pass_minutes(world, 1))
    await until(lambda: not discord.faults[kind])
    await world.cog.forget(ADA)
    stall.until.set()
    await waiting
    assert role.holders == set()
    assert rows(url, "ttt_prizes") == []


@on_both
@pytest.mark.parametrize("days", [0, 7, 70])
async def test_a_bot_that_was_stopped_catches_up_with_one_of_each(world, discord, clock, days):
    first = await set_channel(world)
    await world.win(ADA, LIN)
    await world.restart(after=seconds_to_month_end(clock) + days * DAY + 1)
    discord.calls.clear()
    await pass_minutes(world, 10)
    (message,) = champion_messages(discord)
    assert "January 2027" in message.text
    assert the_post(discord) is not first
    assert discord.calls.count("post") == 1


async def test_a_lost_channel_s_champion_is_named_in_the_next_one(world, discord):
    await set_channel(world)
    await world.win(ADA, LIN)
    discord.deleted_channels.add(GAMES)
    await pass_month_end(world)
    await set_channel(world, GAMES + 1)
    assert len(champion_messages(discord, GAMES + 1)) == 1


async def test_setting_the_channel_again_does_not_repeat_an_unconfirmed_message(world, discord):
    await set_channel(world)
    await world.win(ADA, LIN)
    await skip_to_month_end(world)
    await world.tick()
    discord.faults["post"].append(Fault(503, applied=True))
    await pass_minutes(world, 1)
    await configure(world, channel=GAMES)
    await pass_minutes(world, 2)
    assert len(champion_messages(discord)) == 1
    assert len(messages_in(discord)) == 2


def fail_from(world, transaction_number):
    """Make this transaction and all later ones fail, as if the process had been killed there.

    Return a list, which is not empty once that has happened.
    """
    run = world.app.db.run
    numbers = itertools.count()
    failed = []

    async def run_or_fail(*args, **kwargs):
        if next(numbers) < transaction_number:
            return await run(*args, **kwargs)
        failed.append(args)
        raise DatabaseUnavailable("the process is gone")

    world.app.db.run = run_or_fail
    return failed


@pytest.mark.parametrize("seconds_down", [1, 2 * DAY])  # within the life of a nonce, and after it
@pytest.mark.parametrize("is_announcing", [False, True])  # or else it is turning the day
async def test_a_kill_at_any_step_doubles_nothing(
    world, discord, role, seconds_down, is_announcing
):
    await set_channel(world, champion_role=CHAMPION)
    for month in itertools.count():
        winner = 1000 + 2 * month
        await world.win(winner, winner + 1)
        await skip_to_month_end(world)
        if is_announcing:
            await world.tick()
            await world.skip(MINUTE)
        failed = fail_from(world, transaction_number=month)
        await world.tick()
        await world.restart(after=seconds_down, killed=True)
        await pass_minutes(world, 3)

        assert len(champion_messages(discord)) == month + 1
        assert len(messages_in(discord)) == month + 2
        assert role.holders == {winner}
        if not failed:
            break
    assert month > 4
