"""The rate of presses that one process holds, and what it does past it: `python -m bench.load`."""

import argparse
import asyncio
import gc
import time
from collections import Counter, deque
from random import Random

import psycopg

from bench.driver import Subject, running
from tests.audit import audit, grid_of
from tests.standin.message import Message
from tests.standin.process import BOT
from tests.standin.proxy import far_away
from tests.standin.server import Exchange

TIE = (0, 4, 1, 2, 6, 3, 5, 7, 8)
LIMIT, FAR_LIMIT = 0.25, 1.0  # seconds, at the 99th percentile


async def at_rate(
    subject: Subject, rate: int, seconds: float, opened_at_once: int = 50
) -> tuple[list[Exchange], float]:
    """Press at `rate` whatever the bot does. Return the presses and the rate really sent."""
    total, boards = int(rate * seconds), deque[tuple[Message, int]]()
    while len(boards) < total / len(TIE) + 50:
        boards += await asyncio.gather(*(subject.open_game() for _ in range(opened_at_once)))
    gc.disable()  # a collection in this process would count against the bot
    presses: list[Exchange] = []
    start = time.monotonic()
    while len(presses) < total:
        for _ in range(min(20, int((time.monotonic() - start) * rate) - len(presses))):
            board, x = boards[0]
            boards.rotate(-1)
            rows = board.components[0]["components"][1:4]  # cheaper than board.squares
            squares = [square for row in rows for square in row["components"]]
            made = sum(square["style"] != 2 for square in squares) % len(TIE)
            button = squares[TIE[made]]["custom_id"]
            presses.append(await subject.discord.press(x + made % 2, board, button))
        await asyncio.sleep(0.001)
    sent = len(presses) / (time.monotonic() - start)
    await asyncio.sleep(3.5)
    gc.enable()
    return presses, sent


def p99(presses: list[Exchange]) -> float:
    """Return the 99th percentile of the time to the first response."""
    return sorted(press.seconds or float("inf") for press in presses)[int(len(presses) * 0.99)]


def summary(presses: list[Exchange], sent: float) -> str:
    """Describe one run."""

    def outcome(press: Exchange) -> str:
        if "busy" in press.private:
            return "busy"
        return {None: "unanswered", 6: "deferred"}.get(press.response_type, "answered")

    counts = ", ".join(f"{n} {kind}" for kind, n in Counter(map(outcome, presses)).most_common())
    return f"{sent:5.0f} a second: p99 {p99(presses) * 1000:5.0f} ms; {counts}"


async def play_the_computer(
    subject: Subject, member: int, mode: str, level: str, replies: list[float]
) -> None:
    """Play with a second's thought for each press, until cancelled."""
    rng, members = Random(member), subject.members
    while True:
        board = await members.start(member, mode=mode, level=level)
        while free := board.free:
            if "thinking" in board.text:
                await asyncio.sleep(0.1)
            else:
                await asyncio.sleep(rng.uniform(0, 2))
                replies.append((await members.press(member, board, rng.choice(free))).seconds)


async def beside_the_computer(
    subject: Subject, mode: str, level: str, opponents: int, seconds: float
) -> None:
    """Measure what games against the computer do to everyone else's presses."""
    replies: list[float] = []
    players = [play_the_computer(subject, 1 + n, mode, level, replies) for n in range(opponents)]
    tasks = [asyncio.create_task(player) for player in players]
    presses, sent = await at_rate(subject, 50, 2 * seconds)
    for task in tasks:
        assert task.cancel(), task.exception()
    print(f"Beside {opponents} games of {mode} against {level}, {summary(presses, sent)}")
    slowest = max(press.seconds or float("inf") for press in presses)
    print(f"  slowest {slowest:.2f} s; of those games' {len(replies)}, {max(replies):.2f} s")


async def at_a_distance(url: str, milliseconds: int, seconds: float) -> None:
    """Find the rate that one process holds on a PostgreSQL server that is some way off."""
    clocks = {"MOVE_SECONDS": 86400, "INVITE_SECONDS": 86400}
    with far_away(url, milliseconds) as far, psycopg.connect(url, autocommit=True) as watcher:
        async with running(DATABASE_URL=far, **clocks) as subject:
            for rate in range(40, 1000, 20):
                presses, sent = await at_rate(subject, rate, seconds, opened_at_once=10)
                others = "datname = current_database() AND pid != pg_backend_pid()"
                (used,) = watcher.execute(
                    f"SELECT count(*) FROM pg_stat_activity WHERE {others}"
                ).fetchone()
                print(f"{summary(presses, sent)}; {used} connections")
                if p99(presses) > FAR_LIMIT:
                    break
    audit(url)


async def on_a_slow_disk(milliseconds: int, seconds: float) -> None:
    """Find the rate that one process holds when strace delays each of its flushes."""
    flushes = "fsync,fdatasync"
    strace = ("strace", "-Dfq", "--seccomp-bpf", "--output=/dev/null", f"--trace={flushes}")
    delay = f"--inject={flushes}:delay_exit={milliseconds}ms"
    clocks = {"MOVE_SECONDS": 86400, "INVITE_SECONDS": 86400}
    async with running(program=(*strace, delay, *BOT), **clocks) as subject:
        await subject.bot.settle()
        for rate in range(20, 1000, 5):
            presses, sent = await at_rate(subject, rate, seconds, opened_at_once=10)
            print(summary(presses, sent))
            if p99(presses) > FAR_LIMIT:
                break
        audit(f"sqlite:///{subject.bot.folder}/tictactoe.db")


async def main(seconds: float, opponents: int) -> None:
    """Measure and print."""
    async with running(MOVE_SECONDS=86400, INVITE_SECONDS=86400) as subject:
        held = 0
        for rate in range(200, 5000, 100):
            presses, sent = await at_rate(subject, rate, seconds)
            print(summary(presses, sent))
            if p99(presses) > LIMIT or sent < 0.97 * rate:
                break
            held = rate
        print(f"Holds {held} presses a second with p99 under {LIMIT * 1000:.0f} ms.")

        before = peak = subject.memory()
        flood = asyncio.create_task(at_rate(subject, 3 * held, seconds))
        while not flood.done():
            peak = max(peak, subject.memory())
            await asyncio.sleep(0.1)
        print(f"At three times that, {summary(*flood.result())}")
        print(f"  memory went from {before / 1e6:.0f} MB to at most {peak / 1e6:.0f} MB")
        print(f"Afterwards, {summary(*await at_rate(subject, held // 2, seconds))}")

        games = audit(f"sqlite:///{subject.bot.folder}/tictactoe.db")
        messages = subject.discord.messages
        behind = sum(messages[game["message_id"]].grid != grid_of(game) for game in games)
        print(f"{behind} of {len(games)} boards differ from their stored games.")

        await beside_the_computer(subject, "five", "hard", opponents, seconds)
        await beside_the_computer(subject, "ultimate", "master", opponents, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="at each rate")
    parser.add_argument("--opponents", type=int, default=30, help="members playing the computer")
    parser.add_argument("--postgres", help="an empty database, to measure at a distance instead")
    parser.add_argument("--round-trip", type=int, default=20, help="to it, in milliseconds")
    parser.add_argument("--flush", type=int, help="milliseconds, to measure a slow disk instead")
    args = parser.parse_args()
    if args.postgres:
        asyncio.run(at_a_distance(args.postgres, args.round_trip, args.seconds))
    elif args.flush:
        asyncio.run(on_a_slow_disk(args.flush, args.seconds))
    else:
        asyncio.run(main(args.seconds, args.opponents))
