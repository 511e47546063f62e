"""Looks up the ids of the bot's commands, which make their names clickable in /ttt help."""

import asyncio
from contextlib import suppress
from typing import Any

from discord import app_commands

from .api import BotApi
from .calls import CallFailed

WAIT_SECONDS = 1.0


class CommandIds:
    """Caches the ids. They are fetched on first use, since a host syncs only after loading us.

    `our_command` is the name of one of our commands. Until Discord lists it, they are refetched.
    """

    def __init__(
        self, api: BotApi, tree: app_commands.CommandTree[Any], our_command: str | None
    ) -> None:
        self._api = api
        self._tree = tree
        self._our_command = our_command
        self._ids: dict[str, int] = {}

    async def get(self) -> dict[str, int]:
        """Return each registered command's id by its name. It may be empty if Discord is slow."""
        if self._our_command not in self._ids:
            with suppress(CallFailed, TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    commands = await self._api.call(self._tree.fetch_commands())
                self._ids = {command.name: command.id for command in commands}
        return self._ids
