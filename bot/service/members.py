"""What a member can look up, and decide about their own data."""

from dataclasses import dataclass

from ..game import challenge, turns
from ..game.game import Game
from ..game.ratings import Record
from ..store import games, locks, opt_outs, settings, standings
from ..store import puzzles as progress
from ..store.rows import Transaction
from . import moderation, puzzles
from .results import Change, store_change

RECENT_GAMES = 5


@dataclass(frozen=True)
class Stats:
    """A member's records in one server, and the caller's wins, losses and ties against them."""

    member: int
    records: list[Record]
    head_to_head: tuple[int, int, int] | None
    language: str | None  # the server's setting
    puzzle_streak: int = 0
    puzzles_solved: int = 0


def stats(tx: Transaction, guild_id: int, member: int, caller: int, now: int) -> Stats:
    """Look up `member` for `caller`."""
    versus = standings.head_to_head(tx, caller, member, guild_id) if caller != member else None
    language = settings.of_server(tx, guild_id).language
    records = standings.records_of(tx, member, guild_id=guild_id)
    solved = len(progress.solved_days(tx, member))
    return Stats(member, records, versus, language, puzzles.streak(tx, member, now), solved)


def my_games(tx: Transaction, member: int) -> tuple[list[Game], list[Game]]:
    """Return a member's open games and offers of a rematch, and their recent games."""

    def order(game: Game) -> tuple[bool, bool, int]:
        # a flood of challenges must not push the games under way off the list
        is_under_way = game.accepted and not game.ending
        return not is_under_way, game.seats.of(game.turn) != member, game.id

    playing = games.open_of(tx, member) + games.offers_of(tx, member)
    return sorted(playing, key=order), games.recent_of(tx, member, RECENT_GAMES)


def allow_challenges(tx: Transaction, member: int, allow: bool | None) -> bool:
    """Turn challenges on or off, unless `allow` is None, and tell whether they are on."""
    if allow is not None:
        opt_outs.set_opted_out(tx, member, not allow)
    return not opt_outs.exists(tx, member)


def leave_game(tx: Transaction, game: Game, now: int, member: int) -> Change | None:
    """Resign a game, decline one that is not yet under way, or end its offer of a rematch."""
    if game.ending:
        return moderation.withdraw_offer(tx, game, now)
    left = (turns.resign if game.is_binding else challenge.decline)(game, member, now)
    return store_change(tx, game, left, now, actor=member)


def forget(tx: Transaction, member: int) -> list[int]:
    """Erase a member's data, or else return the ids of the games that they have to leave first."""
    games.lock_all_of(tx, member)
    locks.members(tx, member)
    if playing := games.open_of(tx, member) + games.offers_of(tx, member):
        return [game.id for game in playing]
    games.anonymise(tx, member)
    standings.erase_member(tx, member)
    progress.erase_member(tx, member)
    return []
