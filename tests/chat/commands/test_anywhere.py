"""Installed to a member's account, and from the Apps menu."""

from dataclasses import replace

import pytest
from discord import Permissions

from tests.databases import rows
from tests.standin.payloads import ADA, BOT_DM, GROUP_DM, HERE, LIN, UNJOINED
from tictactoe_bot.standalone import registration


@pytest.mark.parametrize("place", [GROUP_DM, UNJOINED, replace(HERE, thread=True, permissions=0)])
async def test_a_game_is_played_to_a_win_in_a_group_dm_an_unjoined_server_or_a_thread(world, place):
    assert f"<@{ADA}> wins" in (await world.win(ADA, LIN, place)).text


@pytest.mark.parametrize("lacking", ["use_external_apps", "send_messages"])
async def test_a_board_that_discord_would_hide_is_not_started(world, url, lacking):
    allowed = Permissions(UNJOINED.permissions)
    allowed.update(**{lacking: False})
    place = replace(UNJOINED, permissions=allowed.value)
    assert "only to you" in (await world.command(ADA, "tictactoe", place, opponent=LIN)).private
    assert rows(url, "ttt_games") == []
    await world.start(ADA, place, level="easy")  # the computer does not need to see it


async def test_a_game_whose_board_discord_hid_unexpectedly_is_deleted(world, discord, url):
    discord.force_private = True
    message = await world.show(ADA, "tictactoe", UNJOINED, opponent=LIN)
    assert "only to you" in message.text
    assert message.buttons == []
    assert rows(url, "ttt_games") == []


async def test_no_member_can_be_challenged_in_the_bot_s_dm(world):
    assert "Nobody else" in (await world.command(ADA, "tictactoe", BOT_DM, opponent=LIN)).private


async def test_the_apps_menu_challenges_a_member(world):
    board = await world.show(ADA, "Play tic-tac-toe", target=LIN)
    assert board.pinged == {LIN}
    assert board.grid == "........."


@pytest.mark.parametrize(("allowed", "installs"), [(True, [0, 1]), (False, [0])])
async def test_commands_register_with_user_install_on_or_off(world, discord, allowed, installs):
    discord.user_install = allowed
    await registration.register(world.bot)
    commands = {command["name"]: command for command in discord.commands}
    assert commands.keys() == {
        "tictactoe",
        "ttt",
        "ttt-mod",
        "ttt-cup",
        "ttt-settings",
        "Play tic-tac-toe",
    }
    assert commands["tictactoe"]["integration_types"] == installs
    assert commands["tictactoe"]["contexts"] == ([0, 1, 2] if allowed else [0, 1])
    settings = commands["ttt-settings"]
    assert settings["integration_types"] == [0]
    assert settings["contexts"] == [0]
    assert settings["default_member_permissions"] == Permissions(manage_guild=True).value
