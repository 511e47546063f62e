"""Fills a SQLite database with made-up games and standings, for `bench.scale`."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from tests.databases import create
from tests.standin.payloads import ADA, GUILD
from tictactoe_bot.game.clock import DAY
from tictactoe_bot.game.ratings import month_of
from tictactoe_bot.store import tables

GAMES_PER_MEMBER = 100  # so the number of members, all ranked in one server, grows with the games
CHANNEL_COUNT = 1000
MONTHS_PLAYED = 12

# This server has only one page of results, which are spread through the whole database.
QUIET_GUILD = GUILD + 1
PAGE_SIZE = 100


@dataclass(frozen=True)
class LargeDatabase:
    """A database's file and size.

    Its games have the ids from 1: first the finished ones, then a tenth as many open ones.
    Its members have the ids from ADA.
    """

    path: Path
    finished_games: int

    @property
    def url(self) -> str:
        """The database's URL."""
        return f"sqlite:///{self.path}"

    @property
    def member_count(self) -> int:
        """How many members play in the database."""
        return 2 * self.finished_games // GAMES_PER_MEMBER

    def fill(self) -> None:
        """Create the file, and store the games and the standings."""
        create(self.url)
        rng = Random(1)
        now = int(time.time() * 1000)
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("PRAGMA cache_size = -500000")  # 500 MB
            self._insert_games(connection, rng, now)
            self._insert_records(connection, rng)
            _insert_totals(connection, now)

    def _insert_games(self, connection: sqlite3.Connection, rng: Random, now: int) -> None:
        names = [column.name for column in tables.games.columns]
        columns = ", ".join(names)
        placeholders = ", ".join(f":{name}" for name in names)
        connection.executemany(
            f"INSERT INTO ttt_games ({columns}) VALUES ({placeholders})", self._game_rows(rng, now)
        )

    def _game_rows(self, rng: Random, now: int) -> Iterator[dict[str, Any]]:
        """Yield a row for each game, between two random members."""
        defaults = _default_game_row()
        member_numbers = range(self.member_count)
        open_games = self.finished_games // 10
        quiet_interval = self.finished_games // PAGE_SIZE
        for game_id in range(1, self.finished_games + open_games + 1):
            x_number, o_number = rng.sample(member_numbers, 2)
            row = defaults | {
                "id": game_id,
                "first_game_id": game_id,
                "x_id": ADA + x_number,
                "o_id": ADA + o_number,
                "channel_id": rng.randrange(CHANNEL_COUNT),
            }
            if game_id <= self.finished_games:
                yield row | {
                    "moves": "0 3 1 4 2",
                    "ending": "line",
                    "winner": 1,
                    "ended_at": game_id,
                    "result_cursor": game_id,
                    "guild_id": QUIET_GUILD if game_id % quiet_interval == 0 else GUILD,
                }
            else:
                deadline = now + DAY - game_id % 1000
                yield row | {"moves": "0 4", "deadline": deadline, "due_at": deadline}

    def _insert_records(self, connection: sqlite3.Connection, rng: Random) -> None:
        """Give every member a random rating at classic."""
        connection.executemany(
            "INSERT INTO ttt_records"
            " (user_id, guild_id, mode, level, wins, losses, ties, streak, rated, mu, sigma)"
            f" VALUES (:user_id, {GUILD}, 'classic', '', 50, 50, 0, 0, 100, :mu, 2)",
            (
                {"user_id": ADA + number, "mu": rng.gauss(25, 4)}
                for number in range(self.member_count)
            ),
        )


def _default_game_row() -> dict[str, Any]:
    """Return a value for every column of games: what all the games share, or else NULL or 0."""
    empty_row = {column.name: None if column.nullable else 0 for column in tables.games.columns}
    return empty_row | {
        "mode": "classic",
        "level": "",
        "locale": "en-US",
        "guild_id": GUILD,
        "joined": 1,
        "challenger": 1,
        "rematch": 1,
        "invite_clock": DAY,
        "move_clock": DAY,
    }


def _insert_totals(connection: sqlite3.Connection, now: int) -> None:
    """Fill the tables that sum up the records and the games. Every member plays every month."""
    connection.execute(
        "INSERT INTO ttt_rungs (guild_id, mode, rung, members)"
        " SELECT guild_id, mode, CAST(mu AS INTEGER), count(*) FROM ttt_records GROUP BY 1, 2, 3"
    )
    this_month = month_of(now)
    for month in range(this_month - MONTHS_PLAYED + 1, this_month + 1):
        connection.execute(
            "INSERT INTO ttt_months (user_id, guild_id, mode, month, gain, wins, losses, ties)"
            f" SELECT user_id, guild_id, mode, {month}, CAST(10 * mu AS INTEGER) - 250, 4, 4, 0"
            " FROM ttt_records"
        )
    connection.execute(
        "INSERT OR IGNORE INTO ttt_rivals (low_id, high_id, guild_id, low_wins, high_wins, ties)"
        " SELECT min(x_id, o_id), max(x_id, o_id), guild_id, 1, 0, 0"
        " FROM ttt_games WHERE ended_at IS NOT NULL ORDER BY 1, 2"
    )
