"""Time the daily posts of 10,000 servers, and the games beside them: `python -m bench.midnight`.

Every server has five members to list, and has had a day with play. So each needs the most calls:
a new message, the edit that lists its members, and the deletion of the old one.
"""

import argparse
import asyncio
import gc
import itertools
import re
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.driver import DAY_LONG_TIME_LIMITS, RunningBot, cancel_all, run_bot
from bench.load import Run, press_at_rate
from tests.channels import configure
from tests.databases import create
from tests.standin.message import Message
from tests.standin.payloads import ADA, GUILD, HERE, MANAGER
from tests.standin.process import until
from tictactoe_bot.game.clock import DAY, GRACE, SECOND, end_of_day
from tictactoe_bot.game.games_channel import GamesChannel
from tictactoe_bot.game.post import Post
from tictactoe_bot.game.ratings import month_of
from tictactoe_bot.store import tables
from tictactoe_bot.store.engine import make_engine, transaction

PRESS_RATE = 50  # a second
ROUND_SECONDS = 10
QUIET_SECONDS = 90  # the games are measured for this long before the posts come due, and after
MOVE_SECONDS = 15  # for the games that are left to run out of time
FIRST_CHANNEL = 1_000_000
CLOCKS_GUILD = GUILD - 1


@dataclass
class Phase:
    """What was measured of the games before, during or after the posts."""

    rounds: list[Run] = field(default_factory=list)
    seconds_late: list[float] = field(default_factory=list)  # for each clock that ran out

    def p99(self) -> float:
        """Return the 99th percentile of the response times of all its presses."""
        presses = [press for run in self.rounds for press in run.presses]
        return Run(presses, PRESS_RATE).p99()

    def summary(self) -> str:
        """Describe its presses and its clocks."""
        press_count = sum(len(run.presses) for run in self.rounds)
        round_p99 = median(run.p99() for run in self.rounds)
        return (
            f"{press_count} presses, p99 {self.p99() * 1000:.1f} ms "
            f"({round_p99 * 1000:.1f} ms in the median round); "
            f"{len(self.seconds_late)} clocks, the latest by {max(self.seconds_late):.2f} s"
        )


class Midnight:
    """Watches the posts go out, and knows which phase it is."""

    def __init__(self, bot: RunningBot, server_count: int, due_at: float) -> None:
        self.bot = bot
        self.due_at = due_at
        self.posted_at: dict[int, float] = {}  # by the id of each new message
        self.old_posts = [_old_post(number) for number in range(server_count)]
        self.quiet = Phase()
        self.busy = Phase()
        for message in self.old_posts:
            bot.discord.adopt(message, tokens=[])
        bot.discord.on_edit = self._on_edit

    @property
    def is_done(self) -> bool:
        """Whether every server has its new post."""
        return len(self.posted_at) >= len(self.old_posts)

    @property
    def phase(self) -> Phase:
        """The phase to which a measurement belongs now."""
        return self.quiet if time.time() < self.due_at or self.is_done else self.busy

    def _on_edit(self, message: Message) -> None:
        if 0 <= message.place.channel - FIRST_CHANNEL < len(self.old_posts):
            self.posted_at.setdefault(message.id, time.time())
            message.files = dict.fromkeys(message.files, b"")  # they would fill the memory


def _old_post(number: int) -> Message:
    """Return yesterday's message of one server."""
    place = replace(HERE, channel=FIRST_CHANNEL + number)
    return Message(FIRST_CHANNEL + number, place, {"content": "yesterday"})


def fill(url: str, server_count: int, due_at: int) -> None:
    """Store the servers, each with a post that shows yesterday and comes due at `due_at`."""
    month = month_of(due_at)
    rows = {
        table: [] for table in (tables.servers, tables.posts, tables.games_channels, tables.months)
    }
    for number in range(server_count):
        guild_id = GUILD + 1 + number
        channel_id = FIRST_CHANNEL + number
        post = Post(
            id=number + 1,
            kind="daily",
            guild_id=guild_id,
            channel_id=channel_id,
            in_thread=False,
            locale="en-US",
            message_id=_old_post(number).id,
            due_at=due_at,
        )
        channel = GamesChannel(guild_id, post.id, day=due_at // DAY - 1, month=month, played=True)
        rows[tables.servers].append({"guild_id": guild_id, "channel": channel_id})
        rows[tables.posts].append(post._asdict())
        rows[tables.games_channels].append(channel._asdict())
        for place in range(5):
            key = {"user_id": ADA + place, "guild_id": guild_id, "mode": "classic", "month": month}
            rows[tables.months].append(
                key | {"gain": 50 - place, "wins": 1, "losses": 0, "ties": 0}
            )
    create(url)
    with transaction(make_engine(url)) as tx:
        for table, table_rows in rows.items():
            tx.execute(table.insert(), table_rows)


async def let_one_clock_run_out(midnight: Midnight, number: int) -> None:
    """Leave a game, and record how long after its grace period the board shows the loss.

    Its tokens are dropped, so the board has to be read and edited under the global limit.
    """
    bot = midnight.bot
    x_id = 2 * number
    o_id = x_id + 1
    place = replace(HERE, guild=CLOCKS_GUILD, channel=number)
    board = await bot.members.start(x_id, place, opponent=o_id)
    await bot.members.press(x_id, board, "A1")
    last_press = await bot.members.press(o_id, board, "B2")
    del bot.discord.exchanges[last_press.event["token"]]
    await asyncio.sleep(MOVE_SECONDS)
    deadline = int(re.search(r"<t:(\d+):R>", board.text)[1])
    assert deadline <= last_press.created + MOVE_SECONDS + 1, "the turn was extended"
    await until(lambda: "wins on time" in board.text)
    ends_at = last_press.created + MOVE_SECONDS + GRACE / SECOND
    midnight.phase.seconds_late.append(time.time() - ends_at)


async def let_clocks_run_out(midnight: Midnight) -> None:
    """Begin a game every two seconds, and leave each to run out of time."""
    async with asyncio.TaskGroup() as games:
        for number in itertools.count(1):
            games.create_task(let_one_clock_run_out(midnight, number))
            await asyncio.sleep(2)


async def press_one_round(midnight: Midnight) -> None:
    """Press for a few seconds. A round in which the phase changed is left out."""
    phase = midnight.phase
    run = await press_at_rate(midnight.bot, PRESS_RATE, ROUND_SECONDS, opened_at_once=10)
    if midnight.phase is phase:
        phase.rounds.append(run)
    gc.freeze()  # a long collection in this process would make the bot's clocks look late


async def measure(bot: RunningBot, midnight: Midnight) -> None:
    """Play until some time after the last post."""
    await configure(bot.members, replace(MANAGER, guild=CLOCKS_GUILD), move_seconds=MOVE_SECONDS)
    clocks = asyncio.create_task(let_clocks_run_out(midnight))
    while not midnight.is_done:
        await press_one_round(midnight)
    done_at = time.time()
    while time.time() < done_at + QUIET_SECONDS:
        await press_one_round(midnight)
    cancel_all([clocks])


def report(midnight: Midnight) -> None:
    """Check that each server has one new post, and print the figures."""
    discord = midnight.bot.discord
    posts = [discord.messages[message_id] for message_id in midnight.posted_at]
    assert len({post.place.channel for post in posts}) == len(posts) == len(midnight.old_posts)
    assert all(len(post.listed) == 5 and not post.pinged for post in posts)
    assert all(message.deleted for message in midnight.old_posts)
    minutes = (max(midnight.posted_at.values()) - midnight.due_at) / 60
    print(f"The last of {len(posts)} posts was out after {minutes:.1f} minutes.")
    print(f"{discord.limits.too_fast} calls were over the global limit.")
    print(f"Before and after: {midnight.quiet.summary()}")
    print(f"Beside the posts: {midnight.busy.summary()}")
    print(f"p99 is {midnight.busy.p99() / midnight.quiet.p99():.2f} times what it is without them.")


async def main(args: argparse.Namespace) -> None:
    """Fill a database, run the bot on it, and measure."""
    due_at = round((time.time() + QUIET_SECONDS) * SECOND)
    if end_of_day(due_at) - due_at < 30 * 60 * SECOND:
        raise SystemExit("The real midnight, UTC, is too near. Run this after it.")
    with TemporaryDirectory() as folder:
        url = args.postgres or f"sqlite:///{Path(folder, 'midnight.db')}"
        fill(url, args.servers, due_at)
        async with run_bot(DATABASE_URL=url, **DAY_LONG_TIME_LIMITS) as bot:
            midnight = Midnight(bot, args.servers, due_at / SECOND)
            await measure(bot, midnight)
            report(midnight)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", type=int, default=10_000)
    parser.add_argument("--postgres", help="the URL of an empty database")
    asyncio.run(main(parser.parse_args()))
