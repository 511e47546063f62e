"""Compare costs on a large database and on one a tenth of its size: `python -m bench.scale`.

The two are measured alternately, so that a change in the machine's speed affects both.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from bench.driver import RunningBot, run_bot
from bench.large_database import GAMES_PER_MEMBER, PAGE_SIZE, QUIET_GUILD, LargeDatabase
from tests.standin.payloads import ADA
from tictactoe_bot.chat.api_types import result_of
from tictactoe_bot.game.clock import DAY, GRACE, LastOutage
from tictactoe_bot.service import due, edits, members
from tictactoe_bot.store import games, tables
from tictactoe_bot.store.database import Database
from tictactoe_bot.store.rows import Transaction
from tictactoe_bot.store.schedule import Shards

# How much each round does.
GAMES_PER_ROUND = 20
COMMANDS_PER_ROUND = 100
TIMEOUTS_PER_ROUND = 100

MEMBER_WITH_NO_GAMES = ADA - 1
ONLY_SHARD = Shards(ids=[0], total=1)
NO_OUTAGE = LastOutage(ended=0, long_ended=0)


class Installation:
    """A running bot and its database. Each public method measures one cost, in milliseconds."""

    def __init__(self, bot: RunningBot, db: Database, member_count: int) -> None:
        self.bot = bot
        self.db = db
        self.member_count = member_count
        self.finished_games = member_count * GAMES_PER_MEMBER // 2
        self.next_open_game_id = self.finished_games + 1
        self.rng = Random(2)

    async def press_cpu(self) -> float:
        """Return the bot's CPU time for a press, averaged over whole games."""
        cpu_before = self.bot.cpu_seconds()
        presses = 0
        for _ in range(GAMES_PER_ROUND):
            presses += await self.bot.play_game(self.rng)
        return (self.bot.cpu_seconds() - cpu_before) * 1000 / presses

    async def timeouts_cpu(self) -> float:
        """Return the CPU time of the loop's queries, in a tick in which 100 games time out."""
        game_ids = range(self.next_open_game_id, self.next_open_game_id + TIMEOUTS_PER_ROUND)
        self.next_open_game_id = game_ids.stop
        return await self.db.run(_measure_timeouts, game_ids)

    async def stats_cpu(self) -> float:
        """Return the bot's CPU time for /ttt stats, when one member asks about another."""
        return await self._command_cpu("ttt stats", lambda: {"member": self._random_member()})

    async def leaderboard_cpu(self) -> float:
        """Return the bot's CPU time for /ttt leaderboard, from a member of any rank."""
        return await self._command_cpu("ttt leaderboard", lambda: {})

    async def monthly_leaderboard_cpu(self) -> float:
        """Return the bot's CPU time for this month's /ttt leaderboard."""
        return await self._command_cpu("ttt leaderboard", lambda: {"period": "month"})

    async def results_time(self) -> float:
        """Return the time to fetch a page of results, from anywhere among them."""
        cursor = self.rng.randrange(self.finished_games - PAGE_SIZE)
        return await self._page_time(cursor=cursor, guild_id=None)

    async def quiet_server_results_time(self) -> float:
        """Return the time to fetch a page of results, for a server that has only that page."""
        return await self._page_time(cursor=0, guild_id=QUIET_GUILD)

    async def start_time(self) -> float:
        """Return the time from the bot's launch to its login at the gateway."""
        await self.bot.process.stop()
        started_at = time.monotonic()
        await self.bot.process.start()
        return _ms_since(started_at)

    async def forget_time(self) -> float:
        """Return how long games have to wait while the tables are rewritten after /ttt forget.

        This leaves the bot stopped.
        """
        await self.bot.process.stop()  # otherwise it might do the rewriting first
        await self.db.run(members.forget, MEMBER_WITH_NO_GAMES)
        started_at = time.monotonic()
        await self.db.finish_erasures()
        return _ms_since(started_at)

    async def _page_time(self, *, cursor: int, guild_id: int | None) -> float:
        """Return the time to read the results after `cursor`, and convert them for a host."""
        started_at = time.monotonic()
        page = await self.db.run(games.results_after, cursor, guild_id, PAGE_SIZE)
        results = [result_of(game) for game in page]
        assert len(results) == PAGE_SIZE
        return _ms_since(started_at)

    async def _command_cpu(self, name: str, make_options: Callable[[], dict[str, Any]]) -> float:
        """Return the bot's CPU time for a command, averaged over random members."""
        cpu_before = self.bot.cpu_seconds()
        for _ in range(COMMANDS_PER_ROUND):
            message = await self.bot.members.show(self._random_member(), name, **make_options())
            assert "rating" in message.text, message.text
        return (self.bot.cpu_seconds() - cpu_before) * 1000 / COMMANDS_PER_ROUND

    def _random_member(self) -> int:
        return ADA + self.rng.randrange(self.member_count)


Measurement = Callable[[Installation], Awaitable[float]]

MEASUREMENTS: dict[str, Measurement] = {
    "press": Installation.press_cpu,
    "timeouts": Installation.timeouts_cpu,
    "stats": Installation.stats_cpu,
    "leaderboard": Installation.leaderboard_cpu,
    "month": Installation.monthly_leaderboard_cpu,
    "results": Installation.results_time,
    "quiet_server": Installation.quiet_server_results_time,
    "start": Installation.start_time,
    "forget": Installation.forget_time,
}


def _ms_since(started_at: float) -> float:
    return (time.monotonic() - started_at) * 1000


def _measure_timeouts(tx: Transaction, game_ids: range) -> float:
    """Make these games overdue, end them as the loop would, and return the ending's CPU time."""
    now = int(time.time() * 1000)
    for game_id in game_ids:
        update = tables.games.update().filter_by(id=game_id)
        tx.execute(update.values(deadline=now - GRACE, due_at=now, warned=True))

    cpu_before = time.thread_time()
    poll = due.poll(tx, shards=ONLY_SHARD, connected=ONLY_SHARD, now=now, limit=len(game_ids))
    changes = []
    for due_game in poll.due_games:
        game = edits.lock_game(tx, due_game.id, last_edit=None)
        changes.append(due.step(tx, game, now, outage=NO_OUTAGE, playable=True))
    endings = [change for change in changes if change.ended]
    assert len(endings) == len(game_ids)
    games.save_messages(tx, [edits.confirmed(change, now, steady_for=DAY) for change in changes])
    return (time.thread_time() - cpu_before) * 1000


@asynccontextmanager
async def install(database: LargeDatabase) -> AsyncIterator[Installation]:
    """Run a bot on a filled database, open the database here too, and print its size."""
    async with run_bot(DATABASE_URL=database.url) as bot, Database(database.url) as db:
        megabytes = database.path.stat().st_size // 2**20
        print(
            f"{database.finished_games} finished games, {database.member_count} members: "
            f"{megabytes} MB"
        )
        yield Installation(bot, db, database.member_count)


async def compare(name: str, large: Installation, small: Installation, rounds: int) -> None:
    """Take one of MEASUREMENTS on both installations in each round, and print the medians."""
    measure = MEASUREMENTS[name]
    large_costs = []
    small_costs = []
    ratios = []
    for _ in range(rounds):
        large_ms = await measure(large)
        small_ms = await measure(small)
        large_costs.append(large_ms)
        small_costs.append(small_ms)
        ratios.append(large_ms / small_ms)
    print(
        f"{name:12} {median(large_costs):8.2f} ms against {median(small_costs):8.2f} ms, "
        f"{median(ratios):.2f}x"
    )


async def main(finished_games: int, rounds: int) -> None:
    """Fill both databases, run a bot on each, and print every measurement."""
    with TemporaryDirectory() as folder:
        large_database = LargeDatabase(Path(folder, "large.db"), finished_games)
        small_database = LargeDatabase(Path(folder, "small.db"), finished_games // 10)
        large_database.fill()
        small_database.fill()
        async with install(large_database) as large, install(small_database) as small:
            for name in MEASUREMENTS:
                await compare(name, large, small, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--finished", type=int, default=1_000_000, help="finished games in the large database"
    )
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    asyncio.run(main(finished_games=args.finished, rounds=args.rounds))
