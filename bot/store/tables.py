"""The schema as it is today. A change here needs a migration.

Every table and index starts with ttt_, since a host may share the database.
"""

from typing import Any, get_args, get_type_hints

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

from ..game.ratings import RANKED_AFTER
from ..game.settings import ServerSettings

# On SQLite only a key declared INTEGER is the row id, which saves an index.
Id = BigInteger().with_variant(Integer, "sqlite")

# A bound value would not match the partial index, so this is a literal.
RANKED = text(f"rated >= {RANKED_AFTER}")

metadata = MetaData()


def _keys(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, primary_key=True, autoincrement=False) for name in names]


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def _index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


# games.py maps these to a Game and its parts.
games = Table(
    "ttt_games",
    metadata,
    *_keys(Id, "id"),
    *_required(Text, "mode", "level", "moves", "locale"),
    *_required(BigInteger, "x_id", "o_id", "first_game_id", "guild_id", "channel_id", "moved_at"),
    *_required(Integer, "challenger", "invite_clock", "move_clock", "version", "winner", "offer"),
    *_required(Integer, "x_score", "o_score", "tie_score", "tie_run", "shown_version"),
    *_required(Boolean, "joined", "pictures", "warned", "out_of_reach"),
    *_required(Boolean, "token_follow_up", "in_thread", "rated"),
    *_required(Boolean, "rematch", "hosted", "arranged", "reminded", "called_off"),
    *_optional(Text, "ending", "token", "pace", "variant", "remark", "note", "offer_mode"),
    *_optional(BigInteger, "accepted_at", "earlier_message_id"),
    *_optional(BigInteger, "message_id", "rematch_id", "previous_id", "last_press", "ping_id"),
    *_optional(BigInteger, "deadline", "ended_at", "token_expires", "due_at", "result_cursor"),
    *_optional(Integer, "chosen", "x_rating", "x_change", "o_rating", "o_change"),
    Index("ttt_games_by_x", "x_id", "ended_at"),
    Index("ttt_games_by_o", "o_id", "ended_at"),
    _index("ttt_games_open", "channel_id", where="ended_at IS NULL"),
    _index("ttt_games_due", "due_at", where="due_at IS NOT NULL"),
    _index("ttt_results", "result_cursor", where="result_cursor IS NOT NULL"),
    _index("ttt_results_by_guild", "guild_id", "result_cursor", where="result_cursor IS NOT NULL"),
)

# One row, which outlasts a purge of the game that has that cursor.
last_cursor = Table(
    "ttt_last_cursor", metadata, *_keys(Id, "id"), *_required(BigInteger, "result_cursor")
)

# the fields of game.ratings.Record
records = Table(
    "ttt_records",
    metadata,
    *_keys(BigInteger, "user_id", "guild_id"),
    *_keys(Text, "mode", "level"),
    *_required(Integer, "wins", "losses", "ties", "streak", "rated"),
    *_required(Double, "mu", "sigma"),
    _index("ttt_records_ranked", "guild_id", "mode", "mu", "user_id", "rated", where=RANKED.text),
    sqlite_with_rowid=False,
)

# How many ranked records have each whole number of mu, so that finding a member's place
# does not count everyone above them.
rating_buckets = Table(
    "ttt_rungs",
    metadata,
    *_keys(BigInteger, "guild_id"),
    *_keys(Text, "mode"),
    *_keys(Integer, "rung"),  # mu, rounded down
    *_required(Integer, "members"),
    sqlite_with_rowid=False,
)

# each member's rated games in each month
months = Table(
    "ttt_months",
    metadata,
    *_keys(BigInteger, "user_id", "guild_id"),
    *_keys(Text, "mode"),
    *_keys(Integer, "month"),
    *_required(Integer, "gain", "wins", "losses", "ties"),
    Index("ttt_months_by_gain", "guild_id", "mode", "month", "gain", "user_id"),
    sqlite_with_rowid=False,
)

# head-to-head totals, with the lower id first
rivals = Table(
    "ttt_rivals",
    metadata,
    *_keys(BigInteger, "low_id", "high_id", "guild_id"),
    *_required(Integer, "low_wins", "high_wins", "ties"),
    Index("ttt_rivals_by_high", "high_id"),
    sqlite_with_rowid=False,
)

# The counts for the limits outlast /ttt forget, so their keys are hashes.
counters = Table(
    "ttt_counters",
    metadata,
    *_keys(Id, "id"),
    *_required(Integer, "total"),
    *_required(BigInteger, "expires"),
    Index("ttt_counters_by_expiry", "expires"),
)

opt_outs = Table("ttt_opt_outs", metadata, *_keys(Id, "user_id"))

_KINDS = {int: Integer, str: Text, bool: Boolean}

servers = Table(
    "ttt_servers",
    metadata,
    *_keys(Id, "guild_id"),
    *(
        Column(name, _KINDS[get_args(hint)[0]])
        for name, hint in get_type_hints(ServerSettings).items()
    ),
)

# The standalone bot registered these commands, and so may delete them.
commands = Table("ttt_commands", metadata, *_keys(Id, "id"))

# the fields of puzzles.Progress
puzzles = Table(
    "ttt_puzzles",
    metadata,
    *_keys(BigInteger, "user_id"),
    *_keys(Integer, "day"),
    *_required(Text, "moves"),
    *_required(Integer, "misses"),
    *_required(Boolean, "solved"),
    sqlite_with_rowid=False,
)

bans = Table(
    "ttt_bans", metadata, *_keys(BigInteger, "guild_id", "user_id"), sqlite_with_rowid=False
)
