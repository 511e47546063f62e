"""Adds our commands to the host's command tree, under the names that the host has chosen."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import discord
from discord import app_commands

from ...errors import SetupError
from ...locales.names import CommandNames
from ..app import Command


@contextmanager
def added(
    tree: app_commands.CommandTree[Any], commands: list[Command], names: CommandNames
) -> Iterator[list[Command]]:
    """Add the commands that the host wants, yield those, and remove them when the block ends."""
    wanted = []
    with ExitStack() as stack:
        for command in commands:
            our_name = command.name
            renamed = _renamed(command, names)
            if renamed:
                _add(tree, renamed, our_name)
                stack.callback(tree.remove_command, renamed.name, type=_type_of(renamed))
                wanted.append(renamed)
        yield wanted


def _add(tree: app_commands.CommandTree[Any], command: Command, our_name: str) -> None:
    """Add a command, or raise a SetupError that shows how the option `names` would help."""
    try:
        tree.add_command(command)
    except app_commands.CommandAlreadyRegistered:
        other_name = f"{command.name}-xo"
        raise SetupError(
            f"Your bot already has a command named {command.name}. Rename yours, or give the "
            f"game's another name: {_how_to_load({our_name: other_name})}"
        ) from None
    except app_commands.CommandLimitReached:
        raise SetupError(
            f"Your bot has no room for the command {command.name}. Remove one of yours, or leave "
            f"the game's out: {_how_to_load({our_name: None})}"
        ) from None


def _how_to_load(names: dict[str, str | None]) -> str:
    return f"await bot.add_cog(TicTacToeCog(bot, names={names}))"


def _renamed(command: Command, names: CommandNames) -> Command | None:
    """Return a command under the host's name for it, or None if the host leaves it out."""
    name = names.last_word(command.name)
    if name is None:
        return None
    if isinstance(command, app_commands.ContextMenu):
        # Its name is translated, from the one that it was built with. So build it again.
        return app_commands.ContextMenu(name=name, callback=command.callback)
    if isinstance(command, app_commands.Group):
        _rename_subcommands(command, names)
        if not command.commands:
            return None
    command.name = name
    return command


def _rename_subcommands(group: app_commands.Group, names: CommandNames) -> None:
    """Rename a group's commands. All are removed first, since two may swap their names."""
    new_names = {command: names.last_word(command.qualified_name) for command in group.commands}
    for command in new_names:
        group.remove_command(command.name)
    for command, name in new_names.items():
        if name:
            command.name = name
            group.add_command(command)


def _type_of(command: Command) -> discord.AppCommandType:
    if isinstance(command, app_commands.ContextMenu):
        return command.type
    return discord.AppCommandType.chat_input
