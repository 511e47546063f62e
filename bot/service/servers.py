"""What a server's managers can do: change its settings, and reset its standings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..game.settings import ServerSettings
from ..store import counters, locks, settings
from ..store.rows import Transaction


def change_settings(tx: Transaction, guild_id: int, changes: Mapping[str, Any]) -> ServerSettings:
    """Apply all of `changes` or none, and return the server's settings. None resets a setting."""
    locks.server(tx, guild_id)
    changed = replace(settings.of_server(tx, guild_id), **changes)
    if "x_mark" in changes or "o_mark" in changes:
        changed.check_marks()
    settings.save(tx, guild_id, changed)
    return changed


def begin_season(tx: Transaction, guild_id: int, now: int) -> None:
    """Start a server's limits on rated games from zero, because its standings are being reset."""
    locks.server(tx, guild_id)
    counters.add(tx, f"resets {guild_id}", now, expires=counters.NEVER_EXPIRES)


def season(tx: Transaction, guild_id: int, now: int) -> str:
    """Return a name for the time since a server's standings were last reset.

    The counters that limit rated games have it in their names. Those names are stored as hashes,
    so a reset can't find the counters to delete them, and changes this name instead.
    """
    resets = counters.get(tx, f"resets {guild_id}", now).total
    return f"{guild_id}/{resets}" if resets else str(guild_id)
