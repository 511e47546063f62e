"""Puts our commands in the host's tree, under the host's names for them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import discord
from discord import app_commands

from ...errors import SetupError
from ...locales.names import MENU, Names

Command = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu


@contextmanager
def added(
    tree: app_commands.CommandTree[Any], commands: list[Command], names: Names
) -> Iterator[list[Command]]:
    """Add the commands that the host wants, yield them, and remove them afterwards."""
    wanted = []
    with ExitStack() as stack:
        for command in commands:
            key = MENU if isinstance(command, app_commands.ContextMenu) else command.name
            if _renamed(command, names):
                _add(tree, command, key)
                kind = getattr(command, "type", discord.AppCommandType.chat_input)
                stack.callback(tree.remove_command, command.name, type=kind)
                wanted.append(command)
        yield wanted


def _add(tree: app_commands.CommandTree[Any], command: Command, key: str) -> None:
    """Add a command, or say how the option `names`, in which it has this `key`, would help."""
    try:
        tree.add_command(command)
    except app_commands.CommandAlreadyRegistered:
        other_name = f"{command.name}-xo"
        raise SetupError(
            f"Your bot already has a command named {command.name}. Rename yours, or give the "
            f"game's another name: {_how_to_load({key: other_name})}"
        ) from None
    except app_commands.CommandLimitReached:
        raise SetupError(
            f"Your bot has no room for the command {command.name}. Remove one of yours, or leave "
            f"the game's out: {_how_to_load({key: None})}"
        ) from None


def _how_to_load(names: dict[str, str | None]) -> str:
    return f"await bot.add_cog(TicTacToeCog(bot, names={names}))"


def _renamed(command: Command, names: Names) -> bool:
    """Give a command the host's name for it, and tell whether anything of it is left."""
    if isinstance(command, app_commands.ContextMenu):
        return True
    if isinstance(command, app_commands.Group):
        parts = [(part, names.last_word(part.qualified_name)) for part in command.commands]
        for part, _ in parts:
            command.remove_command(part.name)
        for part, name in parts:
            if name:
                part.name = name
                command.add_command(part)
    command.name = names.last_word(command.name) or ""
    return bool(command.name and getattr(command, "commands", True))
