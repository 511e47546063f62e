"""The standalone bot shares its app with other programs."""

import pytest

from tests.standin.payloads import ADA, LIN
from tests.standin.process import BotProcess, Remote, until
from tests.standin.server import Fault
from tictactoe_bot.standalone import registration

FOREIGN_COMMANDS = [
    {"id": "1", "type": 1, "name": "weather", "description": "Tell the weather"},
    {"id": "2", "type": 4, "name": "launch", "description": "Launch the activity", "handler": 2},
]
EXTENSION = """
from discord import app_commands

async def setup(bot):
    @bot.tree.command()
    @app_commands.check(lambda interaction: False)
    async def guarded(interaction): ...

    @bot.tree.command()
    async def broken(interaction):
        1 / 0
"""


def commands_by_name(discord):
    return {command["name"]: command for command in discord.commands}


async def writes(world):
    """Register the commands, and return the calls that changed something on Discord."""
    world.discord.calls.clear()
    await registration.register(world.bot)
    return [call for call in world.discord.calls if call != "list_commands"]


async def test_other_commands_stay_and_go_unanswered(world, discord, caplog):
    discord.commands = FOREIGN_COMMANDS[:]
    await registration.register(world.bot)
    assert discord.commands[:2] == FOREIGN_COMMANDS
    assert "tictactoe" in commands_by_name(discord)
    assert (await world.command(ADA, "weather")).response_type is None
    assert caplog.text.count("as a cog") == 1


@pytest.mark.logs_errors
async def test_another_program_s_command_of_the_same_name_stays_too(world, discord, caplog):
    foreign_command = FOREIGN_COMMANDS[0] | {"name": "ttt"}
    discord.commands = [foreign_command]
    await registration.register(world.bot)
    assert commands_by_name(discord)["ttt"] == foreign_command
    assert "named ttt" in caplog.text
    assert (await world.command(ADA, "ttt stats")).response_type is None


async def test_only_what_changed_is_written(world, discord, caplog):
    assert set(await writes(world)) == {"register"}
    assert await writes(world) == []
    commands_by_name(discord)["ttt"]["options"].pop()
    commands_by_name(discord)["ttt-settings"]["default_member_permissions"] = None
    assert await writes(world) == ["register"] * 2
    assert "as a cog" not in caplog.text


async def test_an_extension_s_commands_are_its_own(world, discord, load):
    await load(extra=EXTENSION)
    await registration.register(world.bot)
    guarded = commands_by_name(discord)["guarded"]
    assert (guarded["integration_types"], guarded["contexts"]) == (None, None)
    assert await writes(world) == []
    assert (await world.command(ADA, "guarded")).response_type is None

    await world.restart()  # this time it has no extension
    assert await writes(world) == ["unregister"] * 2
    assert "guarded" not in commands_by_name(discord)


@pytest.mark.logs_errors
async def test_an_extension_s_fault_is_still_answered_and_logged(world, load, caplog):
    await load(extra=EXTENSION)
    assert "went wrong" in (await world.command(ADA, "broken")).private
    assert "ZeroDivisionError" in caplog.text


async def test_an_outage_is_waited_out(world, discord, monkeypatch):
    monkeypatch.setattr(registration, "RETRY_SECONDS", 0)
    discord.faults["register"].append(Fault(503))
    await registration.register_with_retries(world.bot)
    assert len(discord.commands) == len(world.app.commands)


async def test_a_rate_limit_on_registering_holds_up_no_game(discord, tmp_path):
    discord.faults["register"].append(Fault(429, retry_after=420))
    async with BotProcess(discord, tmp_path):
        await until(lambda: "register" in discord.calls)
        assert "wins" in (await Remote(discord).win(ADA, LIN)).text
    assert (discord.commands, discord.calls.count("gateway_bot")) == ([], 1)
