"""Everything that goes wrong around the bot during a soak."""

import asyncio
import signal
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from random import Random

import psycopg

from bench.driver import Subject
from bench.soak.judge import Judge
from tests.standin.message import Message
from tests.standin.server import Fault

SPOILED = {
    "lost": Fault(404, 10062),
    "reset": Fault(reset=True),
    "reset after applying": Fault(reset=True, applied=True),
    "late": Fault(stall=3.2),
    "slow": Fault(stall=1),
    "repeated": Fault(502, applied=True),  # discord.py sends it again, and gets 40060.
    "rate limited": Fault(429),
    "garbled": Fault(garbled=True, applied=True),
}


class Troubles:
    """Causes one trouble after another, and tells the judge when each was."""

    def __init__(self, subject: Subject, judge: Judge, postgres: str | None, seed: int) -> None:
        self.bot, self.discord, self.judge = subject.bot, subject.discord, judge
        self.postgres, self.rng = postgres, Random(seed)
        self.counts: Counter[str] = Counter()
        self.to_delete = self.to_press_late = 0  # the next players to move do these
        self.finished_board: Message | None = None

    def spoil_an_answer(self, rng: Random) -> None:
        """Have the next answer, or edit by token, go wrong."""
        self.counts["spoiled answers"] += 1
        kind = rng.choice(["callback"] * 5 + ["token_edit"])
        self.discord.faults[kind].append(rng.choice(list(SPOILED.values())))

    async def run(self, every: float, done: Callable[[], bool]) -> None:
        """Go through all the troubles, in a new order each time, until `done`."""
        deafening = [self.kill, self.kill, self.pause, self.silence]  # the bot can take no press
        troubles = [
            *(self.rest_outage, self.database_outage, self.late_edits, self.dropped_gateway),
            *(self.global_limit, self.clock_change, self.deletions, self.late_presses, *deafening),
        ]
        while not done():
            for trouble in self.rng.sample(troubles, len(troubles)):
                await asyncio.sleep(every * self.rng.uniform(0.2, 1.8))
                if done():
                    return
                began = time.monotonic()
                await trouble()
                self.counts[trouble.__name__] += 1
                if trouble not in (self.deletions, self.late_presses):  # these excuse nothing
                    self.judge.troubles.append((began, time.monotonic()))
                if trouble in deafening:
                    self.judge.deaf.append(self.judge.troubles[-1])
            await self.review_flood()

    async def kill(self) -> None:
        """Kill the bot with answers on their way, and start it again."""
        self.discord.outage = Fault(reset=True, stall=0.5)
        await asyncio.sleep(0.2)
        await self.bot.stop()
        self.discord.outage = None
        await self.bot.start()

    async def pause(self) -> None:
        """Freeze the process."""
        self.bot.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(3)
        self.bot.process.send_signal(signal.SIGCONT)

    async def silence(self) -> None:
        """Let nothing through the gateway, with the connection left open."""
        self.discord.gateway.silent = True
        await asyncio.sleep(0.9 * self.judge.turn)
        self.discord.gateway.silent = False

    async def dropped_gateway(self) -> None:
        """Close the gateway, and refuse new connections for a moment."""
        self.discord.gateway.unreachable = True
        await self.discord.gateway.drop()
        await asyncio.sleep(1)
        self.discord.gateway.unreachable = False
        while not self.discord.gateway.is_up():
            await asyncio.sleep(0.1)

    async def rest_outage(self) -> None:
        """Answer every call with 503 for longer than a turn."""
        self.discord.outage = Fault(503)
        await asyncio.sleep(1.5 * self.judge.turn)
        self.discord.outage = None

    async def database_outage(self) -> None:
        """Lock the SQLite file, or cut PostgreSQL's connections as a restart does."""
        if self.postgres:
            others = "datname = current_database() AND pid != pg_backend_pid()"
            with psycopg.connect(self.postgres, autocommit=True) as server:
                for _ in range(60):
                    server.execute(
                        f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}"
                    )
                    await asyncio.sleep(0.05)
            return
        path = f"{self.bot.folder}/tictactoe.db"
        with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as lock:
            await asyncio.to_thread(lock.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(3)

    async def late_edits(self) -> None:
        """Block some answers, and have the edits that repair them land 12 or 20 seconds late."""
        self.discord.faults["callback"] += [Fault(400, 200000)] * 10
        self.discord.faults["token_edit"] += [Fault(stall=12), Fault(stall=20)] * 5
        await asyncio.sleep(1)

    async def global_limit(self) -> None:
        """Send some repaints through the channel, where a global rate limit waits."""
        self.discord.faults["callback"] += [SPOILED["lost"]] * 10
        self.discord.faults["token_edit"] += [Fault(404, 10015)] * 20
        self.discord.faults["channel_edit"].append(Fault(429, retry_after=8, is_global=True))
        await asyncio.sleep(9)

    async def clock_change(self) -> None:
        """Put the bot's machine three minutes out, as Discord sees it, or right again."""
        error = self.rng.choice([-180, 180]) * (self.counts["clock_change"] % 2 == 0)
        self.discord.clock = lambda: time.time() + error

    async def deletions(self) -> None:
        """Have some players delete their board."""
        self.to_delete += 5

    async def late_presses(self) -> None:
        """Have some players press at the last moment, and their events take 2.5 seconds."""
        self.to_press_late += 5

    async def review_flood(self) -> None:
        """Have one member press Review 55 times a second. This excuses nothing."""
        if board := self.finished_board:
            self.counts["review_flood"] += 1
            for _ in range(55 * 4):
                await self.discord.press(1, board, board.buttons[-1]["custom_id"])
                await asyncio.sleep(1 / 55)
