"""What a server's managers can do."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..game.preferences import Preferences
from ..store import locks, preferences
from ..store.rows import Transaction


def change(tx: Transaction, guild_id: int, changes: Mapping[str, Any]) -> Preferences:
    """Apply all of `changes` or none, and return the settings. None resets a setting."""
    locks.place(tx, guild_id)
    chosen = replace(preferences.of_server(tx, guild_id), **changes)
    preferences.save(tx, guild_id, chosen)
    return chosen
