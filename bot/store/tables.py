"""The database's tables, in the latest format. A change here also needs a migration.

The name of every table and index starts with ttt_, since a host may share the database.
Times are milliseconds since 1970 UTC. A player is 1 (X) or 2 (O).
"""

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
from ..game.settings import SETTING_TYPES, ChannelId, RoleId

# For a primary key of one column. SQLite uses it as the row id, which saves an index, but only
# if it is declared INTEGER.
Id = BigInteger().with_variant(Integer, "sqlite")

# The condition for a record that has enough rated games for the leaderboard. It is literal SQL,
# since a query with a bound value would not match the partial index.
IS_RANKED = text(f"rated >= {RANKED_AFTER}")

metadata = MetaData()


def _partial_index(name: str, *columns: str, where: str) -> Index:
    """Return an index of only the rows that meet the SQL condition `where`."""
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


# game_rows.py maps these columns to the fields of a Game and of its parts.
games = Table(
    "ttt_games",
    metadata,
    # Game
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("mode", Text, nullable=False),
    Column("variant", Text),  # rules that replace the mode's own
    Column("version", Integer, nullable=False),  # goes up with every change that the board shows
    Column("moves", Text, nullable=False),  # the squares played, with spaces between them
    Column("chosen", Integer),  # in Ultimate, the small board picked for the next move
    Column("ping_id", BigInteger),  # the message that last pinged the players
    # Seats
    Column("x_id", BigInteger, nullable=False),  # a member's id, OPEN, COMPUTER or FORGOTTEN
    Column("o_id", BigInteger, nullable=False),
    Column("challenger", Integer, nullable=False),  # a player
    Column("level", Text, nullable=False),  # the computer's; empty in a game between members
    Column("accepted_at", BigInteger),  # set if the opponent accepted before their turn
    # GameClock
    Column("invite_clock", Integer, nullable=False),  # milliseconds for a first move or an offer
    Column("move_clock", Integer, nullable=False),  # milliseconds for each later move
    Column("pace", Text),  # NULL for the normal pace
    Column("moved_at", BigInteger, nullable=False),  # the last move, or the start of the game
    Column("deadline", BigInteger),  # of the turn, or of the offer of a rematch
    Column("warned", Boolean, nullable=False),  # that this turn has only seconds left
    Column("reminded", Boolean, nullable=False),  # at the daily pace, that it has only hours left
    # BoardMessage
    Column("first_game_id", BigInteger, nullable=False),  # rematches share that game's message
    Column("guild_id", BigInteger, nullable=False),  # 0 outside servers
    Column("channel_id", BigInteger, nullable=False),
    Column("in_thread", Boolean, nullable=False),
    Column("locale", Text, nullable=False),
    Column("joined", Boolean, nullable=False),  # the bot is in the channel, not just user-installed
    Column("pictures", Boolean, nullable=False),  # the bot may attach files there
    Column("message_id", BigInteger),
    Column("earlier_message_id", BigInteger),  # the board has left every message up to this id
    Column("last_press", BigInteger),  # an interaction's id
    Column("shown_version", Integer, nullable=False),  # what the board is known to show
    Column("out_of_reach", Boolean, nullable=False),  # Discord won't let the bot edit the board
    Column("due_at", BigInteger),  # when the background loop next looks at the game
    # Token: an interaction's, which can edit the message
    Column("token", Text),
    Column("token_expires", BigInteger),
    Column("token_follow_up", Boolean, nullable=False),  # the board is not its first response
    # Series: the other games on the same message
    Column("x_score", Integer, nullable=False),  # how many of the earlier games this X won
    Column("o_score", Integer, nullable=False),
    Column("tie_score", Integer, nullable=False),
    Column("tie_run", Integer, nullable=False),  # the ties in a row just before this game
    Column("offer", Integer, nullable=False),  # the player who offers a rematch, or 0
    Column("offer_mode", Text),  # set if the offer is for another mode
    Column("previous_id", BigInteger),  # the game that this is a rematch of
    Column("rematch_id", BigInteger),  # the game that has taken over the message
    Column("called_off", Boolean, nullable=False),  # its rematch was cancelled
    # HostOptions
    Column("note", Text),  # the host's text for the board
    Column("rematch", Boolean, nullable=False),  # a rematch is allowed
    Column("hosted", Boolean, nullable=False),  # started by the host's code, not by our commands
    Column("arranged", Boolean, nullable=False),  # both players agreed before it was posted
    # CupRound: all NULL unless the game is part of a cup
    Column("cup_id", BigInteger),
    Column("cup_name", Text),
    Column("cup_round", Integer),  # how many places the round has: 2 in the final
    Column("cup_ties", Integer),  # how many earlier games of the match were tied
    Column("cup_message_id", BigInteger),  # the bracket's
    # Ending
    Column("ending", Text),  # a Reason; NULL until the game ends
    Column("ended_at", BigInteger),
    Column("winner", Integer, nullable=False),  # a player, or 0
    Column("remark", Text),  # a Remark, such as why the game was not rated
    Column("rated", Boolean, nullable=False),
    Column("x_rating", Integer),  # after the game
    Column("x_change", Integer),  # what the game added to that rating
    Column("o_rating", Integer),
    Column("o_change", Integer),
    Column("result_cursor", BigInteger),  # puts the results in order; see cursors.py
    Index("ttt_games_by_x", "x_id", "ended_at"),
    Index("ttt_games_by_o", "o_id", "ended_at"),
    _partial_index("ttt_games_open", "channel_id", where="ended_at IS NULL"),
    _partial_index("ttt_games_due", "due_at", where="due_at IS NOT NULL"),
    _partial_index("ttt_results", "result_cursor", where="result_cursor IS NOT NULL"),
    _partial_index(
        "ttt_results_by_guild", "guild_id", "result_cursor", where="result_cursor IS NOT NULL"
    ),
)

# One row, with the newest result's cursor. It stays even if that game is purged.
last_cursor = Table(
    "ttt_last_cursor",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("result_cursor", BigInteger, nullable=False),
)

# Each member's totals and rating. The columns are the fields of `ratings.Record`.
records = Table(
    "ttt_records",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("mode", Text, primary_key=True),
    Column("level", Text, primary_key=True),  # the computer's; empty for games against members
    Column("wins", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
    Column("ties", Integer, nullable=False),
    Column("streak", Integer, nullable=False),  # wins in a row
    Column("rated", Integer, nullable=False),  # how many of the games were rated
    Column("mu", Double, nullable=False),  # the estimate of skill; the rating is a multiple of it
    Column("sigma", Double, nullable=False),  # how uncertain that estimate is
    _partial_index(
        "ttt_records_ranked", "guild_id", "mode", "mu", "user_id", "rated", where=IS_RANKED.text
    ),
    sqlite_with_rowid=False,
)

# How many ranked records there are for each whole number of mu. With these totals, finding a
# member's place does not have to count everyone above them.
rating_buckets = Table(
    "ttt_rungs",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("mode", Text, primary_key=True),
    Column("rung", Integer, primary_key=True, autoincrement=False),  # mu, rounded down
    Column("members", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The totals of each member's rated games in each month.
months = Table(
    "ttt_months",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("mode", Text, primary_key=True),
    Column("month", Integer, primary_key=True, autoincrement=False),  # from `ratings.month_of`
    Column("gain", Integer, nullable=False),  # the change in rating, which may be negative
    Column("wins", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
    Column("ties", Integer, nullable=False),
    Index("ttt_months_by_gain", "guild_id", "mode", "month", "gain", "user_id"),
    sqlite_with_rowid=False,
)

# The head-to-head totals of each pair of members. "Low" is the member with the lower id.
rivals = Table(
    "ttt_rivals",
    metadata,
    Column("low_id", BigInteger, primary_key=True, autoincrement=False),
    Column("high_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("low_wins", Integer, nullable=False),
    Column("high_wins", Integer, nullable=False),
    Column("ties", Integer, nullable=False),
    Index("ttt_rivals_by_high", "high_id"),
    sqlite_with_rowid=False,
)

# Counts that expire, such as those behind the daily limits. They are kept after /ttt forget,
# so a row has only a hash of the counter's name, which may contain members' ids.
counters = Table(
    "ttt_counters",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # that hash
    Column("total", Integer, nullable=False),
    Column("expires", BigInteger, nullable=False),
    Index("ttt_counters_by_expiry", "expires"),
)

# The members who have turned challenges off.
opt_outs = Table(
    "ttt_opt_outs",
    metadata,
    Column("user_id", Id, primary_key=True, autoincrement=False),
)

_COLUMN_TYPES = {int: Integer, str: Text, bool: Boolean, ChannelId: BigInteger, RoleId: BigInteger}

# Each server's settings, with a column for each field of ServerSettings.
servers = Table(
    "ttt_servers",
    metadata,
    Column("guild_id", Id, primary_key=True, autoincrement=False),
    *[Column(name, _COLUMN_TYPES[stored_type]) for name, stored_type in SETTING_TYPES.items()],
)

# The commands that the standalone bot has registered with Discord, and so may delete.
commands = Table(
    "ttt_commands",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
)

# Each member's progress in each day's puzzle. The columns are the fields of `puzzles.Progress`.
puzzles = Table(
    "ttt_puzzles",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("moves", Text, nullable=False),  # the squares played, with spaces between them
    Column("misses", Integer, nullable=False),  # how many wrong moves they have tried
    Column("solved", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# The members whom a server's moderators have banned from playing.
bans = Table(
    "ttt_bans",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)

# The lasting messages that are not boards. The columns are the fields of `post.Post`.
posts = Table(
    "ttt_posts",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),  # a PostKind
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("in_thread", Boolean, nullable=False),
    Column("locale", Text, nullable=False),
    Column("message_id", BigInteger),
    Column("old_message_id", BigInteger),  # is being replaced, and is still to delete
    Column("digest", Text),  # of what the message is known to show
    Column("due_at", BigInteger, nullable=False),
    Column("held_until", BigInteger, nullable=False),  # no visit may begin before this
    Column("tries", Integer, nullable=False),  # 0 after a visit that went well
    Index("ttt_posts_due", "kind", "due_at"),
)

# Each server that has a games channel. The columns are the fields of `GamesChannel`.
games_channels = Table(
    "ttt_games_channels",
    metadata,
    Column("guild_id", Id, primary_key=True, autoincrement=False),
    Column("post_id", BigInteger, nullable=False),
    Column("day", Integer, nullable=False),
    Column("month", Integer, nullable=False),
    Column("played", Boolean, nullable=False),
    Column("may_attach", Boolean, nullable=False),
    Column("rejection", Integer),
)

# The cups that are being run. A cup is deleted once its end has been shown.
cups = Table(
    "ttt_cups",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # also its post's
    Column("guild_id", BigInteger, nullable=False),
    Column("name", Text),
    Column("mode", Text, nullable=False),
    Column("pace", Text),
    Column("organiser_id", BigInteger, nullable=False),  # a member's id, or FORGOTTEN
    Column("starts_at", BigInteger, nullable=False),
    Column("role_id", BigInteger),  # the prize
    Column("players", Text, nullable=False),  # their ids, with spaces between them
    Column("bracket", Text),  # JSON, with seeds in place of ids; NULL until the cup starts
    Column("ending", Text),  # a CupEnding
)

# How many cups each member has won in each server.
cup_wins = Table(
    "ttt_cup_wins",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("wins", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The roles that the bot has given to members, and has not taken back.
prizes = Table(
    "ttt_prizes",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("role_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)
