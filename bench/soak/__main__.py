"""Play many games through every kind of disruption, then judge them: `python -m bench.soak`.

The seed fixes what each member does and which disruptions there are, but not how they interleave.
"""

import argparse
import asyncio
import gc
import re
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack
from typing import Any

from bench.driver import RunningBot, run_bot
from bench.soak.comparison import check_boards_match_games
from bench.soak.cup_judge import SeenCup, cup_breaches
from bench.soak.cups import Cups
from bench.soak.disruptions import Disruptions
from bench.soak.games_channel import daily_post_breaches, set_games_channel
from bench.soak.judge import Judge, is_on_the_clock
from bench.soak.players import Players
from tests.audit import audit
from tests.standin.proxy import far_away
from tests.standin.server import Discord

TURN_SECONDS = 12
CHANNEL_RATE_LIMIT = (5, 5)  # five calls in five seconds
LATE_EDIT_WAIT_SECONDS = 30
ENDING_WAIT_SECONDS = TURN_SECONDS + 100
EXPECTED_VIOLATIONS = ("a late answer", "a second answer")  # the soak itself provokes these
MAX_BREACHES_PRINTED = 12


async def play_games(
    bot: RunningBot, judge: Judge, disruptions: Disruptions, args: argparse.Namespace
) -> list[SeenCup]:
    """Play at all the tables, with disruptions while there are games to start. Return the cups."""
    players = Players(bot.discord, judge, disruptions, args.games)
    tables = [players.run_table(number, args.seed) for number in range(args.tables)]
    cups = Cups(players)
    tables += [cups.run_table(number, args.seed) for number in range(args.cups)]
    await asyncio.gather(disruptions.run(args.every, players.have_started_all_games), *tables)
    return list(cups.seen.values())


async def wait_for_endings(discord: Discord, judge: Judge) -> None:
    """Let Discord work normally again, and give the bot time to end the abandoned games."""
    discord.faults.clear()
    await asyncio.sleep(LATE_EDIT_WAIT_SECONDS)  # a late edit may yet land
    for _ in range(ENDING_WAIT_SECONDS):
        if not any(is_on_the_clock(views[-1]) for views in judge.views.values()):
            return
        await asyncio.sleep(1)


def breaches_of_limits(discord: Discord) -> list[str]:
    """Return a breach for each call that did not keep to Discord's limits."""
    breaches = [
        f"rule 3, {violation}: "
        for violation in discord.violations
        if violation not in EXPECTED_VIOLATIONS
    ]
    for _ in range(discord.limits.too_fast):
        breaches.append("rule 3, over the global rate limit: ")
    return breaches


def breaches_in_log(log: str) -> list[str]:
    """Return a breach for each logged error that the disruptions don't explain."""
    breaches = []
    for line in log.splitlines():
        is_expected = "unavailable" in line or "reconnect" in line
        if " ERROR " in line and not is_expected:
            breaches.append(f"a fault: {line}")
    return breaches


def shown_game_ids(judge: Judge) -> set[int]:
    """Return the ids of all the games that a board showed."""
    game_ids: set[int] = set()
    for views in judge.views.values():
        game_ids.update(view.game_id for view in views)
    return game_ids


def print_summary(judge: Judge, disruptions: Disruptions, seconds: float) -> None:
    """Print how many games were played, and what happened to them."""
    game_count = len(shown_game_ids(judge))
    print(f"{game_count} games in {seconds:.0f} s, {judge.losses_on_time} of them lost on time.")
    print(f"An older edit covered a newer board {judge.boards_overwritten} times.")
    print(f"{len(judge.deleted_at)} boards were deleted.")
    print(f"Disruptions: {dict(disruptions.counts)}")


def print_cups(cups: list[SeenCup]) -> None:
    """Print how many cups there were, and what happened in them."""
    won = [cup for cup in cups if cup.announcements]
    board_count = sum(len(cup.boards) for cup in cups)
    walkovers = sum(cup.brackets[-1].text.count("walkover") for cup in cups)
    reposts = sum(len(cup.brackets) - 1 for cup in cups)
    print(f"{len(won)} of {len(cups)} cups were won, in {board_count} games.")
    print(f"They had {walkovers} walkovers, and {reposts} brackets were posted again.")


def print_breaches(breaches: list[str]) -> None:
    """Print how many breaches there were of each kind, and an even sample of them."""
    kinds = Counter(re.sub(r"\d+ s|:.*", "", breach) for breach in breaches)
    print(dict(kinds))
    step = 1 + len(breaches) // MAX_BREACHES_PRINTED
    for breach in sorted(breaches)[::step]:
        print(breach)


def print_success(judge: Judge, games: list[dict[str, Any]]) -> None:
    """Print how the games ended, and that all the checks passed."""
    game_ids = shown_game_ids(judge)
    endings = Counter(game["ending"] for game in games if game["id"] in game_ids)
    print(f"Endings: {dict(endings)}")
    boards = sum(len(views) for views in judge.views.values())
    print(f"No rule was broken, and every rating and all {boards} shown boards match the store.")


async def main(args: argparse.Namespace) -> int:
    """Play the games, judge them, and audit the database. Return the exit status."""
    started_at = time.monotonic()
    gc.disable()  # a collection here would be a disruption that the judge knows nothing of
    async with AsyncExitStack() as stack:
        proxy_url = None
        if args.postgres:
            proxy_url = stack.enter_context(far_away(args.postgres, args.round_trip))
        bot = await stack.enter_async_context(
            run_bot(DATABASE_URL=proxy_url, MOVE_SECONDS=TURN_SECONDS, INVITE_SECONDS=TURN_SECONDS)
        )
        discord = bot.discord
        discord.limits.per_channel = CHANNEL_RATE_LIMIT
        # A disruption replaces `discord.clock`, so it has to be looked up each time.
        judge = Judge(TURN_SECONDS, discord_clock=lambda: discord.clock())
        disruptions = Disruptions(bot, judge, args.postgres, args.seed)

        await set_games_channel(bot)
        cups = await play_games(bot, judge, disruptions, args)
        await wait_for_endings(discord, judge)
        breaches = judge.find_breaches() + breaches_of_limits(discord)
        for cup in cups:
            found = cup_breaches(cup, judge.views)
            breaches += [f"{breach}: the cup in channel {cup.channel}" for breach in found]
        breaches += await daily_post_breaches(bot)
        await bot.process.stop()
        print_summary(judge, disruptions, time.monotonic() - started_at)
        print_cups(cups)
        breaches += breaches_in_log(bot.process.log)
        if breaches:
            print_breaches(breaches)
            print(f"The disruptions began at: {' '.join(disruptions.history)}")
            return 1

        games = audit(args.postgres or bot.sqlite_url)
        check_boards_match_games(judge, games)
        assert "secret" not in bot.process.log  # the stand-in's tokens contain this word
    print_success(judge, games)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--tables", type=int, default=120, help="games at once")
    parser.add_argument("--cups", type=int, default=5, help="cups at once")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--every", type=float, default=20, help="seconds between disruptions, on average"
    )
    parser.add_argument(
        "--postgres", help="the URL of an empty database; by default a new SQLite file is used"
    )
    parser.add_argument(
        "--round-trip", type=int, default=20, help="milliseconds to PostgreSQL and back"
    )
    sys.exit(asyncio.run(main(parser.parse_args())))
