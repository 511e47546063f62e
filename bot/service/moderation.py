"""What a server's moderators can do about one member."""

from ..store import games, preferences, standings
from ..store.transaction import Transaction
from .results import Update, store_change


def end_games(tx: Transaction, guild_id: int, member: int, caller: int, now: int) -> list[Update]:
    """End a member's open games here with no result. Nobody gets out of a game of their own."""
    return [
        store_change(tx, game, game.void(now), now, wait=0)
        for game in games.locked_open_of(tx, member)
        if game.post.guild_id == guild_id and caller not in game.members
    ]


def remove(tx: Transaction, guild_id: int, member: int) -> None:
    """Take a member off this server's standings."""
    tx.lock(member)
    standings.erase_member(tx, member, guild_id=guild_id)


def ban(tx: Transaction, guild_id: int, member: int, caller: int, now: int) -> list[Update]:
    """Keep a member from playing here, and end their games as `end_games` does."""
    tx.lock(member)
    preferences.set_banned(tx, guild_id, member, True)
    return end_games(tx, guild_id, member, caller, now)


def unban(tx: Transaction, guild_id: int, member: int) -> None:
    """Let a member play here again."""
    preferences.set_banned(tx, guild_id, member, False)
