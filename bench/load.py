"""Find how many presses a second one process can take, then overload it: `python -m bench.load`."""

import argparse
import asyncio
import gc
import math
import time
from collections import Counter, deque
from dataclasses import dataclass
from random import Random

import psycopg

from bench.driver import (
    DAY_LONG_TIME_LIMITS,
    DEFERRED_UPDATE,
    OTHER_CONNECTIONS,
    OpenGame,
    RunningBot,
    cancel_all,
    run_bot,
)
from tests.audit import audit, grid_of
from tests.standin.process import BOT
from tests.standin.proxy import far_away
from tests.standin.server import Exchange

TIED_GAME = (0, 4, 1, 2, 6, 3, 5, 7, 8)  # every game is played with these moves
FREE_SQUARE_STYLE = 2  # Discord's grey button
SPARE_GAMES = 50
MAX_BURST = 20  # the most presses that are sent without a pause
ANSWER_WAIT_SECONDS = 3.5
RATE_BESIDE_COMPUTER = 50  # presses a second

# A rate is too high once the 99th percentile of the response times passes its limit.
P99_LIMIT_SECONDS = 0.25
SLOW_STORAGE_P99_LIMIT_SECONDS = 1.0
# It is also too high once this process can't send this share of it.
MIN_SHARE_SENT = 0.97


@dataclass
class Run:
    """The presses that were sent at one rate."""

    presses: list[Exchange]
    actual_rate: float  # how many were really sent in a second

    def response_times(self) -> list[float]:
        """Return the seconds to each press's first response, or infinity if it got none."""
        return [press.seconds or math.inf for press in self.presses]

    def p99(self) -> float:
        """Return the 99th percentile of the response times."""
        times = sorted(self.response_times())
        return times[int(len(times) * 0.99)]

    def summary(self) -> str:
        """Describe the rate, the p99, and what became of the presses."""
        outcomes = Counter(outcome_of(press) for press in self.presses)
        counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
        return f"{self.actual_rate:5.0f} a second: p99 {self.p99() * 1000:5.0f} ms; {counts}"


def outcome_of(press: Exchange) -> str:
    """Return one word for how the bot responded to a press."""
    if "busy" in press.private:
        return "busy"
    if press.response_type is None:
        return "unanswered"
    if press.response_type == DEFERRED_UPDATE:
        return "deferred"
    return "answered"


async def press_next_square(bot: RunningBot, game: OpenGame) -> Exchange:
    """Press the move of TIED_GAME that follows what a board shows. Don't wait for an answer."""
    # This is cheaper than `board.squares`, and this process has to outpace the bot.
    container = game.board.components[0]
    squares = []
    for row in container["components"][1:4]:
        squares += row["components"]
    taken = [square for square in squares if square["style"] != FREE_SQUARE_STYLE]
    move_index = len(taken) % len(TIED_GAME)  # on a full board, start over
    member = game.member_playing(1 + move_index % 2)
    return await bot.discord.press(member, game.board, squares[TIED_GAME[move_index]]["custom_id"])


async def press_at_rate(
    bot: RunningBot, rate: int, seconds: float, opened_at_once: int = 50
) -> Run:
    """Open enough games, then send `rate` presses a second, whether or not the bot keeps up."""
    total = int(rate * seconds)
    games: deque[OpenGame] = deque()
    while len(games) < total / len(TIED_GAME) + SPARE_GAMES:
        games += await asyncio.gather(*(bot.open_game() for _ in range(opened_at_once)))

    gc.disable()  # a collection in this process would count against the bot
    presses: list[Exchange] = []
    started_at = time.monotonic()
    while len(presses) < total:
        due = int((time.monotonic() - started_at) * rate) - len(presses)
        for _ in range(min(due, MAX_BURST)):
            game = games.popleft()
            games.append(game)
            presses.append(await press_next_square(bot, game))
        await asyncio.sleep(0.001)
    actual_rate = len(presses) / (time.monotonic() - started_at)
    await asyncio.sleep(ANSWER_WAIT_SECONDS)
    gc.enable()
    return Run(presses, actual_rate)


async def find_highest_rate(bot: RunningBot, seconds: float) -> int:
    """Raise the rate until it is too high, and return the last one that was not."""
    highest_rate = 0
    for rate in range(100, 5000, 100):
        run = await press_at_rate(bot, rate, seconds)
        print(run.summary())
        if run.p99() > P99_LIMIT_SECONDS or run.actual_rate < MIN_SHARE_SENT * rate:
            break
        highest_rate = rate
    if not highest_rate:
        raise SystemExit("Even the lowest rate is too high for this machine.")
    limit_ms = P99_LIMIT_SECONDS * 1000
    print(f"Holds {highest_rate} presses a second with p99 under {limit_ms:.0f} ms.")
    return highest_rate


async def measure_overload(bot: RunningBot, highest_rate: int, seconds: float) -> None:
    """Press at three times the highest rate, then at half of it, and print how the bot copes."""
    memory_before = bot.memory_bytes()
    peak_memory = memory_before
    flood = asyncio.create_task(press_at_rate(bot, 3 * highest_rate, seconds))
    while not flood.done():
        peak_memory = max(peak_memory, bot.memory_bytes())
        await asyncio.sleep(0.1)
    print(f"At three times that, {flood.result().summary()}")
    print(f"  memory went from {memory_before / 1e6:.0f} MB to at most {peak_memory / 1e6:.0f} MB")
    recovery = await press_at_rate(bot, highest_rate // 2, seconds)
    print(f"Afterwards, {recovery.summary()}")


def count_stale_boards(bot: RunningBot) -> None:
    """Audit the database, and print how many boards don't show their stored game."""
    games = audit(bot.sqlite_url)
    boards = bot.discord.messages
    stale = [game for game in games if boards[game["message_id"]].grid != grid_of(game)]
    print(f"{len(stale)} of {len(games)} boards differ from their stored games.")


async def play_the_computer(
    bot: RunningBot, member: int, *, mode: str, level: str, response_times: list[float]
) -> None:
    """Play until cancelled, thinking about a second for each press. Add to `response_times`."""
    rng = Random(member)
    while True:
        board = await bot.members.start(member, mode=mode, level=level)
        while free_squares := board.free:
            if "thinking" in board.text:
                await asyncio.sleep(0.1)
            else:
                await asyncio.sleep(rng.uniform(0, 2))
                press = await bot.members.press(member, board, rng.choice(free_squares))
                response_times.append(press.seconds)


async def measure_beside_computer(
    bot: RunningBot, *, mode: str, level: str, opponents: int, seconds: float
) -> None:
    """Measure what games against the computer do to everyone else's presses."""
    computer_times: list[float] = []
    tasks = []
    for member in range(1, opponents + 1):
        games = play_the_computer(
            bot, member, mode=mode, level=level, response_times=computer_times
        )
        tasks.append(asyncio.create_task(games))
    run = await press_at_rate(bot, RATE_BESIDE_COMPUTER, 2 * seconds)
    cancel_all(tasks)
    print(f"Beside {opponents} games of {mode} against {level}, {run.summary()}")
    print(
        f"  slowest {max(run.response_times()):.2f} s; "
        f"of those games' {len(computer_times)}, {max(computer_times):.2f} s"
    )


async def measure_local_sqlite(seconds: float, opponents: int) -> None:
    """Measure the highest rate, an overload, and presses beside games against the computer."""
    async with run_bot(**DAY_LONG_TIME_LIMITS) as bot:
        highest_rate = await find_highest_rate(bot, seconds)
        await measure_overload(bot, highest_rate, seconds)
        count_stale_boards(bot)
        for mode, level in [("five", "hard"), ("ultimate", "master")]:
            await measure_beside_computer(
                bot, mode=mode, level=level, opponents=opponents, seconds=seconds
            )


async def measure_distant_postgres(url: str, round_trip_ms: int, seconds: float) -> None:
    """Find the highest rate when a proxy delays each round trip to PostgreSQL."""
    with (
        far_away(url, round_trip_ms) as proxy_url,
        psycopg.connect(url, autocommit=True) as connection,
    ):
        async with run_bot(DATABASE_URL=proxy_url, **DAY_LONG_TIME_LIMITS) as bot:
            for rate in range(40, 1000, 20):
                run = await press_at_rate(bot, rate, seconds, opened_at_once=10)
                cursor = connection.execute(f"SELECT count(*) FROM {OTHER_CONNECTIONS}")
                (connection_count,) = cursor.fetchone()
                print(f"{run.summary()}; {connection_count} connections")
                if run.p99() > SLOW_STORAGE_P99_LIMIT_SECONDS:
                    break
    audit(url)


async def measure_slow_disk(flush_ms: int, seconds: float) -> None:
    """Find the highest rate when strace delays each of the bot's flushes."""
    flush_calls = "fsync,fdatasync"
    command = (
        "strace",
        "-Dfq",
        "--seccomp-bpf",
        "--output=/dev/null",
        f"--trace={flush_calls}",
        f"--inject={flush_calls}:delay_exit={flush_ms}ms",
        *BOT,
    )
    async with run_bot(program=command, **DAY_LONG_TIME_LIMITS) as bot:
        await bot.process.settle()
        for rate in range(20, 1000, 5):
            run = await press_at_rate(bot, rate, seconds, opened_at_once=10)
            print(run.summary())
            if run.p99() > SLOW_STORAGE_P99_LIMIT_SECONDS:
                break
        audit(bot.sqlite_url)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="how long each rate lasts")
    parser.add_argument("--opponents", type=int, default=30, help="members playing the computer")
    parser.add_argument(
        "--postgres", help="measure a distant PostgreSQL instead: the URL of an empty database"
    )
    parser.add_argument(
        "--round-trip", type=int, default=20, help="milliseconds to PostgreSQL and back"
    )
    parser.add_argument(
        "--flush", type=int, help="measure a slow disk instead: milliseconds to add to each flush"
    )
    args = parser.parse_args()
    if args.postgres:
        asyncio.run(measure_distant_postgres(args.postgres, args.round_trip, args.seconds))
    elif args.flush:
        asyncio.run(measure_slow_disk(args.flush, args.seconds))
    else:
        asyncio.run(measure_local_sqlite(args.seconds, args.opponents))
