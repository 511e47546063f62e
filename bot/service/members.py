"""What a member can look up about themselves, and decide about their own data."""

from dataclasses import dataclass

from ..game import challenge, turns
from ..game.game import Game
from ..game.ratings import Record
from ..store import cups, games, locks, opt_outs, settings, standings
from ..store import puzzles as stored_puzzles
from ..store.rows import Transaction
from . import moderation, puzzles
from .changes import Change, store_change

RECENT_GAMES = 5


@dataclass(frozen=True)
class Stats:
    """What /ttt stats shows about one member in one server."""

    member: int
    records: list[Record]
    head_to_head: tuple[int, int, int] | None  # the caller's wins, losses and ties against them
    language: str | None  # the server's setting
    puzzle_streak: int = 0
    puzzles_solved: int = 0
    cups_won: int = 0


def stats(tx: Transaction, guild_id: int, member: int, caller: int, now: int) -> Stats:
    """Return a member's stats in a server, for the `caller` who asked for them."""
    head_to_head = None
    if caller != member:
        head_to_head = standings.head_to_head(tx, caller, member, guild_id)
    solved_days = stored_puzzles.solved_days(tx, member)
    return Stats(
        member=member,
        records=standings.records_of(tx, member, guild_id),
        head_to_head=head_to_head,
        language=settings.of_server(tx, guild_id).language,
        puzzle_streak=puzzles.streak(solved_days, now),
        puzzles_solved=len(solved_days),
        cups_won=cups.wins_of(tx, guild_id, member),
    )


def open_and_recent_games(tx: Transaction, member: int) -> tuple[list[Game], list[Game]]:
    """Return a member's open games with their offers of a rematch, and their recent games."""

    def sort_key(game: Game) -> tuple[bool, bool, int]:
        # Games in play come first, so that a flood of challenges can't push them off the list.
        is_in_play = game.accepted and not game.ending
        is_their_turn = game.seat_to_move == member
        return not is_in_play, not is_their_turn, game.id

    open_games = sorted(_open_games_and_offers(tx, member), key=sort_key)
    return open_games, games.recent_of(tx, member, RECENT_GAMES)


def allow_challenges(tx: Transaction, member: int, allow: bool | None) -> bool:
    """Turn challenges to a member on or off, unless `allow` is None. Return whether they are on."""
    if allow is not None:
        opt_outs.set_opted_out(tx, member, opted_out=not allow)
    return not opt_outs.exists(tx, member)


def leave_game(tx: Transaction, game: Game, now: int, member: int) -> Change | None:
    """Take a member out of a game: resign it, decline it, or end its offer of a rematch."""
    if game.ending:
        return moderation.withdraw_offer(tx, game, now)
    if game.is_binding:
        after = turns.resign(game, member, now)
    else:
        after = challenge.decline(game, member, now)
    return store_change(tx, game, after, now, actor=member)


def forget(tx: Transaction, member: int) -> list[int]:
    """Erase a member's data, and return an empty list.

    If they are still in any games, erase nothing, and return the ids of those games.
    """
    games.lock_all_of(tx, member)
    locks.members(tx, member)
    if still_open := _open_games_and_offers(tx, member):
        return [game.id for game in still_open]
    games.anonymise(tx, member)
    standings.erase_member(tx, member)
    stored_puzzles.erase_member(tx, member)
    return []


def _open_games_and_offers(tx: Transaction, member: int) -> list[Game]:
    return games.open_of(tx, member) + games.offers_of(tx, member)
