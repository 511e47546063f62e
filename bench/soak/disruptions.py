"""Everything that is made to go wrong around the bot during a soak."""

import asyncio
import signal
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from random import Random

import psycopg

from bench.driver import OTHER_CONNECTIONS, RunningBot
from bench.soak.judge import Judge, Period
from tests.standin.message import Message
from tests.standin.server import Fault

# Discord's error codes.
UNKNOWN_WEBHOOK = 10015
UNKNOWN_INTERACTION = 10062
BLOCKED_BY_AUTOMOD = 200000

ANSWER_FAULTS = {
    "lost": Fault(status=404, code=UNKNOWN_INTERACTION),
    "reset": Fault(reset=True),
    "reset after applying": Fault(reset=True, applied=True),
    "late": Fault(stall=3.2),
    "slow": Fault(stall=1),
    # discord.py sends the answer again, and gets error 40060, "already acknowledged".
    "repeated": Fault(status=502, applied=True),
    "rate limited": Fault(status=429),
    "garbled": Fault(garbled=True, applied=True),
}

CLOCK_ERROR_SECONDS = 180
FLOOD_PRESSES_PER_SECOND = 55
FLOOD_SECONDS = 4
FLOODING_MEMBER = 1


class Disruptions:
    """Causes one disruption after another, and tells the judge when each happened."""

    def __init__(self, bot: RunningBot, judge: Judge, postgres_url: str | None, seed: int) -> None:
        self.process = bot.process
        self.discord = bot.discord
        self.judge = judge
        self.postgres_url = postgres_url
        self.rng = Random(seed)
        self.counts: Counter[str] = Counter()
        self.history: list[str] = []  # each as NAME@TIME, by the same clock as a breach's times
        # The next players to move carry these out, and count them down.
        self.pending_deletions = 0
        self.pending_late_presses = 0
        # The players keep this up to date, for `review_flood`.
        self.finished_board: Message | None = None

    def fail_next_answer(self, rng: Random) -> None:
        """Make the bot's next answer go wrong or, one time in six, its next edit by token."""
        self.counts["failed answers"] += 1
        kind_of_call = rng.choice(["callback"] * 5 + ["token_edit"])
        fault = rng.choice(list(ANSWER_FAULTS.values()))
        self.discord.faults[kind_of_call].append(fault)

    async def run(self, average_gap: float, is_done: Callable[[], bool]) -> None:
        """Go through all the disruptions, in a new order each time, until `is_done()`.

        `average_gap` is the number of seconds between one and the next.
        """
        # During these, the bot can take no press. `kill` is listed twice to double its share.
        outages = [self.kill, self.kill, self.pause, self.silence]
        # These give the bot no excuse for being late, so the judge is not told their times.
        by_players = [self.deletions, self.late_presses]
        disruptions = [
            self.rest_outage,
            self.database_outage,
            self.late_edits,
            self.lost_posts,
            self.dropped_gateway,
            self.global_limit,
            self.clock_change,
            *by_players,
            *outages,
        ]
        while not is_done():
            for disruption in self.rng.sample(disruptions, len(disruptions)):
                await asyncio.sleep(average_gap * self.rng.uniform(0.2, 1.8))
                if is_done():
                    return
                started_at = time.monotonic()
                await disruption()
                period = Period(started_at, time.monotonic())
                self.counts[disruption.__name__] += 1
                self.history.append(f"{disruption.__name__}@{started_at:.0f}")
                if disruption not in by_players:
                    self.judge.disruptions.append(period)
                if disruption in outages:
                    self.judge.outages.append(period)
            await self.review_flood()

    async def kill(self) -> None:
        """Kill the bot while it has answers in flight, and start it again."""
        self.discord.outage = Fault(reset=True, stall=0.5)
        await asyncio.sleep(0.2)
        await self.process.stop()
        self.discord.outage = None
        await self.process.start()

    async def pause(self) -> None:
        """Freeze the bot's process for three seconds."""
        self.process.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(3)
        self.process.process.send_signal(signal.SIGCONT)

    async def silence(self) -> None:
        """Let nothing through the gateway for most of a turn, with the connection left open."""
        self.discord.gateway.silent = True
        await asyncio.sleep(0.9 * self.judge.turn_seconds)
        self.discord.gateway.silent = False

    async def dropped_gateway(self) -> None:
        """Close the gateway, reject new connections for a second, and wait for the bot's return."""
        self.discord.gateway.unreachable = True
        await self.discord.gateway.drop()
        await asyncio.sleep(1)
        self.discord.gateway.unreachable = False
        while not self.discord.gateway.is_up():
            await asyncio.sleep(0.1)

    async def rest_outage(self) -> None:
        """Answer every call with 503 for longer than a turn."""
        self.discord.outage = Fault(status=503)
        await asyncio.sleep(1.5 * self.judge.turn_seconds)
        self.discord.outage = None

    async def database_outage(self) -> None:
        """Keep the bot from using its database for about three seconds."""
        if self.postgres_url:
            await self._cut_postgres_connections(self.postgres_url)
        else:
            await self._lock_sqlite_file()

    async def late_edits(self) -> None:
        """Block some answers, and have the edits that repair them land 12 or 20 seconds late."""
        self.discord.faults["callback"] += [Fault(status=400, code=BLOCKED_BY_AUTOMOD)] * 10
        self.discord.faults["token_edit"] += [Fault(stall=12), Fault(stall=20)] * 5
        await asyncio.sleep(1)

    async def lost_posts(self) -> None:
        """Lose the answers to some new messages and channel edits, which may have been applied."""
        lost = [ANSWER_FAULTS[name] for name in ("reset after applying", "reset", "garbled")]
        self.discord.faults["post"] += lost
        self.discord.faults["channel_edit"] += lost
        await asyncio.sleep(1)

    async def global_limit(self) -> None:
        """Force the bot to edit some boards through their channel, into a global rate limit."""
        self.discord.faults["callback"] += [ANSWER_FAULTS["lost"]] * 10
        self.discord.faults["token_edit"] += [Fault(status=404, code=UNKNOWN_WEBHOOK)] * 20
        self.discord.faults["channel_edit"].append(Fault(status=429, retry_after=8, is_global=True))
        await asyncio.sleep(9)

    async def clock_change(self) -> None:
        """Set Discord's clock three minutes from the bot's. Every second time, set it right."""
        offset = self.rng.choice([-CLOCK_ERROR_SECONDS, CLOCK_ERROR_SECONDS])
        if self.counts["clock_change"] % 2 == 1:
            offset = 0
        self.discord.clock = lambda: time.time() + offset

    async def deletions(self) -> None:
        """Have some players delete their board."""
        self.pending_deletions += 5

    async def late_presses(self) -> None:
        """Have some players press at the last moment, with events that are slow to arrive."""
        self.pending_late_presses += 5

    async def review_flood(self) -> None:
        """Have one member press Review very fast. This gives the bot no excuse for being late."""
        board = self.finished_board
        if board is None:
            return
        self.counts["review_flood"] += 1
        for _ in range(FLOOD_PRESSES_PER_SECOND * FLOOD_SECONDS):
            await self.discord.press(FLOODING_MEMBER, board, board.buttons[-1]["custom_id"])
            await asyncio.sleep(1 / FLOOD_PRESSES_PER_SECOND)

    async def _cut_postgres_connections(self, url: str) -> None:
        """End the bot's connections again and again, as if the server were restarting."""
        with psycopg.connect(url, autocommit=True) as connection:
            for _ in range(60):
                connection.execute(f"SELECT pg_terminate_backend(pid) FROM {OTHER_CONNECTIONS}")
                await asyncio.sleep(0.05)

    async def _lock_sqlite_file(self) -> None:
        """Hold SQLite's write lock for three seconds."""
        path = f"{self.process.folder}/tictactoe.db"
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        with closing(connection):
            await asyncio.to_thread(connection.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(3)
