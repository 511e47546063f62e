"""What a server's moderators can do about one member."""

from ..game.clock import RETRY
from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..store import games, locks, preferences, standings
from ..store.rows import Transaction
from .results import Change, store_change


def games_to_end(tx: Transaction, guild_id: int, member: int, caller: int) -> list[int]:
    """Return the ids of a member's open games here. Nobody gets out of a game of their own."""
    theirs = games.open_of(tx, member)
    return [g.id for g in theirs if g.message.guild_id == guild_id and not g.seats.has(caller)]


def cancel(
    tx: Transaction, game: Game, now: int, by: Remark = Remark.HOST, wait: int = RETRY
) -> Change | None:
    """End a game with no result, if it is still open."""
    void = game.ended(Reason.VOID, now, remark=by)
    return None if game.ending else store_change(tx, game, void, now, wait)


def end_game(tx: Transaction, game_id: int, now: int) -> Change | None:
    """The same, by its id and by a moderator, for the loop to show."""
    return (
        cancel(tx, game, now, Remark.MODERATOR, wait=0)
        if (game := games.lock(tx, game_id))
        else None
    )


def check_standings(tx: Transaction, guild_id: int, member: int) -> None:
    """Refuse a member of whom there is nothing to remove."""
    if not standings.records_of(tx, member, guild_id=guild_id):
        raise Refused(Why.NO_STANDINGS, member=member)


def remove(tx: Transaction, guild_id: int, member: int) -> None:
    """Take a member off this server's standings."""
    check_standings(tx, guild_id, member)
    standings.erase_member(tx, member, guild_id=guild_id)


def set_banned(tx: Transaction, guild_id: int, member: int, banned: bool) -> None:
    """Keep a member from playing here, or let them. A game that they are joining goes first."""
    locks.members(tx, member)
    if not (banned or preferences.is_banned(tx, guild_id, member)):
        raise Refused(Why.NOT_BANNED, member=member)
    preferences.set_banned(tx, guild_id, member, banned)
