"""What a server's moderators can do about one member."""

from typing import NamedTuple

from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..store import bans, cups, games, games_channels, locks, standings
from ..store.rows import Transaction
from .changes import Change, store_change


class OpenGames(NamedTuple):
    """A member's open games in one server, split by whether a moderator may end them."""

    to_end: list[Game]
    against_moderator: list[Game]  # ending these would let the moderator escape a loss


def open_games(tx: Transaction, guild_id: int, member: int, moderator: int) -> OpenGames:
    """Return a member's open games in a server."""
    in_server = [game for game in games.open_of(tx, member) if game.message.guild_id == guild_id]
    return OpenGames(
        to_end=[game for game in in_server if not game.seats.has(moderator)],
        against_moderator=[game for game in in_server if game.seats.has(moderator)],
    )


def offers(tx: Transaction, guild_id: int, member: int) -> list[Game]:
    """Return a member's finished games in a server that have a rematch on offer."""
    return [game for game in games.offers_of(tx, member) if game.message.guild_id == guild_id]


def cancel(tx: Transaction, game: Game, now: int, remark: Remark) -> Change | None:
    """End a game with no result, if it is still open. `remark` says who ended it."""
    if game.ending:
        return None
    return store_change(tx, game, game.ended(Reason.VOID, now, remark=remark), now)


def withdraw_offer(tx: Transaction, game: Game, now: int) -> Change | None:
    """End a game's offer of a rematch, if it still has one."""
    if not game.series.offer:
        return None
    return store_change(tx, game, game.without_offer(), now)


def check_has_standings(tx: Transaction, guild_id: int, member: int) -> None:
    """Refuse a member who has no ratings or stats in a server."""
    if not standings.records_of(tx, member, guild_id) and not cups.wins_of(tx, guild_id, member):
        raise Refused(Why.NO_STANDINGS, member=member)


def remove_from_standings(tx: Transaction, guild_id: int, member: int) -> None:
    """Erase a member's ratings and stats in a server."""
    check_has_standings(tx, guild_id, member)
    standings.erase_member(tx, member, guild_id)


def set_banned(tx: Transaction, guild_id: int, member: int, banned: bool) -> bool:
    """Ban a member from playing in a server, or lift the ban. Return whether that is a change."""
    locks.members(tx, member)  # wait for any game that they are joining
    was_banned = member in bans.among(tx, guild_id, [member])
    bans.set_banned(tx, guild_id, member, banned)
    games_channels.make_due(tx, guild_id)
    return banned != was_banned
