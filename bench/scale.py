"""A large database against one a tenth of its size, in turn: `python -m bench.scale`."""

import argparse
import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from bench.driver import Subject, running
from tests.databases import create
from tests.standin.payloads import ADA, GUILD
from tictactoe_bot.chat.api_types import result_of
from tictactoe_bot.game.clock import DAY, GRACE, LastOutage
from tictactoe_bot.game.ratings import month_of
from tictactoe_bot.service import due, edits
from tictactoe_bot.service.members import forget
from tictactoe_bot.store import games as stored
from tictactoe_bot.store.database import Database
from tictactoe_bot.store.rows import Transaction
from tictactoe_bot.store.schedule import Shards
from tictactoe_bot.store.tables import games

GAMES_EACH = 100  # so the members, all ranked in one server, grow with the games
REPEATS = 100
QUIET_GUILD = GUILD + 1  # its one page of results is spread through the whole database


def fill(path: Path, finished: int) -> int:
    """Store `finished` games, a tenth as many open ones, and standings. Return the members."""
    create(f"sqlite:///{path}")
    rng, members, now = Random(1), 2 * finished // GAMES_EACH, int(time.time() * 1000)
    blank = {column.name: None if column.nullable else 0 for column in games.c}
    blank |= {"mode": "classic", "level": "", "locale": "en-US", "guild_id": GUILD, "joined": 1}
    blank |= {"challenger": 1, "rematch": 1, "invite_clock": DAY, "move_clock": DAY}

    def rows() -> Iterator[dict[str, Any]]:
        for number in range(1, finished * 11 // 10 + 1):
            x, o = (ADA + member for member in rng.sample(range(members), 2))
            row = blank | {"id": number, "first_game_id": number, "x_id": x, "o_id": o}
            row["channel_id"], deadline = rng.randrange(1000), now + DAY - number % 1000
            if number <= finished:
                yield row | {
                    "moves": "0 3 1 4 2",
                    "ending": "line",
                    "winner": 1,
                    "ended_at": number,
                    "result_cursor": number,
                    "guild_id": QUIET_GUILD if number % (finished // REPEATS) == 0 else GUILD,
                }
            else:
                yield row | {"moves": "0 4", "deadline": deadline, "due_at": deadline}

    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA cache_size = -500000")
        marks = ", ".join(f":{name}" for name in blank)
        connection.executemany(
            f"INSERT INTO ttt_games ({', '.join(blank)}) VALUES ({marks})", rows()
        )
        connection.executemany(
            f"INSERT INTO ttt_records VALUES (?, {GUILD}, 'classic', '', 50, 50, 0, 0, 100, ?, 2)",
            ((ADA + member, rng.gauss(25, 4)) for member in range(members)),
        )
        connection.execute(
            "INSERT INTO ttt_rungs SELECT guild_id, mode, CAST(mu AS INTEGER), count(*)"
            " FROM ttt_records GROUP BY 1, 2, 3"
        )
        for month in range(month_of(now) - 11, month_of(now) + 1):  # all play every month
            connection.execute(
                f"INSERT INTO ttt_months SELECT user_id, guild_id, mode, {month},"
                " CAST(10 * mu AS INTEGER) - 250, 4, 4, 0 FROM ttt_records"
            )
        connection.execute(
            "INSERT OR IGNORE INTO ttt_rivals SELECT min(x_id, o_id), max(x_id, o_id), guild_id,"
            " 1, 0, 0 FROM ttt_games WHERE ended_at IS NOT NULL ORDER BY 1, 2"
        )
    return members


class Site:
    """A running bot on one of the two databases. Each measure returns milliseconds."""

    def __init__(self, subject: Subject, db: Database, members: int) -> None:
        self.subject, self.db, self.members, self.rng = subject, db, members, Random(2)
        self.next_open = members * GAMES_EACH // 2 + 1

    async def press(self) -> float:
        """The bot's CPU for a press, over whole games."""
        before = self.subject.cpu()
        presses = sum([await self.subject.play_game(self.rng) for _ in range(REPEATS // 5)])
        return (self.subject.cpu() - before) * 1000 / presses

    async def stats(self) -> float:
        """The bot's CPU for /ttt stats about one member, from another."""
        return await self._command("ttt stats", lambda: {"member": self._member()})

    async def leaderboard(self) -> float:
        """The bot's CPU for /ttt leaderboard, from a member in any place."""
        return await self._command("ttt leaderboard", dict)

    async def month(self) -> float:
        """The bot's CPU for this month's /ttt leaderboard."""
        return await self._command("ttt leaderboard", lambda: {"period": "month"})

    async def timeouts(self) -> float:
        """The CPU for the loop's queries in a second in which 100 games run out of time."""
        first, self.next_open = self.next_open, self.next_open + REPEATS

        def timeouts(tx: Transaction) -> float:
            now = int(time.time() * 1000)
            for game_id in range(first, self.next_open):
                tx.execute(
                    games.update()
                    .filter_by(id=game_id)
                    .values({"deadline": now - GRACE, "due_at": now, "warned": True})
                )
            before = time.thread_time()
            shards = Shards([0], 1)
            step = partial(due.step, outage=LastOutage(ended=0, long_ended=0), playable=True)
            due_games = due.poll(tx, shards, shards, now, REPEATS).due_games
            changes = [step(tx, edits.lock_game(tx, game.id, None), now) for game in due_games]
            assert sum(change.ended for change in changes) == REPEATS
            stored.save_messages(tx, [edits.confirmed(change, now) for change in changes])
            return (time.thread_time() - before) * 1000

        return await self.db.run(timeouts)

    async def results(self) -> float:
        """The time for a page of 100 results, from anywhere among them."""
        return await self._page(self.rng.randrange(self.members * GAMES_EACH // 2 - REPEATS), None)

    async def quiet_server(self) -> float:
        """The time for a page of 100 results, in a server that has only those."""
        return await self._page(0, QUIET_GUILD)

    async def start(self) -> float:
        """The time from launch to the gateway's login."""
        await self.subject.bot.stop()
        before = time.monotonic()
        await self.subject.bot.start()
        return (time.monotonic() - before) * 1000

    async def forget(self) -> float:
        """The time for which games wait, while the tables are rewritten after /ttt forget."""
        await self.subject.bot.stop()  # or it might do the rewriting first
        await self.db.run(forget, ADA - 1)
        before = time.monotonic()
        await self.db.finish_erasures()
        return (time.monotonic() - before) * 1000

    async def _page(self, after: int, guild_id: int | None) -> float:
        before = time.monotonic()
        found = await self.db.run(stored.results_after, after, guild_id, REPEATS)
        assert len([result_of(game) for game in found]) == REPEATS
        return (time.monotonic() - before) * 1000

    def _member(self) -> int:
        return ADA + self.rng.randrange(self.members)

    async def _command(self, name: str, options: Callable[[], dict[str, Any]]) -> float:
        before = self.subject.cpu()
        for _ in range(REPEATS):
            message = await self.subject.members.show(self._member(), name, **options())
            assert "rating" in message.text, message.text
        return (self.subject.cpu() - before) * 1000 / REPEATS


async def main(finished: int, rounds: int) -> None:
    """Measure and print."""
    async with AsyncExitStack() as stack:
        folder, sites = stack.enter_context(TemporaryDirectory()), []
        paths = {Path(folder, f"{size}.db"): size for size in (finished, finished // 10)}
        for path, members in [(path, fill(path, size)) for path, size in paths.items()]:
            url = f"sqlite:///{path}"
            subject = await stack.enter_async_context(running(DATABASE_URL=url))
            sites.append(Site(subject, await stack.enter_async_context(Database(url)), members))
            print(
                f"{paths[path]} finished games, {members} members: {path.stat().st_size >> 20} MB"
            )
        measures: list[Callable[[Site], Awaitable[float]]]
        measures = [Site.press, Site.timeouts, Site.stats, Site.leaderboard, Site.month]
        measures += [Site.results, Site.quiet_server, Site.start, Site.forget]
        for measure in measures:
            costs = [[await measure(site) for site in sites] for _ in range(rounds)]
            large, small = map(median, zip(*costs, strict=True))
            ratio = median(large / small for large, small in costs)
            print(f"{measure.__name__:12} {large:8.2f} ms against {small:8.2f} ms, {ratio:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finished", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=9)
    asyncio.run(main(**vars(parser.parse_args())))
