"""Reads and writes the settings of each server."""

from dataclasses import asdict

from sqlalchemy import RowMapping

from ..game.settings import SETTINGS, ServerSettings
from . import erasures, rows
from .rows import Transaction
from .tables import servers

DEFAULTS = ServerSettings()

# A game or a cup is read together with its server's settings. Some columns have the same names.
JOINED_COLUMNS = [servers.c[name].label(f"setting_{name}") for name in SETTINGS]


def from_joined(row: RowMapping) -> ServerSettings:
    """Return the settings in a row that has the JOINED_COLUMNS."""
    return ServerSettings(**{name: row[f"setting_{name}"] for name in SETTINGS})


def of_server(tx: Transaction, guild_id: int) -> ServerSettings:
    """Return a server's settings."""
    row = rows.get(tx, servers, guild_id=guild_id)
    if row is None:
        return DEFAULTS
    return ServerSettings(**{name: row[name] for name in SETTINGS})


def save(tx: Transaction, guild_id: int, settings: ServerSettings) -> None:
    """Store a server's settings. A server that has only the defaults has no row."""
    if settings != DEFAULTS:
        rows.put(tx, servers, {"guild_id": guild_id, **asdict(settings)})
    elif rows.delete(tx, servers, guild_id=guild_id):
        erasures.mark(tx, servers)
