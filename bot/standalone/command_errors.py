"""Handles the errors that reach the standalone bot's command tree."""

import logging
from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from ..chat.app import App
from ..chat.interactions import dispatch
from ..game.refusals import Why

log = logging.getLogger(__name__)

# discord.py raises these when the member's copy of a command differs from the bot's.
_OUTDATED_COMMAND_ERRORS = (
    app_commands.CommandNotFound,
    app_commands.CommandSignatureMismatch,
    app_commands.TransformerError,
)


class CommandErrorHandler:
    """Decides whether a failed command is answered, logged, or left to whoever owns it."""

    def __init__(
        self,
        tree: app_commands.CommandTree[Any],
        app: App,
        on_foreign_command: Callable[[], None],
    ) -> None:
        """`on_foreign_command` is called when a member uses another program's command."""
        self.tree = tree
        self.app = app
        self.on_foreign_command = on_foreign_command

    async def on_error(
        self, interaction: "discord.Interaction[Any]", error: app_commands.AppCommandError
    ) -> None:
        """Handle one command's error. A failed check is left for its extension to answer."""
        data: Any = interaction.data
        has_game_command_name = self.tree.get_command(data["name"]) in self.app.commands
        is_global = "guild_id" not in data  # a server's command of that name is not the game's
        if has_game_command_name and is_global and isinstance(error, _OUTDATED_COMMAND_ERRORS):
            await dispatch.refuse(self.app, interaction, Why.UNKNOWN_COMMAND)
        elif isinstance(error, app_commands.CommandNotFound):
            self.on_foreign_command()
        elif not isinstance(error, app_commands.CheckFailure):
            log.error("The command %s failed.", data["name"], exc_info=error)
            if not interaction.response.is_done():
                await dispatch.refuse(self.app, interaction, Why.FAULT)
