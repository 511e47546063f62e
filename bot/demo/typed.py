"""Runs a command that a member has typed out in full, such as `/tictactoe level:hard`.

SimCord's page runs only a command that is picked from its menu, and posts any other as text.
"""

import asyncio
import re
from typing import Any, cast

import discord
import simcord
from discord import AppCommandOptionType, app_commands
from discord.ext import commands

from .server import Server

Command = app_commands.Command[Any, ..., Any]

HINT = "Type `/` to pick a command and its options from a menu."

_POLL_SECONDS = 0.2  # SimCord tells only the bot of a new message, and the bot has no intents
_MESSAGES_PER_POLL = 3
_OPTION_NAME = re.compile(r"\s([\w-]+):")
_BOOLEANS = {"true": True, "false": False}


class BadCommand(Exception):
    """The text is not a command that can be run. The message says why."""


async def next_command(server: Server) -> discord.Message:
    """Wait until a member posts a message that starts with a slash, and return it."""
    channel = server.env.bot.get_partial_messageable(server.channel.id)
    while True:
        async for message in channel.history(limit=_MESSAGES_PER_POLL):
            if message.content.startswith("/") and not message.author.bot:
                return message
        await asyncio.sleep(_POLL_SECONDS)


async def run(server: Server, message: discord.Message) -> None:
    """Delete a member's message, and use its command as that member, or post why that fails."""
    member = server.members[message.author.name]
    await member.delete(message)
    try:
        command, option_text = _find_command(server, message.content)
        options = _parse_options(server, command, option_text)
        await member.slash(server.channel, command.qualified_name, **options)
    except (BadCommand, simcord.SetupError) as error:
        reason = discord.utils.escape_markdown(f"{error!s:.300}")
        await server.say(f"{discord.utils.escape_mentions(reason)}\n{HINT}")


def _find_command(server: Server, text: str) -> tuple[Command, str]:
    """Return the command with which a text starts, and the rest of the text."""
    words = text.removeprefix("/").split()
    for command in cast(commands.Bot, server.env.bot).tree.walk_commands():
        name = command.qualified_name.split()
        if isinstance(command, app_commands.Command) and words[: len(name)] == name:
            return command, " ".join(words[len(name) :])
    raise BadCommand(f"There is no command {text}")


def _parse_options(server: Server, command: Command, text: str) -> dict[str, object]:
    """Return the options in a text such as `@demo-2 mode:five`, by name.

    The words before the first `name:` are the values of the command's first options.
    """
    unnamed, *names_and_values = _OPTION_NAME.split(f" {text}")
    parameters = {parameter.display_name: parameter for parameter in command.parameters}
    words = unnamed.split()
    if len(words) > len(parameters):
        raise BadCommand(f"/{command.qualified_name} has no option for {words[-1]}")
    values = dict(zip(parameters, words, strict=False))
    values.update(zip(names_and_values[::2], names_and_values[1::2], strict=True))

    options = {}
    for name, value in values.items():
        if name not in parameters:
            raise BadCommand(f"/{command.qualified_name} has no option {name}")
        try:
            options[name] = _convert(server, parameters[name], value.strip())
        except (KeyError, ValueError):
            raise BadCommand(f"The option {name} can't be: {value}") from None
    return options


def _convert(server: Server, parameter: app_commands.Parameter, text: str) -> object:
    """Return a text as a value of this option. Raise KeyError or ValueError if it is not one."""
    for choice in parameter.choices:
        if text.casefold() == choice.name.casefold():
            return choice.value
    match parameter.type:
        case AppCommandOptionType.user:
            return server.members[text.removeprefix("@")]
        case AppCommandOptionType.role:
            return server.roles[text.removeprefix("@")]
        case AppCommandOptionType.channel:
            return {server.channel.name: server.channel}[text.removeprefix("#")]
        case AppCommandOptionType.boolean:
            return _BOOLEANS[text.lower()]
        case AppCommandOptionType.integer:
            return int(text)
        case AppCommandOptionType.number:
            return float(text)
    return text
