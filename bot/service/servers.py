"""What a server's managers can do."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..game.settings import ServerSettings
from ..store import counters, locks, settings
from ..store.rows import Transaction


def change(tx: Transaction, guild_id: int, changes: Mapping[str, Any]) -> ServerSettings:
    """Apply all of `changes` or none, and return the settings. None resets a setting."""
    locks.place(tx, guild_id)
    chosen = replace(settings.of_server(tx, guild_id), **changes)
    if changes.keys() & {"x_mark", "o_mark"}:
        chosen.check_marks()
    settings.save(tx, guild_id, chosen)
    return chosen


def begin_season(tx: Transaction, guild_id: int, now: int) -> None:
    """Start the limits on ratings afresh, as the standings are reset."""
    locks.place(tx, guild_id)
    counters.add(tx, f"resets {guild_id}", now, expires=counters.NEVER_EXPIRES)


def season(tx: Transaction, guild_id: int, now: int) -> str:
    """Return a name for the counts behind those limits, which are hashed and can't be erased."""
    resets = counters.get(tx, f"resets {guild_id}", now).total
    return f"{guild_id}/{resets}" if resets else str(guild_id)
