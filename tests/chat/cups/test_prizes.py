"""A cup's role goes to its winner, and is never a way to gain power."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from discord import Permissions

from tests.cups import (
    ORGANISER,
    announcements,
    confirm,
    play_only_game,
    public_messages,
    start_cup,
)
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, BOT, EVE, GUILD, HERE, LIN, MANAGER, SAM
from tests.standin.roles import BOT_ROLE, OWNER, Role
from tests.standin.server import Fault
from tictactoe_bot.standalone.checks import invite_url

PRIZE = 700_000_000_000_000_002
STAFF = 700_000_000_000_000_003
OTHER_CHANNEL = 77


@pytest.fixture(autouse=True)
def prize(discord):
    """A harmless role, which both the organiser and the bot may give."""
    roles = discord.roles
    roles.let_bot_manage()
    roles.by_id[STAFF] = Role(9, Permissions(manage_roles=True), holders={ORGANISER})
    roles.by_id[PRIZE] = Role(position=2, permissions=Permissions(send_messages=True))
    return roles.by_id[PRIZE]


async def win_cup(world, winner, loser):
    """Play a cup of two for the prize, and return its last message."""
    await start_cup(world, winner, loser, role=PRIZE)
    await world.command(ORGANISER, "ttt-cup remove", member=loser)
    return announcements(world.discord)[-1]


def give_power(roles):
    roles.by_id[PRIZE].permissions = Permissions(kick_members=True)


def take_from_everyone(roles):
    roles.everyone.permissions = Permissions.none()


def give_power_in_a_channel(roles):
    roles.by_id[PRIZE].allowed_in[OTHER_CHANNEL] = Permissions(manage_messages=True)


def exempt_from_a_channel_s_rule(roles):
    roles.everyone.denied_in[OTHER_CHANNEL] = Permissions(send_messages=True)
    roles.by_id[PRIZE].allowed_in[OTHER_CHANNEL] = Permissions(send_messages=True)


def make_managed(roles):
    roles.by_id[PRIZE].managed = True


def raise_above_the_bot(roles):
    roles.by_id[PRIZE].position = 6


def make_it_the_bot_s_highest(roles):
    raise_above_the_bot(roles)
    roles.by_id[PRIZE].holders.add(BOT)


def stop_the_bot_managing(roles):
    roles.by_id[BOT_ROLE].permissions = Permissions.none()


def delete(roles):
    del roles.by_id[PRIZE]


def stop_the_caller_managing(roles):
    roles.by_id[STAFF].permissions = Permissions.none()


def lower_the_caller(roles):
    roles.by_id[STAFF].position = 1


def make_it_the_caller_s_highest(roles):
    lower_the_caller(roles)
    roles.by_id[PRIZE].holders.add(ORGANISER)


def winner_leaves(roles):
    roles.departed.add(ADA)


CANNOT_BE_GIVEN = [
    (give_power, "Clear its permissions"),
    (take_from_everyone, "Clear its permissions"),
    (give_power_in_a_channel, f"permissions in <#{OTHER_CHANNEL}>"),
    (exempt_from_a_channel_s_rule, f"permissions in <#{OTHER_CHANNEL}>"),
    (make_managed, "Pick an ordinary role"),
    (raise_above_the_bot, "Move my role above it"),
    (stop_the_bot_managing, "I need the Manage Roles permission"),
    (delete, "has been deleted"),
]
CANNOT_BE_OFFERED = [
    (stop_the_caller_managing, "You need the Manage Roles permission"),
    (lower_the_caller, "not below your highest role"),
    (make_it_the_caller_s_highest, "not below your highest role"),
    (make_it_the_bot_s_highest, "Move my role above it"),
]


@on_both
async def test_it_goes_to_the_winner_and_leaves_only_the_last_one(world, prize):
    prize.holders.add(EVE)  # by a moderator's hand
    assert f"Prize: <@&{PRIZE}>" in (await win_cup(world, ADA, LIN)).text
    assert prize.holders == {EVE, ADA}
    await confirm(world, SAM, await world.show(SAM, "ttt-settings", MANAGER, reset="standings"))
    await win_cup(world, LIN, ADA)
    assert prize.holders == {EVE, LIN}
    await win_cup(world, LIN, ADA)
    assert prize.holders == {EVE, LIN}


@pytest.mark.parametrize(("change", "advice"), CANNOT_BE_GIVEN + CANNOT_BE_OFFERED)
async def test_a_role_is_refused_with_what_to_change(world, discord, change, advice):
    change(discord.roles)
    # In a channel the flag means Manage Permissions, which must not pass for Manage Roles.
    place = replace(HERE, permissions=Permissions(manage_roles=True).value)
    assert advice in (await world.command(ORGANISER, "ttt-cup new", place, role=PRIZE)).private
    assert public_messages(discord) == []


async def test_everyone_is_no_prize(world):
    assert "ordinary role" in (await world.command(ORGANISER, "ttt-cup new", role=GUILD)).private


async def test_the_owner_needs_no_role_and_a_harmless_overwrite_is_allowed(world, prize):
    prize.allowed_in[OTHER_CHANNEL] = Permissions(send_messages=True)
    assert "is open" in (await world.command(OWNER, "ttt-cup new", role=PRIZE)).private


async def test_a_role_that_cannot_be_checked_is_refused(world, discord):
    discord.faults["guild_channels"].append(Fault(reset=True))
    discord.faults["guild_channels"].append(Fault(reset=True))  # aiohttp tries a GET twice
    assert "try again" in (await world.command(ORGANISER, "ttt-cup new", role=PRIZE)).private
    assert public_messages(discord) == []


@pytest.mark.parametrize(
    ("change", "reason"), [*CANNOT_BE_GIVEN, (winner_leaves, "no longer in this server")]
)
async def test_it_is_checked_again_at_the_end(world, discord, prize, change, reason):
    await win_cup(world, SAM, LIN)
    await start_cup(world, ADA, LIN, role=PRIZE)
    change(discord.roles)
    await play_only_game(world)
    last_message = announcements(discord)[-1].text
    assert f"<@{ADA}> wins the cup" in last_message
    assert "could not give the prize" in last_message
    assert reason in last_message
    assert prize.holders == {SAM}


async def test_a_winner_who_already_had_the_role_keeps_it(world, prize):
    prize.holders.add(ADA)  # by a moderator's hand
    await win_cup(world, ADA, LIN)
    await win_cup(world, LIN, ADA)
    assert prize.holders == {ADA, LIN}


async def test_a_last_winner_who_has_left_is_no_obstacle(world, discord, prize, url):
    await win_cup(world, ADA, LIN)
    winner_leaves(discord.roles)
    assert "Prize" in (await win_cup(world, SAM, LIN)).text
    assert SAM in prize.holders
    assert [row["user_id"] for row in rows(url, "ttt_prizes")] == [SAM]


@pytest.mark.parametrize("kind", ["add_role", "remove_role"])
@pytest.mark.parametrize("applied", [False, True])
async def test_a_call_with_no_clear_answer_is_repeated(world, discord, prize, kind, applied):
    await win_cup(world, SAM, LIN)
    await start_cup(world, ADA, LIN, role=PRIZE)
    discord.faults[kind].append(Fault(503, applied=applied))
    await play_only_game(world)
    assert len(announcements(discord)) == 1
    await world.wait(25)
    assert len(announcements(discord)) == 2
    assert prize.holders == {ADA}


async def test_a_winner_who_erases_their_data_gives_the_role_back(world, prize, url):
    await win_cup(world, ADA, LIN)
    question = await world.show(ADA, "ttt forget")
    assert "takes back any role" in question.text
    await confirm(world, ADA, question)
    assert prize.holders == set()
    assert rows(url, "ttt_prizes") == rows(url, "ttt_cup_wins") == []


async def test_the_invite_link_does_not_ask_for_manage_roles(world):
    query = parse_qs(urlsplit(invite_url(world.bot)).query)
    asked = Permissions(int(query["permissions"][0]))
    assert asked.send_messages
    assert not asked.manage_roles
