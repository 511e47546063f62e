"""What a server's moderators can do about one member."""

from typing import NamedTuple

from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..store import bans, games, locks, standings
from ..store.rows import Transaction
from .results import Change, store_change


class OpenGames(NamedTuple):
    """A member's open games in one server, as a moderator finds them."""

    to_end: list[Game]
    own: list[Game]  # the moderator plays in these, and must not get out of them


def open_games(tx: Transaction, guild_id: int, member: int, moderator: int) -> OpenGames:
    """Return a member's open games in a server."""
    here = [game for game in games.open_of(tx, member) if game.message.guild_id == guild_id]
    return OpenGames(
        to_end=[game for game in here if not game.seats.has(moderator)],
        own=[game for game in here if game.seats.has(moderator)],
    )


def offers(tx: Transaction, guild_id: int, member: int) -> list[Game]:
    """Return a member's finished games in a server that have a rematch on offer."""
    return [game for game in games.offers_of(tx, member) if game.message.guild_id == guild_id]


def cancel(tx: Transaction, game: Game, now: int, by: Remark = Remark.HOST) -> Change | None:
    """End a game with no result, if it is still open."""
    void = game.ended(Reason.VOID, now, remark=by)
    return None if game.ending else store_change(tx, game, void, now)


def withdraw_offer(tx: Transaction, game: Game, now: int) -> Change | None:
    """Take back a game's offer of a rematch, if that still stands."""
    return store_change(tx, game, game.without_offer(), now) if game.series.offer else None


def check_standings(tx: Transaction, guild_id: int, member: int) -> None:
    """Refuse a member of whom there is nothing to remove."""
    if not standings.records_of(tx, member, guild_id=guild_id):
        raise Refused(Why.NO_STANDINGS, member=member)


def remove(tx: Transaction, guild_id: int, member: int) -> None:
    """Take a member off this server's standings."""
    check_standings(tx, guild_id, member)
    standings.erase_member(tx, member, guild_id=guild_id)


def set_banned(tx: Transaction, guild_id: int, member: int, banned: bool) -> bool:
    """Keep a member from playing here, or let them. Tell whether that changed anything."""
    locks.members(tx, member)  # a game that they are joining goes first
    was_banned = member in bans.among(tx, guild_id, [member])
    bans.set_banned(tx, guild_id, member, banned)
    return banned != was_banned
