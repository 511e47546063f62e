"""Names of commands that can be clicked."""

import asyncio
from contextlib import suppress
from typing import Any

from discord import app_commands

from ..rest.calls import CallFailed, call_shielded

WAIT_SECONDS = 1.0


class CommandIds:
    """Asks Discord for the ids when they are first needed, since a host syncs after we load."""

    def __init__(self, tree: app_commands.CommandTree[Any], ours: str | None) -> None:
        self._ours = ours  # the name of one of our commands
        self._tree = tree
        self._ids: dict[str, int] = {}

    async def get(self) -> dict[str, int]:
        """Return each registered command's id by its name, or none if Discord is slow to say."""
        if self._ours not in self._ids:
            with suppress(CallFailed, TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    found = await call_shielded(self._tree.fetch_commands())
                self._ids = {command.name: command.id for command in found}
        return self._ids
